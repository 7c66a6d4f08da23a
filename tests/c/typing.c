/* Typing, editing, selecting and committing. */
#include "check.h"

static void keys_become_text(YinziComposer *composer) {
  retype(composer, "");
  CHECK(candidate(composer, 0) == NULL);
  SAME(preedit(composer), "");
  SAME(commit(composer), "");

  retype(composer, "zhongguorenmin");
  SAME(preedit(composer), "zhong guo ren min");
  CHECK(candidate(composer, SIZE_MAX) == NULL);
  SAME(commit(composer), "中国人民");
  SAME(preedit(composer), "");

  const char *text;
  OK(yinzi_composer_prediction(composer, 0, &text));
  CHECK(text && *text);
  OK(yinzi_composer_prediction(composer, SIZE_MAX, &text));
  CHECK(text == NULL);
  OK(yinzi_composer_type(composer, "de"));
  OK(yinzi_composer_clear(composer));
  OK(yinzi_composer_append_context(composer, "银行"));
  OK(yinzi_composer_context(composer, &text));
  SAME(text, "中国人民银行");
  OK(yinzi_composer_reset(composer));
  OK(yinzi_composer_context(composer, &text));
  SAME(text, "");
}

static void selections_are_fixed_and_undone(YinziComposer *composer) {
  bool flag;
  retype(composer, "zhongguorenmin");
  OK(yinzi_composer_select(composer, find(composer, "钟")));
  SAME(preedit(composer), "钟guo ren min");

  size_t count;
  YinziSegment segment;
  OK(yinzi_composer_segment_count(composer, &count));
  CHECK(count == 4);
  OK(yinzi_composer_segment(composer, 0, &segment));
  CHECK(segment.kind == YINZI_SEGMENT_SELECTED && segment.end == 3 && segment.key_end == 5);
  OK(yinzi_composer_segment(composer, 2, &segment));
  CHECK(segment.kind == YINZI_SEGMENT_SYLLABLE && segment.start == 7 && segment.key_start == 8);

  OK(yinzi_composer_is_all_selected(composer, &flag));
  CHECK(!flag);
  OK(yinzi_composer_select(composer, 0));
  OK(yinzi_composer_is_all_selected(composer, &flag));
  CHECK(flag);
  OK(yinzi_composer_unselect(composer, &flag));
  CHECK(flag);

  const char *text;
  OK(yinzi_composer_keys(composer, &text));
  SAME(text, "zhongguorenmin");
  OK(yinzi_composer_commit_raw(composer, &text));
  SAME(text, "钟guorenmin");
  OK(yinzi_composer_unselect(composer, &flag));
  CHECK(!flag);

  retype(composer, "zhongguo");
  OK(yinzi_composer_select_character(composer, 0, 1));
  SAME(commit(composer), "国");
}

static void the_cursor_edits_anywhere(YinziComposer *composer) {
  bool changed;
  size_t position;
  retype(composer, "womenpengyou");
  OK(yinzi_composer_move_by_syllables(composer, -2, NULL));
  OK(yinzi_composer_cursor(composer, &position));
  CHECK(position == 5);
  OK(yinzi_composer_type(composer, "dexx"));
  OK(yinzi_composer_backspace(composer, NULL));
  OK(yinzi_composer_move_by_keys(composer, -1, &changed));
  CHECK(changed);
  OK(yinzi_composer_delete(composer, &changed));
  CHECK(changed);
  SAME(candidate(composer, 0), "我们的朋友");
  OK(yinzi_composer_preedit_cursor(composer, &position));
  CHECK(position == strlen("wo men de"));

  OK(yinzi_composer_set_cursor(composer, 0));
  OK(yinzi_composer_backspace(composer, &changed));
  CHECK(!changed);
  OK(yinzi_composer_move_by_keys(composer, INT32_MIN, &changed));
  CHECK(!changed);
  OK(yinzi_composer_move_by_syllables(composer, INT32_MAX, &changed));
  OK(yinzi_composer_delete(composer, &changed));
  CHECK(!changed);
}

static void candidates_describe_themselves(YinziComposer *composer) {
  YinziCandidateInfo info;
  retype(composer, "zhognguo");
  OK(yinzi_composer_candidate_info(composer, find(composer, "中国"), &info));
  SAME(info.pinyin, "zhong guo");
  CHECK(info.is_correction && info.key_start == 0 && info.key_end == 8);

  retype(composer, "zhongguo");
  OK(yinzi_composer_candidate_info(composer, find(composer, "中"), &info));
  CHECK(!info.is_correction && info.key_end == 5);

  double whole, character;
  OK(yinzi_composer_candidate_probability(composer, 0, &whole));
  OK(yinzi_composer_character_probability(composer, 0, 1, &character));
  CHECK(0.5 < whole && whole <= character + 1e-6 && character <= 1 + 1e-6);
}

static void punctuation_is_mapped(YinziComposer *composer) {
  char text[64] = "";
  OK(yinzi_composer_reset(composer));
  for (const char *key = "\"3.14\"."; *key; key++) {
    const char *mark, itself[] = {*key, '\0'};
    OK(yinzi_composer_punctuate(composer, (uint32_t)*key, &mark));
    strcat(text, mark ? mark : itself);
  }
  SAME(text, "“3.14”。");
}

static void a_line_converts_in_one_call(YinziComposer *composer) {
  YinziModel *model;
  char *text;
  OK(yinzi_model_open(NULL, &model));
  OK(yinzi_pinyin(model, "银行", YINZI_TONES_DIGITS, &text));
  SAME(text, "yin2 hang2");
  yinzi_string_free(text);
  OK(yinzi_convert(model, "Nǐ hǎo, Zhong1guo2!", &text));
  yinzi_model_free(model);
  SAME(text, "你好,中国!");
  yinzi_string_free(text);

  retype(composer, "zhongguorenmin");
  OK(yinzi_composer_select(composer, find(composer, "中国")));
  OK(yinzi_composer_convert(composer, "lu:se", &text));
  SAME(text, "绿色");
  yinzi_string_free(text);
  SAME(commit(composer), "中国人民");
}

static void options_change_the_conversion(YinziComposer *composer) {
  bool takes;
  const char *value;
  retype(composer, "bzj");
  OK(yinzi_composer_takes_key(composer, ';', &takes));
  CHECK(!takes);
  OK(yinzi_composer_set_option(composer, "layout", "microsoft"));
  OK(yinzi_composer_option(composer, "layout", &value));
  SAME(value, "microsoft");
  OK(yinzi_composer_takes_key(composer, ';', &takes));
  CHECK(takes);
  OK(yinzi_composer_takes_key(composer, UINT32_MAX, &takes));
  CHECK(!takes);
  OK(yinzi_composer_type(composer, ";"));
  SAME(commit(composer), "北京");

  OK(yinzi_composer_set_option(composer, "layout", "full"));
  OK(yinzi_composer_set_option(composer, "script", "traditional"));
  retype(composer, "toufa");
  SAME(commit(composer), "頭髮");
}

int main(void) {
  YinziComposer *composer = new_composer();
  keys_become_text(composer);
  selections_are_fixed_and_undone(composer);
  the_cursor_edits_anywhere(composer);
  candidates_describe_themselves(composer);
  punctuation_is_mapped(composer);
  a_line_converts_in_one_call(composer);
  options_change_the_conversion(composer);
  yinzi_composer_free(composer);
  return 0;
}
