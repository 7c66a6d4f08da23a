/* Learning, the user store and dictionaries. */
#include "check.h"

static size_t count_words(const YinziUser *user, YinziWordKind kind) {
  YinziWords *words;
  size_t count;
  OK(yinzi_user_words(user, kind, &words));
  OK(yinzi_words_count(words, &count));
  yinzi_words_free(words);
  return count;
}

static void commit_name(YinziComposer *composer) {
  const char *characters[] = {"鲁", "鸾", "笙"};
  retype(composer, "luluansheng");
  for (size_t i = 0; i < COUNT(characters); i++)
    OK(yinzi_composer_select(composer, find(composer, characters[i])));
  SAME(commit(composer), "鲁鸾笙");
}

static bool offers_name(YinziComposer *composer) {
  retype(composer, "luluansheng");
  return find(composer, "鲁鸾笙") < 5;
}

static void lessons_last_until_they_are_taken_back(YinziComposer *composer) {
  YinziUser *user;
  bool changed;
  OK(yinzi_user_open("learning.db", &user));
  OK(yinzi_composer_set_user(composer, user));
  CHECK(!offers_name(composer));

  OK(yinzi_composer_set_option(composer, "private", "on"));
  commit_name(composer);
  OK(yinzi_composer_set_option(composer, "private", "off"));
  CHECK(count_words(user, YINZI_WORD_LEARNED) == 0);

  commit_name(composer);
  OK(yinzi_composer_undo_lesson(composer, &changed));
  CHECK(changed && !offers_name(composer));

  commit_name(composer);
  OK(yinzi_composer_set_user(composer, NULL));
  yinzi_user_free(user);
  CHECK(!offers_name(composer));
  OK(yinzi_user_open("learning.db", &user));
  OK(yinzi_composer_set_user(composer, user));
  CHECK(offers_name(composer));
  OK(yinzi_composer_forget_candidate(composer, find(composer, "鲁鸾笙"), &changed));
  CHECK(changed && !offers_name(composer));
  yinzi_user_free(user);
}

static void words_are_added_hidden_and_exported(YinziComposer *composer) {
  YinziUser *user, *copy;
  bool found;
  OK(yinzi_user_in_memory(&user));
  OK(yinzi_composer_set_user(composer, user));
  OK(yinzi_user_add(user, NULL, "鲁鸾笙", "Lǔ Luánshēng"));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_user_add(user, NULL, "鲁鸾笙", "lu"));
  CHECK(offers_name(composer));

  YinziWords *words;
  YinziWord word;
  OK(yinzi_user_words(user, YINZI_WORD_ADDED, &words));
  OK(yinzi_words_get(words, 0, &word));
  SAME(word.text, "鲁鸾笙");
  SAME(word.pinyin, "lu luan sheng");
  yinzi_words_free(words);
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_user_words(user, YINZI_WORD_END, &words));

  retype(composer, "zhongguo");
  OK(yinzi_composer_hide_candidate(composer, find(composer, "中国")));
  CHECK(find(composer, "中国") == SIZE_MAX);
  OK(yinzi_user_hide(user, "人民"));
  OK(yinzi_user_export(user, "export.txt"));
  OK(yinzi_user_unhide(user, "中国", &found));
  retype(composer, "zhongguo");
  CHECK(found && find(composer, "中国") == 0);
  OK(yinzi_user_forget(user, "鲁鸾笙", &found));
  CHECK(found && !offers_name(composer));

  OK(yinzi_user_open("copy.db", &copy));
  OK(yinzi_user_import(copy, NULL, "export.txt", NULL, NULL));
  CHECK(count_words(copy, YINZI_WORD_ADDED) == 1 && count_words(copy, YINZI_WORD_HIDDEN) == 2);
  OK(yinzi_user_clear(copy));
  CHECK(count_words(copy, YINZI_WORD_ADDED) == 0);
  yinzi_user_free(copy);
  yinzi_user_free(user);
}

static void an_import_reports_every_row(void) {
  YinziUser *user;
  YinziImportReport *report;
  YinziImportSummary summary;
  YinziSkippedRow row;
  OK(yinzi_user_in_memory(&user));
  write_text("words.txt", "鲁鸾笙\tlu luan sheng\n青鸾峰\tqing\n银行卡\n");
  OK(yinzi_user_import(user, NULL, "words.txt", "format=plain", &report));
  OK(yinzi_import_report_summary(report, &summary));
  SAME(summary.format, "plain");
  CHECK(summary.taken == 2 && summary.skipped == 1 && !summary.simplified);
  OK(yinzi_import_report_skipped(report, 0, &row));
  CHECK(row.line == 2 && *row.reason);
  FAILS(YINZI_OUT_OF_RANGE, yinzi_import_report_skipped(report, 1, &row));
  yinzi_import_report_free(report);

  write_text("gbk.txt", "\xd6\xd0\xce\xc4\n");
  FAILS(YINZI_INVALID_UTF8, yinzi_user_import(user, NULL, "gbk.txt", NULL, NULL));
  CHECK(strstr(yinzi_last_error(), "encoding"));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_user_import(user, NULL, "gbk.txt", "gbk", NULL));
  OK(yinzi_user_import(user, NULL, "gbk.txt", "encoding=gbk, simplify=off", NULL));
  CHECK(count_words(user, YINZI_WORD_ADDED) == 3);
  yinzi_user_free(user);
}

