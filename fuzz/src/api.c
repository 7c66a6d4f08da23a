/* Reads bytes as a sequence of C API calls, and checks the header's promises. */
#include "api.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yinzi.h>

#define PICK(array) array[next() % (sizeof array / sizeof *array)]
#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define TRY(call) succeeds(call, __LINE__)

static const char *const KEYS[] = {"ni", "hao", "xian", "zhuang", "de", "shi", "a", "er", "lv",
                                   "zh", "m", "'", "fangan", "Linux", "3", ";", "zhogn", "women",
                                   "weixiao", "rq", "v12", ".", "umumu", "`", "wang", "hel", "app",
                                   "64", "426", "1", "su3", "cl", " ", "yx", "toufa", "www."};
static const char *const WORDS[] = {"你好", "西安", "的", "青鸾峰", "T恤", "頭髮", "𠮷", "好。", "",
                                    "😊", "此致\n敬礼", "$year年${day_cn}", "ni3hao3 ㄋㄧˇ"};
static const char *const READINGS[] = {NULL, "ni hao", "xi'an", "de", "qīng luán fēng", "T xu"};
static const char *const OPTIONS[][2] = {
    {"sentences", "auto"}, {"sentences", "1"},     {"sentences", "7"},
    {"layout", "full"},    {"layout", "xiaohe"},   {"layout", "microsoft"},
    {"layout", "abc"},     {"fuzzy", "none"},      {"fuzzy", "z-zh,l-n,in-ing,an-ang"},
    {"typos", "on"},       {"typos", "off"},       {"script", "traditional"},
    {"private", "on"},     {"private", "off"},     {"script", "simplified"},
    {"features", "all"},   {"features", "dense"},  {"features", "words"},
    {"layout", "t9"},      {"layout", "zhuyin"},   {"script", "taiwan"},
    {"english", "off"},    {"emoji", "off"},       {"components", "off"},
    {"numbers", "off"},    {"phrases", "off"},     {"latin_spaces", "on"},
    {"page_size", "2"},    {"prediction", "on"},   {"mode", "english"}};
static const char *const KEY_NAMES[] = {
    "space", "BackSpace", "Delete", "Left", "Right", "Home", "Down", "Page_Down", "Return", "Escape",
    "Tab", "2", "bracketleft", "Control+Left", "Control+BackSpace", "Control+Delete", "Control+t"};

static const uint8_t *input, *input_end;
static YinziModel *model;
static YinziSession *session;
/* The session's own, since a host may call both. */
static YinziComposer *composer;
static YinziUser *user;
static char broken[256];
static jmp_buf stop;

static void expect(bool holds, const char *what, int line) {
  if (holds) return;
  snprintf(broken, sizeof broken, "%d %s (%s)", line, what, yinzi_last_error());
  longjmp(stop, 1);
}

static bool succeeds(YinziStatus status, int line) {
  expect(status != YINZI_INTERNAL, "the library caught a panic", line);
  return status == YINZI_OK;
}

static uint8_t next(void) { return input < input_end ? *input++ : 0; }

static size_t next_index(void) {
  uint8_t byte = next();
  return byte == 255 ? SIZE_MAX : byte < 192 ? byte % 8u : byte - 192u;
}

static int32_t next_count(void) {
  int8_t count = (int8_t)next();
  return count == INT8_MIN ? INT32_MIN : count == INT8_MAX ? INT32_MAX : count % 5;
}

/* A word, arbitrary bytes, NULL, or a string that the composer lent. */
static const char *next_text(void) {
  static char bytes[32];
  const char *lent = NULL;
  switch (next() % 8) {
    case 0: return NULL;
    case 1: return TRY(yinzi_composer_candidate(composer, next_index(), &lent)) ? lent : "";
    case 2: return TRY(yinzi_composer_preedit(composer, &lent)) ? lent : "";
    case 3:
    case 4: return PICK(WORDS);
  }
  size_t length = next() % sizeof bytes;
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = i < length ? (char)next() : '\0';
  return bytes;
}

