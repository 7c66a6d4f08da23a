/* Builds a bigram model from a little text, and scores sentences with it. */
#include <stdio.h>
#include <stdlib.h>
#include <yinzi.h>

static void check(YinziStatus status) {
  if (status == YINZI_OK) return;
  fprintf(stderr, "yinzi: %s\n", yinzi_last_error());
  exit(1);
}

int main(void) {
  YinziScorer *scorer;
  check(yinzi_scorer_from_text("我们喜欢音乐。我们喜欢电影。他们讨论电影。", 2, "none", &scorer));

  const char *sentences[] = {"我们喜欢电影", "他们讨论电影", "他们喜欢音乐"};
  for (size_t i = 0; i < sizeof sentences / sizeof *sentences; i++) {
    double probability;
    check(yinzi_scorer_probability(scorer, sentences[i], &probability));
    printf("%s\t%.4f\n", sentences[i], probability);
  }

  /* Each word's share shows why the last one is impossible. */
  YinziWords *words;
  size_t count;
  check(yinzi_scorer_words(scorer, sentences[2], YINZI_TEXT_RAW, &words));
  check(yinzi_words_count(words, &count));
  for (size_t i = 0; i < count; i++) {
    YinziWord word;
    check(yinzi_words_get(words, i, &word));
    printf("  %s\tlog10 %.3f\n", word.text, word.log10);
  }

  yinzi_words_free(words);
  yinzi_scorer_free(scorer);
  return 0;
}
