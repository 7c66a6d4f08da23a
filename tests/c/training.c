/* Training and adapting, with progress and cancellation. */
#include "check.h"

#include <pthread.h>

static const char *const TEXT[] = {"text.txt", NULL};

typedef struct {
  pthread_t thread;
  unsigned calls, cancel_at;
} Watcher;

static bool watch(void *data, const char *stage, uint64_t done, uint64_t total, const char *note) {
  Watcher *watcher = data;
  CHECK(pthread_equal(watcher->thread, pthread_self()));
  CHECK((*stage || note) && (total == 0 || done <= total));
  return ++watcher->calls != watcher->cancel_at;
}

static void check_converts(const char *path, const char *pinyin, const char *expected) {
  YinziModel *model;
  char *text;
  OK(yinzi_model_open(path, &model));
  OK(yinzi_convert(model, pinyin, &text));
  SAME(text, expected);
  yinzi_string_free(text);
  yinzi_model_free(model);
}

static void each_kind_of_training_gives_a_model(void) {
  Watcher watcher = {pthread_self(), 0, 0};
  OK(yinzi_train_crf(NULL, TEXT, NULL, "epochs=8, l2=0.1", "crf.yinzi", watch, &watcher));
  CHECK(watcher.calls > 1);
  check_converts("crf.yinzi", "tamentaolunyuanyi", "他们讨论园艺");

  write_text("recipe.toml", "[[source]]\ntext = [\"text.txt\"]\n");
  write_text("homophones.txt", "他们讨论原意。我们喜欢尾气。园艺很有意思。围棋。音乐。\n");
  YinziModel *base = open_small_base("homophones.txt");
  OK(yinzi_train_recipe(base, "recipe.toml", NULL, "recipe.yinzi", NULL, NULL));
  yinzi_model_free(base);
  check_converts("recipe.yinzi", "tamentaolunyuanyi", "他们讨论园艺");

  YinziModel *model;
  write_text("chess.txt", "他们讨论围棋。我们喜欢围棋。围棋很有意思。\n");
  OK(yinzi_model_open("recipe.yinzi", &model));
  OK(yinzi_adapt(model, (const char *[]){"chess.txt", NULL}, NULL, "chess.yinzi", NULL, NULL));
  yinzi_model_free(model);
  check_converts("chess.yinzi", "womenxihuanweiqi", "我们喜欢围棋");
}

static void a_run_that_stops_leaves_no_file(void) {
  size_t files = count_files(".");
  for (unsigned call = 1; call <= 3; call++) {
    Watcher watcher = {pthread_self(), 0, call};
    FAILS(YINZI_CANCELLED, yinzi_train_crf(NULL, TEXT, NULL, NULL, "out", watch, &watcher));
    CHECK(watcher.calls == call);
  }
  Watcher watcher = {pthread_self(), 0, 2};
  FAILS(YINZI_CANCELLED, yinzi_train(NULL, TEXT, "out", watch, &watcher));
  FAILS(YINZI_NOT_FOUND, yinzi_train(NULL, (const char *[]){"missing", NULL}, "out", NULL, NULL));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_train_crf(NULL, TEXT, NULL, "l3=1", "out", NULL, NULL));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_train(NULL, TEXT, TEXT[0], NULL, NULL));
  CHECK(count_files(".") == files);
}

static void the_pure_crf_has_its_own_defaults(void) {
  OK(yinzi_train_crf(NULL, TEXT, NULL, NULL, "plain", NULL, NULL));
  OK(yinzi_train_crf(NULL, TEXT, NULL, "epochs=3,l1=0,l2=0.2,min_count=1,rate=0.2", "stated", NULL, NULL));
  FILE *plain = fopen("plain", "rb"), *stated = fopen("stated", "rb");
  CHECK(plain && stated);
  int byte;
  do {
    byte = fgetc(plain);
    CHECK(byte == fgetc(stated));
  } while (byte != EOF);
  fclose(plain);
  fclose(stated);
}

static void options_name_the_encoding(void) {
  const char *const gbk[] = {"gbk.txt", NULL};
  write_text(gbk[0], "\xd4\xb0\xd2\xd5\n"); /* 园艺 */
  FAILS(YINZI_INVALID_UTF8, yinzi_train_crf(NULL, gbk, NULL, NULL, "gbk", NULL, NULL));
  OK(yinzi_train_crf(NULL, gbk, NULL, "epochs=1,encoding=gbk", "gbk", NULL, NULL));
  check_converts("gbk", "yuanyi", "园艺");

  YinziModel *model;
  OK(yinzi_model_open("gbk", &model));
  OK(yinzi_adapt(model, gbk, "encoding=gbk", "adapted", NULL, NULL));
  OK(yinzi_train_with_options(model, gbk, "encoding=gbk,memory_mib=512,threads=1", "trained", NULL, NULL));
  FAILS(YINZI_OUT_OF_MEMORY,
        yinzi_train_with_options(model, gbk, "encoding=gbk,memory_mib=8", "out", NULL, NULL));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_train_with_options(model, gbk, "l1=1", "out", NULL, NULL));
  yinzi_model_free(model);
}

int main(void) {
  enter_scratch_folder();
  write_text(TEXT[0], "他们讨论园艺。我们喜欢园艺。园艺很有意思。他们喜欢音乐。\n");
  each_kind_of_training_gives_a_model();
  the_pure_crf_has_its_own_defaults();
  options_name_the_encoding();
  a_run_that_stops_leaves_no_file();
  return 0;
}