static bool is_boundary(const char *text, size_t offset) {
  return offset <= strlen(text) && (text[offset] & 0xC0) != 0x80;
}

/* Reads all that a front end draws, and checks that it is safe to draw. */
static void draw(void) {
  const char *keys, *preedit, *text;
  size_t cursor, count;
  EXPECT(TRY(yinzi_composer_keys(composer, &keys)) && strlen(keys) <= YINZI_MAX_KEYS);
  EXPECT(TRY(yinzi_composer_cursor(composer, &cursor)) && cursor <= strlen(keys));
  EXPECT(TRY(yinzi_composer_preedit(composer, &preedit)));
  EXPECT(TRY(yinzi_composer_preedit_cursor(composer, &cursor)) && is_boundary(preedit, cursor));
  EXPECT(TRY(yinzi_composer_segment_count(composer, &count)));
  for (size_t i = 0; i < count; i++) {
    YinziSegment segment;
    EXPECT(TRY(yinzi_composer_segment(composer, i, &segment)));
    EXPECT(is_boundary(preedit, segment.start) && is_boundary(preedit, segment.end));
    EXPECT(segment.key_start < segment.key_end && segment.key_end <= strlen(keys));
  }
  for (size_t i = 0, page = next_index() % 16; i <= page; i++) {
    YinziCandidateInfo info;
    EXPECT(TRY(yinzi_composer_candidate(composer, i, &text)));
    if (!text) break;
    EXPECT(*text && TRY(yinzi_composer_candidate_info(composer, i, &info)));
    EXPECT(info.key_start < info.key_end && info.key_end <= strlen(keys));
  }
}

static void draw_view(void) {
  const YinziView *view;
  EXPECT(TRY(yinzi_session_view(session, &view)) && view->commit && view->syllable_keys);
  EXPECT(is_boundary(view->preedit, view->cursor) && view->cursor_characters <= view->cursor);
  for (size_t i = 0; i < view->segment_count; i++) {
    YinziViewSegment segment = view->segments[i];
    EXPECT(is_boundary(view->preedit, segment.start) && is_boundary(view->preedit, segment.end));
  }
  EXPECT(view->highlight < view->candidate_count || view->highlight == 0);
  for (size_t i = 0; i < view->candidate_count; i++) {
    YinziChoice choice = view->candidates[i];
    EXPECT(strlen(choice.text) > 0 && choice.label && choice.comment);
  }
  for (size_t i = 0; i < view->syllable_count; i++) EXPECT(strlen(view->syllables[i]) > 0);
}

static bool tell_time(void *data, int64_t *unix_seconds, int32_t *utc_offset) {
  static const int64_t TIMES[] = {1700000000, 0, -1, INT64_MAX, INT64_MIN, 253402300800};
  static const int32_t OFFSETS[] = {28800, -43200, INT32_MAX, INT32_MIN};
  (void)data;
  *unix_seconds = PICK(TIMES), *utc_offset = PICK(OFFSETS);
  return next() != 255;
}

static void list_phrases(void) {
  YinziPhrases *phrases;
  YinziPhrase phrase;
  EXPECT(TRY(yinzi_user_phrases(user, &phrases)));
  if (TRY(yinzi_phrases_get(phrases, next_index(), &phrase))) EXPECT(*phrase.code && *phrase.text);
  yinzi_phrases_free(phrases);
}

static void call_for_phrases(void) {
  const char *code = PICK(KEYS), *text;
  uint32_t place;
  bool flag;
  switch (next() % 8) {
    default:
      text = next_text(), place = (uint32_t)next_index();
      TRY(yinzi_user_add_phrase(user, code, text, place, next() % 4));
      break;
    case 2: TRY(yinzi_user_remove_phrase(user, code, next_text(), &flag)); break;
    case 3: TRY(yinzi_user_unpin(user, code, NULL)); break;
    case 4: TRY(yinzi_composer_pin_candidate(composer, next_index())); break;
    case 5: TRY(yinzi_composer_unpin_candidate(composer, next_index(), &flag)); break;
    case 6: TRY(yinzi_composer_is_pinned(composer, next_index(), &flag)); break;
    case 7: list_phrases(); break;
  }
}

