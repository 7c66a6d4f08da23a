/* Handles may be freed in every order, and those that are left go on working. */
#include "check.h"

enum { MODEL, SCORER, COMPOSER, USER, DICTIONARY, HANDLES };

static void free_in_order(unsigned permutation) {
  YinziModel *model;
  YinziScorer *scorer;
  YinziComposer *composer;
  YinziUser *user;
  YinziDictionary *dictionary;
  OK(yinzi_model_open("small.yinzi", &model));
  OK(yinzi_scorer_from_model(model, &scorer));
  OK(yinzi_composer_new(model, &composer));
  OK(yinzi_user_open("user.db", &user));
  OK(yinzi_dictionary_open(model, "words.txt", NULL, NULL, &dictionary));
  OK(yinzi_composer_set_user(composer, user));
  OK(yinzi_composer_attach(composer, dictionary));

  int left[HANDLES] = {MODEL, SCORER, COMPOSER, USER, DICTIONARY};
  for (unsigned count = HANDLES; count > 0; permutation /= count--) {
    switch (left[permutation % count]) {
      case MODEL: yinzi_model_free(model), model = NULL; break;
      case SCORER: yinzi_scorer_free(scorer), scorer = NULL; break;
      case COMPOSER: yinzi_composer_free(composer), composer = NULL; break;
      case USER: yinzi_user_free(user), user = NULL; break;
      case DICTIONARY: yinzi_dictionary_free(dictionary), dictionary = NULL; break;
    }
    left[permutation % count] = left[count - 1];

    double probability;
    if (scorer) OK(yinzi_scorer_probability(scorer, "我们", &probability));
    if (user) OK(yinzi_user_flush(user));
    if (composer) {
      retype(composer, "qingluanfeng");
      SAME(commit(composer), "青鸾峰");
    }
  }
  CHECK(!model && !scorer && !composer && !user && !dictionary);
}

int main(void) {
  enter_scratch_folder();
  /* A model in a file, since the built-in one would outlast a handle that was freed too soon. */
  write_text("text.txt", "我们喜欢音乐。他们讨论电影。\n");
  YinziModel *base = open_small_base("text.txt");
  OK(yinzi_train(base, (const char *[]){"text.txt", NULL}, "small.yinzi", NULL, NULL));
  yinzi_model_free(base);
  write_text("words.txt", "青鸾峰 qing luan feng\n");
  for (unsigned permutation = 0; permutation < 5 * 4 * 3 * 2; permutation++)
    free_in_order(permutation);
  return 0;
}
