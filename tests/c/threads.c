/* Many threads share one model, scorer and user store, and each has its own last error. */
#include "check.h"

#include <pthread.h>

enum { THREADS = 8, ROUNDS = 20 };

static const char *const KEYS[] = {"jintiantianqihenhao", "zhrmghg", "woyongLinux", "xiexoe"};
static const char *const NAMES[THREADS] = {"甲鸾", "乙鸾", "丙鸾", "丁鸾",
                                           "戊鸾", "己鸾", "庚鸾", "辛鸾"};
static YinziModel *model;
static YinziScorer *scorer;
static YinziUser *user;
static char *expected[COUNT(KEYS)];
static double expected_score;

static void *work(void *name) {
  SAME(yinzi_last_error(), "");
  FAILS(YINZI_NOT_FOUND, yinzi_model_open(name, &(YinziModel *){NULL}));

  YinziComposer *plain, *learner;
  OK(yinzi_composer_new(model, &plain));
  OK(yinzi_composer_new(model, &learner));
  OK(yinzi_composer_set_user(learner, user));
  OK(yinzi_user_add(user, model, name, NULL));
  for (size_t round = 0; round < ROUNDS; round++) {
    retype(plain, KEYS[round % COUNT(KEYS)]);
    SAME(candidate(plain, 0), expected[round % COUNT(KEYS)]);
    double score;
    OK(yinzi_scorer_log10(scorer, "今天天气很好", &score));
    CHECK(score == expected_score);

    /* The list is frozen, whatever the other threads teach meanwhile. */
    retype(learner, "shiyi");
    char *second = strdup(candidate(learner, 1));
    CHECK(candidate(learner, 20));
    OK(yinzi_composer_select(learner, 1));
    CHECK(strncmp(commit(learner), second, strlen(second)) == 0);
    free(second);
  }
  yinzi_composer_free(plain);
  yinzi_composer_free(learner);
  CHECK(strstr(yinzi_last_error(), name));
  return NULL;
}

int main(void) {
  enter_scratch_folder();
  OK(yinzi_model_open(NULL, &model));
  OK(yinzi_scorer_from_model(model, &scorer));
  OK(yinzi_user_open("user.db", &user));
  OK(yinzi_scorer_log10(scorer, "今天天气很好", &expected_score));
  for (size_t i = 0; i < COUNT(KEYS); i++) OK(yinzi_convert(model, KEYS[i], &expected[i]));

  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++)
    CHECK(pthread_create(&threads[i], NULL, work, (void *)NAMES[i]) == 0);
  for (size_t i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  SAME(yinzi_last_error(), "");

  YinziWords *words;
  size_t count;
  OK(yinzi_user_words(user, YINZI_WORD_ADDED, &words));
  OK(yinzi_words_count(words, &count));
  CHECK(count == THREADS);

  yinzi_words_free(words);
  for (size_t i = 0; i < COUNT(KEYS); i++) yinzi_string_free(expected[i]);
  yinzi_user_free(user);
  yinzi_scorer_free(scorer);
  yinzi_model_free(model);
  return 0;
}