static void call_session(void) {
  const char *const *option;
  uint32_t keysym, modifiers;
  bool flag;
  YinziSession *s = session;
  switch (next() % 20) {
    default:
      EXPECT(TRY(yinzi_key_parse(PICK(KEY_NAMES), &keysym, &modifiers)));
      TRY(yinzi_session_press(s, keysym, modifiers, &flag));
      break;
    case 0:
      for (const char *key = PICK(KEYS); *key; key++) TRY(yinzi_session_press(s, (uint8_t)*key, 0, &flag));
      break;
    case 1:
      keysym = next() % 2 ? 0xFF00u : (uint32_t)next() << 24, keysym |= next();
      modifiers = next() % 4 ? 0 : YINZI_MODIFIER_RELEASE, modifiers |= next();
      TRY(yinzi_session_press(s, keysym, modifiers, &flag));
      break;
    case 2: TRY(yinzi_session_select(s, next_index())); break;
    case 3: TRY(yinzi_session_select_syllable(s, next_index())); break;
    case 4: TRY(yinzi_session_unselect_syllable(s, NULL)); break;
    case 5: TRY(yinzi_session_turn_page(s, next() % 4, &flag)); break;
    case 6: TRY(yinzi_session_move_highlight(s, next() % 4, NULL)); break;
    case 7: TRY(yinzi_session_click_preedit(s, next_index())); break;
    case 8: TRY(yinzi_session_commit(s)); break;
    case 9: TRY(next() % 2 ? yinzi_session_focus_out(s) : yinzi_session_reset(s)); break;
    case 10: TRY(yinzi_session_set_context(s, next_text())); break;
    case 11: TRY(yinzi_session_set_field(s, next() % 4)); break;
    case 12: option = PICK(OPTIONS), TRY(yinzi_session_set_option(s, option[0], option[1])); break;
    case 13: TRY(yinzi_key_parse(next_text(), &keysym, &modifiers)); break;
    case 14:
    case 15: draw_view(); break;
  }
}

static void ask_probabilities(void) {
  size_t index = next_index();
  double p;
  if (TRY(yinzi_composer_candidate_probability(composer, index, &p))) EXPECT(p >= 0 && p < 1.001);
  if (TRY(yinzi_composer_character_probability(composer, index, next_index(), &p)))
    EXPECT(p >= 0 && p < 1.001);
}

static void commit(YinziStatus (*function)(YinziComposer *, const char **)) {
  const char *text;
  EXPECT(TRY(function(composer, &text)) && text);
  EXPECT(TRY(yinzi_composer_keys(composer, &text)) && !*text);
}

static void score(const char *text) {
  YinziScorer *scorer;
  YinziWords *words;
  EXPECT(TRY(yinzi_scorer_from_model(model, &scorer)));
  if (TRY(yinzi_scorer_words(scorer, text, next() % 3, &words))) yinzi_words_free(words);
  yinzi_scorer_free(scorer);
}

