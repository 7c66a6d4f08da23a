/* The session: its view, what it lends and for how long, and its errors. */
#include "check.h"

static YinziSession *new_session(void) {
  YinziModel *model;
  YinziSession *session;
  OK(yinzi_model_open(NULL, &model));
  FAILS(YINZI_NULL_ARGUMENT, yinzi_session_new(model, NULL));
  OK(yinzi_session_new(model, &session));
  yinzi_model_free(model);
  return session;
}

static const YinziView *type(YinziSession *session, const char *keys) {
  const YinziView *view;
  for (; *keys; keys++) OK(yinzi_session_press(session, *keys, 0, NULL));
  OK(yinzi_session_view(session, &view));
  return view;
}

static bool tap(YinziSession *session, const char *name) {
  uint32_t keysym, modifiers;
  bool handled;
  OK(yinzi_key_parse(name, &keysym, &modifiers));
  OK(yinzi_session_press(session, keysym, modifiers, &handled));
  OK(yinzi_session_press(session, keysym, modifiers | YINZI_MODIFIER_RELEASE, NULL));
  return handled;
}

static void the_view_describes_the_input(YinziSession *session) {
  const YinziView *view = type(session, "zhognguoren");
  SAME(view->candidates[0].comment, "zhong guo ren");
  SAME(view->candidates[4].label, "5");
  CHECK(view->candidates[0].kind == YINZI_CANDIDATE_SENTENCE && view->has_next_page);
  OK(yinzi_session_click_preedit(session, 9));
  OK(yinzi_session_select(session, 0));
  /* A view lasts through other calls. */
  SAME(view->preedit, "zhogn guo ren");

  view = type(session, "");
  SAME(view->preedit, "中国ren");
  CHECK(view->cursor == 9 && view->cursor_characters == 5 && view->segment_count == 2);
  CHECK(view->segments[0].kind == YINZI_SEGMENT_SELECTED && view->segments[1].start == 6);
  CHECK(view->segments[1].start_characters == 2 && view->segments[1].end_characters == 5);
  bool changed;
  OK(yinzi_session_turn_page(session, true, &changed));
  OK(yinzi_session_move_highlight(session, true, NULL));
  view = type(session, "");
  CHECK(changed && view->page == 1 && view->highlight == 1);
  CHECK(!tap(session, "Control+s") && !tap(session, "Shift_L"));
  view = type(session, "");
  SAME(view->commit, "中国ren");
  CHECK(view->is_english && view->candidate_count == 0);
  SAME(type(session, "")->commit, "");
}

static void the_composer_is_lent(YinziSession *session) {
  YinziComposer *composer;
  const char *text;
  OK(yinzi_session_composer(session, &composer));
  OK(yinzi_session_set_option(session, "mode", "chinese"));
  OK(yinzi_composer_set_option(composer, "layout", "xiaohe"));
  OK(yinzi_session_option(session, "layout", &text));
  SAME(text, "xiaohe");
  OK(yinzi_session_set_context(session, "我买了一本"));
  OK(yinzi_composer_context(composer, &text));
  OK(yinzi_session_set_context(session, text));
  type(session, "uu");
  SAME(candidate(composer, 0), "书");
  OK(yinzi_session_commit(session));
  type(session, "");
  type(session, "ni==");
  OK(yinzi_composer_clear(composer));
  CHECK(type(session, "")->page == 0);
}

static void syllables_are_listed_and_fixed(YinziSession *session) {
  YinziComposer *composer;
  const char *syllable;
  bool changed;
  OK(yinzi_session_composer(session, &composer));
  CHECK(type(session, "")->syllable_count == 0);
  OK(yinzi_session_set_option(session, "layout", "t9"));
  const YinziView *view = type(session, "64426");
  SAME(view->preedit, "ni hao");
  SAME(view->syllables[0], "ni");
  size_t count = view->syllable_count, mi = 0;
  CHECK(strlen(view->syllable_keys) == count);
  while (mi < count && strcmp(view->syllables[mi], "mi") != 0) mi++;
  FAILS(YINZI_OUT_OF_RANGE, yinzi_session_select_syllable(session, count));
  OK(yinzi_session_select_syllable(session, mi));
  CHECK(strncmp(type(session, "")->preedit, "mi ", 3) == 0);
  OK(yinzi_session_unselect_syllable(session, &changed));
  CHECK(changed);

  OK(yinzi_composer_syllable(composer, count, &syllable));
  CHECK(syllable == NULL);
  OK(yinzi_composer_syllable(composer, mi, &syllable));
  SAME(syllable, "mi");
  OK(yinzi_composer_select_syllable(composer, mi));
  OK(yinzi_composer_unselect_syllable(composer, NULL));
  OK(yinzi_composer_unselect_syllable(composer, &changed));
  CHECK(!changed);
  SAME(type(session, " ")->commit, "你好");
  OK(yinzi_session_set_option(session, "layout", "full"));
}

static void errors_change_nothing(YinziSession *session) {
  uint32_t number;
  type(session, "ni");
  FAILS(YINZI_NULL_ARGUMENT, yinzi_session_press(NULL, 'a', 0, NULL));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_session_select(session, SIZE_MAX));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_session_click_preedit(session, SIZE_MAX));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_session_set_field(session, 99));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_session_set_option(session, "width", "wide"));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_key_parse("Retrun", &number, &number));
  FAILS(YINZI_INVALID_UTF8, yinzi_session_set_context(session, "\xff"));
  OK(yinzi_session_focus_out(session));
  FAILS(YINZI_NULL_ARGUMENT, yinzi_session_view(session, NULL));
  SAME(type(session, "")->commit, "ni");
  OK(yinzi_session_set_field(session, YINZI_FIELD_PASSWORD));
  CHECK(!tap(session, "a"));
}

int main(void) {
  YinziSession *session = new_session();
  the_view_describes_the_input(session);
  the_composer_is_lent(session);
  syllables_are_listed_and_fixed(session);
  errors_change_nothing(session);
  yinzi_session_free(session);
  yinzi_session_free(NULL);
  return 0;
}
