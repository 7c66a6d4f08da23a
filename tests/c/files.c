/* Files have Chinese names and long paths, and can be saved over while they are open. */
#include "check.h"

/* No code page but UTF-8 has all of these, and 𠮷 is two units of UTF-16. */
#define FOLDER "我的 詞庫 한𠮷"

static void train(const char *text, const char *path) {
  write_text(FOLDER "/语料.txt", text);
  OK(yinzi_train_crf(NULL, (const char *[]){FOLDER "/语料.txt", NULL}, NULL, NULL, path, NULL, NULL));
}

static void check_converts(const YinziModel *model, const char *expected) {
  char *text;
  OK(yinzi_convert(model, "yuanyi", &text));
  SAME(text, expected);
  yinzi_string_free(text);
}

static void a_model_is_saved_over_while_it_is_open(void) {
  const char *path = FOLDER "/模型.yinzi";
  YinziModel *read, *mapped, *second, *third;
  train("yuan yi\t园艺\n", path);
  size_t files = count_files(FOLDER);
  OK(yinzi_model_open(path, &read));
  OK(yinzi_model_open_mapped(path, &mapped));
  train("yuan yi\t原意\n", path);
  OK(yinzi_model_open_mapped(path, &second));
  train("yuan yi\t愿意\n", path);
  OK(yinzi_model_open_mapped(path, &third));

  check_converts(read, "园艺");
  check_converts(mapped, "园艺");
  check_converts(second, "原意");
  check_converts(third, "愿意");
  YinziModel *models[] = {read, mapped, second, third};
  for (size_t i = 0; i < COUNT(models); i++) yinzi_model_free(models[i]);
  CHECK(count_files(FOLDER) == files);
}

/* Returns the dictionary as it is read back from `path`. */
static YinziDictionary *compile(const char *words, const char *path) {
  YinziDictionary *dictionary;
  write_text(FOLDER "/词表.txt", words);
  OK(yinzi_dictionary_open(NULL, FOLDER "/词表.txt", NULL, NULL, &dictionary));
  OK(yinzi_dictionary_save(dictionary, path));
  yinzi_dictionary_free(dictionary);
  OK(yinzi_dictionary_open(NULL, path, NULL, NULL, &dictionary));
  return dictionary;
}

static void check_offers(YinziDictionary *dictionary, const char *expected) {
  YinziComposer *composer = new_composer();
  OK(yinzi_composer_attach(composer, dictionary));
  retype(composer, "qingluanfeng");
  SAME(candidate(composer, 0), expected);
  yinzi_composer_free(composer);
}

static void a_dictionary_is_saved_over_while_it_is_open(const char *path) {
  YinziDictionary *first = compile("青鸾峰 qing luan feng\n", path);
  OK(yinzi_dictionary_save(first, path));
  YinziDictionary *second = compile("清峦枫 qing luan feng\n", path);
  check_offers(first, "青鸾峰");
  check_offers(second, "清峦枫");
  yinzi_dictionary_free(first);
  yinzi_dictionary_free(second);
}

static void a_folder_is_not_saved_over(void) {
  YinziDictionary *dictionary = compile("青鸾峰\n", FOLDER "/词典");
  size_t files = count_files(".");
  FAILS(YINZI_IO, yinzi_dictionary_save(dictionary, FOLDER));
  CHECK(strstr(yinzi_last_error(), FOLDER));
  CHECK(count_files(".") == files && access(FOLDER "/词典", F_OK) == 0);
  yinzi_dictionary_free(dictionary);
}

static void two_handles_share_a_store(void) {
  const char *path = FOLDER "/用户.db";
  YinziUser *first, *second;
  YinziUserStatus status;
  bool found;
  OK(yinzi_user_open(path, &first));
  OK(yinzi_user_open(path, &second));
  OK(yinzi_user_add(first, NULL, "鲁鸾笙", NULL));
  OK(yinzi_user_export(first, FOLDER "/备份.txt"));
  OK(yinzi_user_flush(second));
  OK(yinzi_user_forget(second, "鲁鸾笙", &found));
  CHECK(found);
  OK(yinzi_user_import(second, NULL, FOLDER "/备份.txt", NULL, NULL));
  OK(yinzi_user_flush(first));
  OK(yinzi_user_forget(first, "鲁鸾笙", &found));
  OK(yinzi_user_status(first, &status, NULL));
  CHECK(found && status.health == YINZI_HEALTH_OK);
  yinzi_user_free(first);
  yinzi_user_free(second);
}

/* A path past the 260 units that Windows takes by default. */
static const char *long_path(void) {
  static char path[PATH_UNITS];
  snprintf(path, sizeof path, "%0120d", 0);
  mkdir(path, 0700);
  snprintf(path, sizeof path, "%0120d/%0150d词典", 0, 0);
  return path;
}

int main(void) {
  enter_scratch_folder();
  CHECK(mkdir(FOLDER, 0700) == 0);
  a_model_is_saved_over_while_it_is_open();
  a_dictionary_is_saved_over_while_it_is_open(FOLDER "/词典");
  a_dictionary_is_saved_over_while_it_is_open(long_path());
  a_folder_is_not_saved_over();
  two_handles_share_a_store();
  return 0;
}
