/* Each kind of bad input has its own status, and leaves handles and outputs as they were. */
#include "check.h"

#define REFUSES_NULL(call) FAILS(YINZI_NULL_ARGUMENT, call)

static void null_handles_are_refused(void) {
  const char *text;
  char *owned;
  size_t size;
  double number;
  bool flag;
  YinziComposer *composer;
  YinziScorer *scorer;
  YinziUser *user;
  YinziWords *words;
  YinziDictionary *dictionary;
  YinziImportSummary summary;
  YinziUserStatus status;
  REFUSES_NULL(yinzi_model_open(NULL, NULL));
  REFUSES_NULL(yinzi_convert(NULL, "ni", &owned));
  REFUSES_NULL(yinzi_composer_new(NULL, &composer));
  REFUSES_NULL(yinzi_composer_type(NULL, "ni"));
  REFUSES_NULL(yinzi_composer_clear(NULL));
  REFUSES_NULL(yinzi_composer_backspace(NULL, &flag));
  REFUSES_NULL(yinzi_composer_keys(NULL, &text));
  REFUSES_NULL(yinzi_composer_preedit(NULL, &text));
  REFUSES_NULL(yinzi_composer_candidate(NULL, 0, &text));
  REFUSES_NULL(yinzi_composer_select(NULL, 0));
  REFUSES_NULL(yinzi_composer_commit(NULL, &text));
  REFUSES_NULL(yinzi_composer_set_user(NULL, NULL));
  REFUSES_NULL(yinzi_scorer_from_text(NULL, 2, "none", &scorer));
  REFUSES_NULL(yinzi_scorer_from_file(NULL, 2, "none", &scorer));
  REFUSES_NULL(yinzi_scorer_from_model(NULL, &scorer));
  REFUSES_NULL(yinzi_scorer_load(NULL, &scorer));
  REFUSES_NULL(yinzi_scorer_save(NULL, "file"));
  REFUSES_NULL(yinzi_scorer_probability(NULL, "你好", &number));
  REFUSES_NULL(yinzi_words_count(NULL, &size));
  REFUSES_NULL(yinzi_user_open(NULL, &user));
  REFUSES_NULL(yinzi_user_open("never.db", NULL));
  CHECK(access("never.db", F_OK) != 0);
  REFUSES_NULL(yinzi_user_status(NULL, &status, NULL));
  REFUSES_NULL(yinzi_user_add(NULL, NULL, "你好", NULL));
  REFUSES_NULL(yinzi_user_words(NULL, YINZI_WORD_ADDED, &words));
  REFUSES_NULL(yinzi_user_import(NULL, NULL, "file", NULL, NULL));
  REFUSES_NULL(yinzi_dictionary_open(NULL, NULL, NULL, NULL, &dictionary));
  REFUSES_NULL(yinzi_import_report_summary(NULL, &summary));
  REFUSES_NULL(yinzi_train(NULL, NULL, "file", NULL, NULL));
  REFUSES_NULL(yinzi_adapt(NULL, (const char *[]){"file", NULL}, NULL, "out", NULL, NULL));

  yinzi_model_free(NULL);
  yinzi_composer_free(NULL);
  yinzi_scorer_free(NULL);
  yinzi_user_free(NULL);
  yinzi_dictionary_free(NULL);
  yinzi_words_free(NULL);
  yinzi_import_report_free(NULL);
  yinzi_string_free(NULL);
}

