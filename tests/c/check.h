/* What the C tests share. Each test is a program that exits with 1 at its first failed check. */
#ifndef YINZI_TEST_CHECK_H
#define YINZI_TEST_CHECK_H

#include "portable.h"

#include <yinzi.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) check_that(condition, #condition, "", __FILE__, __LINE__)
#define FAILS(status, call) check_status(call, status, #call, __FILE__, __LINE__)
#define OK(call) FAILS(YINZI_OK, call)
#define SAME(actual, expected) check_same(actual, expected, #actual, __FILE__, __LINE__)

static inline void check_that(bool holds, const char *what, const char *detail, const char *file,
                              int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s %s\n", file, line, what, detail);
  exit(1);
}

static inline void check_status(YinziStatus actual, YinziStatus expected, const char *call,
                                const char *file, int line) {
  if (actual != expected) fprintf(stderr, "status %d, not %d\n", actual, expected);
  check_that(actual == expected, call, yinzi_last_error(), file, line);
  check_that(actual == YINZI_OK || *yinzi_last_error(), call, "left no message", file, line);
}

static inline void check_same(const char *actual, const char *expected, const char *what,
                              const char *file, int line) {
  check_that(actual && strcmp(actual, expected) == 0, what, actual ? actual : "NULL", file, line);
}

static inline bool near(double actual, double expected) {
  double error = actual - expected, allowed = 1e-5 * (expected < 0 ? -expected : expected);
  return -allowed <= error && error <= allowed;
}

/* Makes an empty folder the working directory, until the program ends. */
static inline void enter_scratch_folder(void) {
  CHECK(make_and_enter_scratch_folder());
  atexit(remove_scratch_folder);
}

static inline size_t count_files(const char *path) {
  size_t count = 0;
  Folder *folder = opendir(path);
  CHECK(folder);
  while (readdir(folder)) count++;
  closedir(folder);
  return count;
}

static inline void write_bytes(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static inline void write_text(const char *path, const char *text) {
  write_bytes(path, text, strlen(text));
}

/* A model with only the characters of a text. Training over the built-in model's words would take
 * minutes under Valgrind or an emulator. */
static inline YinziModel *open_small_base(const char *text_path) {
  YinziModel *base;
  OK(yinzi_train_crf(NULL, (const char *[]){text_path, NULL}, NULL, NULL, "base.yinzi", NULL, NULL));
  OK(yinzi_model_open("base.yinzi", &base));
  return base;
}

static inline YinziComposer *new_composer(void) {
  YinziModel *model;
  YinziComposer *composer;
  OK(yinzi_model_open(NULL, &model));
  OK(yinzi_composer_new(model, &composer));
  yinzi_model_free(model);
  return composer;
}

/* Types `keys` with no other input and no context. */
static inline void retype(YinziComposer *composer, const char *keys) {
  OK(yinzi_composer_reset(composer));
  OK(yinzi_composer_type(composer, keys));
}

static inline const char *preedit(YinziComposer *composer) {
  const char *text;
  OK(yinzi_composer_preedit(composer, &text));
  return text;
}

static inline const char *candidate(YinziComposer *composer, size_t index) {
  const char *text;
  OK(yinzi_composer_candidate(composer, index, &text));
  return text;
}

static inline const char *commit(YinziComposer *composer) {
  const char *text;
  OK(yinzi_composer_commit(composer, &text));
  return text;
}

/* The index of the candidate `text`, or SIZE_MAX. */
static inline size_t find(YinziComposer *composer, const char *text) {
  for (size_t index = 0; candidate(composer, index); index++)
    if (strcmp(candidate(composer, index), text) == 0) return index;
  return SIZE_MAX;
}

#endif