static void call_one(void) {
  const char *text, *const *option;
  char *given;
  YinziWords *words;
  size_t index;
  bool flag;
  YinziComposer *c = composer;
  switch (next() % 64) {
    default: TRY(yinzi_composer_type(c, PICK(KEYS))); break;
    case 0: TRY(yinzi_composer_type(c, (char[]){(char)next(), '\0'})); break;
    case 1: TRY(yinzi_composer_type(c, next_text())); break;
    case 2: draw(); break;
    case 3: TRY(yinzi_composer_backspace(c, &flag)); break;
    case 4: TRY(yinzi_composer_delete(c, NULL)); break;
    case 5: TRY(yinzi_composer_set_cursor(c, next_index())); break;
    case 6: TRY(yinzi_composer_move_by_keys(c, next_count(), &flag)); break;
    case 7: TRY(yinzi_composer_move_by_syllables(c, next_count(), &flag)); break;
    case 8: TRY(yinzi_composer_select(c, next_index())); break;
    case 9: index = next_index(), TRY(yinzi_composer_select_character(c, index, next() % 4)); break;
    case 10: TRY(yinzi_composer_unselect(c, &flag)); break;
    case 11: commit(yinzi_composer_commit); break;
    case 12: commit(yinzi_composer_commit_raw); break;
    case 13: TRY(next() % 2 ? yinzi_composer_clear(c) : yinzi_composer_reset(c)); break;
    case 14: option = PICK(OPTIONS), TRY(yinzi_composer_set_option(c, option[0], option[1])); break;
    case 15: option = PICK(OPTIONS), TRY(yinzi_composer_set_option(c, *option, next_text())); break;
    case 16: TRY(yinzi_composer_set_context(c, next_text())); break;
    case 17: TRY(yinzi_composer_append_context(c, next_text())); break;
    case 18: TRY(yinzi_composer_prediction(c, next_index(), &text)); break;
    case 19: TRY(yinzi_composer_punctuate(c, next(), &text)); break;
    case 20: TRY(yinzi_composer_takes_key(c, (uint32_t)next() << 8 | ';', &flag)); break;
    case 21: ask_probabilities(); break;
    case 22: TRY(yinzi_composer_set_user(c, next() % 4 ? user : NULL)); break;
    case 23: TRY(yinzi_composer_undo_lesson(c, &flag)); break;
    case 24: TRY(yinzi_composer_forget_candidate(c, next_index(), &flag)); break;
    case 25: TRY(yinzi_composer_hide_candidate(c, next_index())); break;
    case 26: text = next_text(), TRY(yinzi_user_add(user, model, text, PICK(READINGS))); break;
    case 27: TRY(yinzi_user_forget(user, next_text(), &flag)); break;
    case 28: TRY(yinzi_user_hide(user, next_text())); break;
    case 29: TRY(yinzi_user_unhide(user, next_text(), NULL)); break;
    case 30: if (TRY(yinzi_user_words(user, next() % 8, &words))) yinzi_words_free(words); break;
    case 31: if (TRY(yinzi_composer_convert(c, next_text(), &given))) yinzi_string_free(given); break;
    case 32: score(next_text()); break;
    case 33: yinzi_user_free(user), EXPECT(TRY(yinzi_user_in_memory(&user))); break;
    case 34: if (next() % 4 == 0) TRY(yinzi_user_clear(user)); break;
    case 35: TRY(yinzi_composer_syllable(c, next_index(), &text)); break;
    case 36: TRY(yinzi_composer_select_syllable(c, next_index())); break;
    case 37: TRY(yinzi_composer_unselect_syllable(c, &flag)); break;
    case 38:
      text = next_text();
      if (TRY(yinzi_pinyin(model, text, next() % 4, &given))) yinzi_string_free(given);
      break;
    case 39: case 40: case 41: call_for_phrases(); break;
    case 42: case 43: case 44: case 45: case 46: case 47: case 48: case 49: call_session(); break;
  }
}

void fuzz_api_open(const char *model_path) {
  if (yinzi_model_open(model_path, &model) == YINZI_OK) return;
  fprintf(stderr, "%s\n", yinzi_last_error());
  exit(1);
}

void fuzz_api_close(void) { yinzi_model_free(model); }

const char *fuzz_api(const uint8_t *data, size_t size) {
  input = data, input_end = data + size, *broken = '\0';
  if (!setjmp(stop)) {
    EXPECT(TRY(yinzi_session_new(model, &session)) && TRY(yinzi_user_in_memory(&user)));
    EXPECT(TRY(yinzi_session_composer(session, &composer)));
    EXPECT(TRY(yinzi_composer_set_user(composer, user)));
    EXPECT(TRY(yinzi_composer_set_clock(composer, tell_time, NULL)));
    while (input < input_end) call_one();
    draw();
    draw_view();
  }
  yinzi_user_free(user);
  yinzi_session_free(session);
  return broken;
}