static void dictionaries_are_attached_and_detached(YinziComposer *composer) {
  YinziDictionary *dictionary;
  bool changed;
  OK(yinzi_composer_set_user(composer, NULL));
  OK(yinzi_dictionary_open(NULL, "words.txt", NULL, NULL, &dictionary));
  OK(yinzi_dictionary_save(dictionary, "words.dict"));
  yinzi_dictionary_free(dictionary);
  OK(yinzi_dictionary_open(NULL, "words.dict", NULL, NULL, &dictionary));
  OK(yinzi_composer_attach(composer, dictionary));
  CHECK(offers_name(composer));
  OK(yinzi_composer_detach(composer, dictionary, &changed));
  CHECK(changed && !offers_name(composer));
  yinzi_dictionary_free(dictionary);
}

static void phrases_are_typed_and_candidates_pinned(YinziComposer *composer) {
  YinziUser *user;
  YinziPhrases *phrases;
  YinziPhrase phrase;
  size_t count;
  bool yes;
  retype(composer, "shi");
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_composer_pin_candidate(composer, 1));
  OK(yinzi_user_open("phrases.db", &user));
  OK(yinzi_composer_set_user(composer, user));
  OK(yinzi_user_add_phrase(user, "qm", "此致\n敬礼", 2, YINZI_PHRASE_PLAIN));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_user_add_phrase(user, "qm", "x", 0, YINZI_PHRASE_PLAIN));
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_user_add_phrase(user, "qm", "x", 1, 9));
  retype(composer, "qm");
  SAME(candidate(composer, 1), "此致\n敬礼");

  retype(composer, "shi");
  OK(yinzi_composer_pin_candidate(composer, find(composer, "诗")));
  SAME(candidate(composer, 0), "诗");
  OK(yinzi_composer_is_pinned(composer, 0, &yes));
  CHECK(yes);
  OK(yinzi_user_phrases(user, &phrases));
  OK(yinzi_composer_unpin_candidate(composer, 0, &yes));
  CHECK(yes && find(composer, "诗") > 0);
  OK(yinzi_user_unpin(user, "shi", &yes));
  CHECK(!yes);
  OK(yinzi_user_remove_phrase(user, "qm", NULL, &yes));
  OK(yinzi_composer_set_user(composer, NULL));
  yinzi_user_free(user);

  OK(yinzi_phrases_count(phrases, &count));
  OK(yinzi_phrases_get(phrases, 1, &phrase));
  CHECK(yes && count == 2 && phrase.place == 1 && phrase.kind == YINZI_PHRASE_PIN);
  SAME(phrase.code, "shi");
  SAME(phrase.text, "诗");
  FAILS(YINZI_OUT_OF_RANGE, yinzi_phrases_get(phrases, 2, &phrase));
  yinzi_phrases_free(phrases);
}

static void remember(void *heard, YinziHealth health, const char *message) {
  CHECK(*message);
  *(YinziHealth *)heard = health;
}

static void a_damaged_store_costs_no_text(YinziComposer *composer) {
  YinziUser *user;
  YinziUserStatus status;
  YinziHealth heard = YINZI_HEALTH_OK;
  char *message;
  write_text("essay.txt", "This is no store, and stays as it is.");
  FAILS(YINZI_INVALID_ARGUMENT, yinzi_user_open("essay.txt", &user));
  OK(yinzi_user_open("damaged.db", &user));
  yinzi_user_free(user);
  FILE *file = fopen("damaged.db", "r+b");
  CHECK(file && fputs("Something wrote over the header.", file) >= 0 && fclose(file) == 0);
  OK(yinzi_user_open("damaged.db", &user));
  OK(yinzi_user_set_log(user, remember, &heard));
  OK(yinzi_user_status(user, &status, &message));
  CHECK(heard == YINZI_HEALTH_DAMAGED && status.health == heard && *message);
  yinzi_string_free(message);
  OK(yinzi_composer_set_user(composer, user));
  yinzi_user_free(user);
  commit_name(composer);
  CHECK(offers_name(composer));
}

int main(void) {
  enter_scratch_folder();
  YinziComposer *composer = new_composer();
  lessons_last_until_they_are_taken_back(composer);
  words_are_added_hidden_and_exported(composer);
  an_import_reports_every_row();
  dictionaries_are_attached_and_detached(composer);
  phrases_are_typed_and_candidates_pinned(composer);
  a_damaged_store_costs_no_text(composer);
  yinzi_composer_free(composer);
  return 0;
}