static void a_composer_is_unchanged_by_errors(void) {
  YinziComposer *composer = new_composer();
  retype(composer, "zhongguorenmin");
  OK(yinzi_composer_select(composer, find(composer, "钟")));

  REFUSES_NULL(yinzi_composer_type(composer, NULL));
  REFUSES_NULL(yinzi_composer_commit(composer, NULL));
  REFUSES_NULL(yinzi_composer_commit_raw(composer, NULL));
  REFUSES_NULL(yinzi_composer_punctuate(composer, '"', NULL));
  REFUSES_NULL(yinzi_composer_candidate(composer, 0, NULL));
  REFUSES_NULL(yinzi_composer_set_context(composer, NULL));
  REFUSES_NULL(yinzi_composer_set_option(composer, "typos", NULL));
  REFUSES_NULL(yinzi_composer_attach(composer, NULL));
  FAILS(YINZI_INVALID_UTF8, yinzi_composer_type(composer, "mima\xff"));
  CHECK(!strstr(yinzi_last_error(), "mima"));
  FAILS(YINZI_INVALID_UTF8, yinzi_composer_set_context(composer, "\xe4\xb8"));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_composer_type(composer, "mima\n"));
  CHECK(!strstr(yinzi_last_error(), "mima"));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_composer_set_option(composer, "colour", "red"));
  CHECK(strstr(yinzi_last_error(), "fuzzy"));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_composer_set_option(composer, "layout", "dvorak"));
  CHECK(strstr(yinzi_last_error(), "xiaohe"));
  FAILS(YINZI_NOT_FOUND, yinzi_composer_set_option(composer, "layout_file", "missing.txt"));
  write_text("layout.txt", "zh = v\nqq = q\n");
  FAILS(YINZI_PARSE, yinzi_composer_set_option(composer, "layout_file", "layout.txt"));

  const char *text = "untouched";
  double number = -1;
  YinziCandidateInfo info;
  YinziSegment segment;
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_composer_option(composer, "colour", &text));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_composer_punctuate(composer, 0xD800, &text));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_composer_select(composer, SIZE_MAX));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_composer_select_character(composer, 0, SIZE_MAX));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_composer_set_cursor(composer, 15));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_composer_segment(composer, 4, &segment));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_composer_candidate_info(composer, SIZE_MAX, &info));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_composer_candidate_probability(composer, SIZE_MAX, &number));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_composer_character_probability(composer, 0, 3, &number));
  SAME(text, "untouched");
  CHECK(number == -1);

  char many[YINZI_MAX_KEYS + 2] = "", *converted;
  memset(many, 'a', YINZI_MAX_KEYS + 1);
  FAILS(YINZI_LIMIT_EXCEEDED, yinzi_composer_type(composer, many + 14));
  FAILS(YINZI_LIMIT_EXCEEDED, yinzi_composer_convert(composer, many, &converted));

  SAME(preedit(composer), "钟guo ren min");
  OK(yinzi_composer_context(composer, &text));
  SAME(text, "");
  OK(yinzi_composer_type(composer, many + 15));
  CHECK(strncmp(commit(composer), "钟", strlen("钟")) == 0);
  yinzi_composer_free(composer);
}

static void each_fault_of_a_model_file_has_its_status(void) {
  enum { VERSION_OFFSET = 8 };
  static char bytes[1 << 20];
  write_text("text.txt", "ni hao\t你好\nzai jian\t再见\n");
  OK(yinzi_train_crf(NULL, (const char *[]){"text.txt", NULL}, NULL, NULL, "good", NULL, NULL));
  FILE *file = fopen("good", "rb");
  size_t size = fread(bytes, 1, sizeof bytes, file);
  CHECK(feof(file) && fclose(file) == 0);

  YinziModel *model = NULL;
  FAILS(YINZI_NOT_FOUND, yinzi_model_open("missing", &model));
  CHECK(strstr(yinzi_last_error(), "missing"));
  FAILS(YINZI_IO, yinzi_model_open(".", &model));
  FAILS(YINZI_CORRUPT, yinzi_model_open("text.txt", &model));
  write_bytes("bad", bytes, size / 2);
  FAILS(YINZI_TRUNCATED, yinzi_model_open("bad", &model));
  bytes[size / 2] ^= 1;
  write_bytes("bad", bytes, size);
  FAILS(YINZI_CORRUPT, yinzi_model_open("bad", &model));
  bytes[VERSION_OFFSET]++;
  write_bytes("bad", bytes, size);
  FAILS(YINZI_NEWER_VERSION, yinzi_model_open("bad", &model));
  CHECK(model == NULL);
  OK(yinzi_model_open("good", &model));
  yinzi_model_free(model);
}

static void a_model_opens_from_bytes_or_mapped(void) {
  static char bytes[1 << 20];
  const char *path = YINZI_FIXTURES "/model-v1.yinzi";
  FILE *file = fopen(path, "rb");
  CHECK(file);
  /* One byte in, since the bytes need no alignment. */
  size_t length = fread(bytes + 1, 1, sizeof bytes - 1, file);
  fclose(file);

  YinziModel *models[2];
  FAILS(YINZI_NULL_ARGUMENT, yinzi_model_open_bytes(NULL, length, &models[0]));
  FAILS(YINZI_TRUNCATED, yinzi_model_open_bytes(bytes + 1, length - 1, &models[0]));
  FAILS(YINZI_CORRUPT, yinzi_model_open_bytes(bytes, length, &models[0]));
  OK(yinzi_model_open_bytes(bytes + 1, length, &models[0]));
  memset(bytes, 0, sizeof bytes);
  OK(yinzi_model_open_mapped(path, &models[1]));
  for (int i = 0; i < 2; i++) {
    char *text;
    OK(yinzi_convert(models[i], "yinhang", &text));
    SAME(text, "银行");
    yinzi_string_free(text);
    yinzi_model_free(models[i]);
  }
}

int main(void) {
  a_model_opens_from_bytes_or_mapped();
  enter_scratch_folder();
  null_handles_are_refused();
  a_composer_is_unchanged_by_errors();
  each_fault_of_a_model_file_has_its_status();
  return 0;
}
