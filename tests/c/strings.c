/* Lent strings last as long as the header says, and may be passed back. Best run under Valgrind. */
#include "check.h"

static void reading_ends_no_string(YinziComposer *composer) {
  retype(composer, "yishi");
  const char *lent[6] = {preedit(composer), candidate(composer, 0), candidate(composer, 1)};
  YinziCandidateInfo info;
  OK(yinzi_composer_candidate_info(composer, 0, &info));
  lent[3] = info.pinyin;
  OK(yinzi_composer_keys(composer, &lent[4]));
  OK(yinzi_composer_option(composer, "typos", &lent[5]));
  char *copies[COUNT(lent)];
  for (size_t i = 0; i < COUNT(lent); i++) copies[i] = strdup(lent[i]);

  size_t count = 0;
  while (candidate(composer, count)) OK(yinzi_composer_candidate_info(composer, count++, &info));
  CHECK(count > 100);
  const char *other;
  double probability;
  OK(yinzi_composer_candidate_probability(composer, 1, &probability));
  OK(yinzi_composer_prediction(composer, 0, &other));
  OK(yinzi_composer_option(composer, "layout", &other));
  OK(yinzi_composer_context(composer, &other));
  /* Nor does a call that fails, or that finds nothing to do. */
  FAILS(YINZI_OUT_OF_RANGE, yinzi_composer_select(composer, count));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_composer_set_option(composer, "typos", "maybe"));
  OK(yinzi_composer_delete(composer, NULL));
  OK(yinzi_composer_unselect(composer, NULL));
  OK(yinzi_composer_move_by_keys(composer, 1, NULL));
  OK(yinzi_composer_move_by_syllables(composer, 1, NULL));

  CHECK(preedit(composer) == lent[0] && candidate(composer, 0) == lent[1]);
  for (size_t i = 0; i < COUNT(lent); i++) {
    SAME(lent[i], copies[i]);
    free(copies[i]);
  }
}

static void lent_strings_are_good_arguments(YinziComposer *composer) {
  const char *text;
  retype(composer, "xiexie");
  OK(yinzi_composer_keys(composer, &text));
  OK(yinzi_composer_type(composer, text));
  OK(yinzi_composer_type(composer, preedit(composer)));
  OK(yinzi_composer_keys(composer, &text));
  SAME(text, "xiexiexiexiexie xie xie xie");

  retype(composer, "xiexie");
  char *converted;
  OK(yinzi_composer_convert(composer, preedit(composer), &converted));
  SAME(converted, "谢谢");
  yinzi_string_free(converted);

  OK(yinzi_composer_set_context(composer, candidate(composer, 0)));
  OK(yinzi_composer_context(composer, &text));
  OK(yinzi_composer_append_context(composer, text));
  OK(yinzi_composer_context(composer, &text));
  OK(yinzi_composer_set_context(composer, text + strlen("谢")));
  OK(yinzi_composer_context(composer, &text));
  SAME(text, "谢谢谢");
  OK(yinzi_composer_option(composer, "script", &text));
  OK(yinzi_composer_set_option(composer, "script", text));
}

static void committed_text_outlasts_the_next_input(YinziComposer *composer) {
  retype(composer, "zhongguo");
  const char *text = commit(composer);
  OK(yinzi_composer_set_context(composer, text));
  OK(yinzi_composer_type(composer, "renmin"));
  CHECK(candidate(composer, 0));
  SAME(text, "中国");
}

int main(void) {
  YinziComposer *composer = new_composer();
  reading_ends_no_string(composer);
  lent_strings_are_good_arguments(composer);
  committed_text_outlasts_the_next_input(composer);
  yinzi_composer_free(composer);
  return 0;
}
