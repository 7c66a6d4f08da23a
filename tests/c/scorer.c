/* The scorer, from each of its sources. */
#include "check.h"

static const char *const CORPUS = "我们喜欢音乐。我们喜欢电影。\n他们讨论电影！";

static double probability(const YinziScorer *scorer, const char *text) {
  double value;
  OK(yinzi_scorer_probability(scorer, text, &value));
  return value;
}

static void check_counts(YinziScorer *scorer) {
  CHECK(near(probability(scorer, "我们喜欢电影"), 1.0 / 3));
  CHECK(near(probability(scorer, "我们喜欢电影。他们讨论电影。"), 1.0 / 9));
  CHECK(probability(scorer, "他们喜欢音乐") == 0);
  CHECK(probability(scorer, "我们喜欢历史") == 0);
  yinzi_scorer_free(scorer);
}

static void every_source_gives_the_same_scores(void) {
  YinziScorer *scorer, *loaded;
  OK(yinzi_scorer_from_text(CORPUS, 2, "none", &scorer));
  const char *names[] = {"saved.bin", "saved.arpa", "saved.arpa.gz"};
  for (size_t i = 0; i < COUNT(names); i++) {
    OK(yinzi_scorer_save(scorer, names[i]));
    OK(yinzi_scorer_load(names[i], &loaded));
    CHECK(near(probability(loaded, "我们喜欢电影"), 1.0 / 3));
    yinzi_scorer_free(loaded);
  }
  check_counts(scorer);
  write_text("corpus.txt", CORPUS);
  OK(yinzi_scorer_from_file("corpus.txt", 2, "none", &scorer));
  check_counts(scorer);
}

static void the_shares_add_up_to_the_score(void) {
  YinziScorer *scorer;
  uint32_t order;
  OK(yinzi_scorer_from_text(CORPUS, 0, NULL, &scorer));
  OK(yinzi_scorer_order(scorer, &order));
  CHECK(order == 2);

  YinziScore score, segmented;
  double log10;
  OK(yinzi_scorer_score(scorer, "我们喜欢历史", YINZI_TEXT_RAW, &score));
  OK(yinzi_scorer_score(scorer, "我们 喜欢 历史", YINZI_TEXT_SEGMENTED, &segmented));
  OK(yinzi_scorer_log10(scorer, "我们喜欢历史", &log10));
  CHECK(score.probability > 0 && score.log10 == log10 && segmented.log10 == log10);
  CHECK(score.tokens == 4 && score.unknown_words == 1);
  double squared = score.perplexity * score.perplexity;
  CHECK(near(squared * squared * score.probability, 1));

  YinziWords *words;
  YinziWord word;
  size_t count;
  OK(yinzi_scorer_words(scorer, "我们喜欢历史", YINZI_TEXT_RAW, &words));
  yinzi_scorer_free(scorer);
  OK(yinzi_words_count(words, &count));
  CHECK(count == 4);
  const YinziWordKind kinds[] = {YINZI_WORD_KNOWN, YINZI_WORD_KNOWN, YINZI_WORD_UNKNOWN,
                                 YINZI_WORD_END};
  const char *texts[] = {"我们", "喜欢", "历史", "</s>"};
  double sum = 0;
  for (size_t i = 0; i < count; i++) {
    OK(yinzi_words_get(words, i, &word));
    SAME(word.text, texts[i]);
    CHECK(word.kind == kinds[i]);
    sum += word.log10;
  }
  CHECK(near(sum, log10));
  FAILS(YINZI_OUT_OF_RANGE, yinzi_words_get(words, count, &word));
  yinzi_words_free(words);
}

static void the_default_model_prefers_good_chinese(void) {
  YinziModel *model;
  YinziScorer *scorer;
  OK(yinzi_model_open(NULL, &model));
  OK(yinzi_scorer_from_model(model, &scorer));
  yinzi_model_free(model);
  CHECK(probability(scorer, "今天天气很好") > 10 * probability(scorer, "很天气好今天"));
  yinzi_scorer_free(scorer);
}

static void bad_input_is_refused(void) {
  YinziScorer *scorer = NULL;
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_scorer_from_text(CORPUS, 6, "none", &scorer));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_scorer_from_text(CORPUS, 2, "magic", &scorer));
  CHECK(strstr(yinzi_last_error(), "kneser-ney"));
  FAILS(YINZI_INVALID_UTF8, yinzi_scorer_from_text("\xff", 2, "none", &scorer));
  FAILS(YINZI_NOT_FOUND, yinzi_scorer_from_file("missing.txt", 2, NULL, &scorer));
  FAILS(YINZI_NOT_FOUND, yinzi_scorer_load("missing.arpa", &scorer));
  write_text("bad.arpa", "\\data\\\nngram 1=1\n\n\\1-grams:\nlots 我\n\n\\end\\\n");
  FAILS(YINZI_PARSE, yinzi_scorer_load("bad.arpa", &scorer));
  CHECK(strstr(yinzi_last_error(), "bad.arpa:5"));
  CHECK(scorer == NULL);

  YinziScore score;
  OK(yinzi_scorer_from_text(CORPUS, 2, "none", &scorer));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_scorer_score(scorer, "我们", 7, &score));
  FAILS(YINZI_NOT_FOUND, yinzi_scorer_save(scorer, "no/such/folder"));
  check_counts(scorer);
}

int main(void) {
  enter_scratch_folder();
  every_source_gives_the_same_scores();
  the_shares_add_up_to_the_score();
  the_default_model_prefers_good_chinese();
  bad_input_is_refused();
  return 0;
}
