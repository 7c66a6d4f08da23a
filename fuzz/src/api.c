/* Reads bytes as a sequence of C API calls, and aborts where the header's promises are broken. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yinzi.h>

#define PICK(array) array[next() % (sizeof array / sizeof *array)]
#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define TRY(call) succeeds(call, __LINE__)

static const char *const KEYS[] = {"ni", "hao", "xian", "zhuang", "de", "shi", "a", "er", "lv",
                                   "zh", "m", "'", "fangan", "Linux", "3", ";", "zhogn", "women"};
static const char *const WORDS[] = {"你好", "西安", "的", "青鸾峰", "T恤", "頭髮", "𠮷", "好。", ""};
static const char *const READINGS[] = {NULL, "ni hao", "xi'an", "de", "qīng luán fēng", "T xu"};
static const char *const OPTIONS[][2] = {
    {"sentences", "auto"}, {"sentences", "1"},     {"sentences", "7"},
    {"layout", "full"},    {"layout", "xiaohe"},   {"layout", "microsoft"},
    {"layout", "abc"},     {"fuzzy", "none"},      {"fuzzy", "z-zh,l-n,in-ing,an-ang"},
    {"typos", "on"},       {"typos", "off"},       {"script", "traditional"},
    {"private", "on"},     {"private", "off"},     {"script", "simplified"},
    {"features", "all"},   {"features", "dense"},  {"features", "words"}};

static const uint8_t *input, *input_end;
static YinziModel *model;
static YinziComposer *composer;
static YinziUser *user;

static void expect(bool holds, const char *what, int line) {
  if (holds) return;
  fprintf(stderr, "api.c:%d: %s (%s)\n", line, what, yinzi_last_error());
  abort();
}

static bool succeeds(YinziStatus status, int line) {
  expect(status != YINZI_INTERNAL, "the library caught a panic", line);
  return status == YINZI_OK;
}

static uint8_t next(void) { return input < input_end ? *input++ : 0; }

static size_t next_index(void) {
  uint8_t byte = next();
  return byte == 255 ? SIZE_MAX : byte < 192 ? byte % 8u : byte - 192u;
}

static int32_t next_count(void) {
  int8_t count = (int8_t)next();
  return count == INT8_MIN ? INT32_MIN : count == INT8_MAX ? INT32_MAX : count % 5;
}

/* A word, arbitrary bytes, NULL, or a string that the composer lent. */
static const char *next_text(void) {
  static char bytes[32];
  const char *lent = NULL;
  switch (next() % 8) {
    case 0: return NULL;
    case 1: return TRY(yinzi_composer_candidate(composer, next_index(), &lent)) ? lent : "";
    case 2: return TRY(yinzi_composer_preedit(composer, &lent)) ? lent : "";
    case 3:
    case 4: return PICK(WORDS);
  }
  size_t length = next() % sizeof bytes;
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = i < length ? (char)next() : '\0';
  return bytes;
}

static bool is_boundary(const char *text, size_t offset) {
  return offset <= strlen(text) && (text[offset] & 0xC0) != 0x80;
}

/* Reads all that a front end draws, and checks that it is safe to draw. */
static void draw(void) {
  const char *keys, *preedit, *text;
  size_t cursor, count;
  EXPECT(TRY(yinzi_composer_keys(composer, &keys)) && strlen(keys) <= YINZI_MAX_KEYS);
  EXPECT(TRY(yinzi_composer_cursor(composer, &cursor)) && cursor <= strlen(keys));
  EXPECT(TRY(yinzi_composer_preedit(composer, &preedit)));
  EXPECT(TRY(yinzi_composer_preedit_cursor(composer, &cursor)) && is_boundary(preedit, cursor));
  EXPECT(TRY(yinzi_composer_segment_count(composer, &count)));
  for (size_t i = 0; i < count; i++) {
    YinziSegment segment;
    EXPECT(TRY(yinzi_composer_segment(composer, i, &segment)));
    EXPECT(is_boundary(preedit, segment.start) && is_boundary(preedit, segment.end));
    EXPECT(segment.key_start < segment.key_end && segment.key_end <= strlen(keys));
  }
  for (size_t i = 0, page = next_index() % 16; i <= page; i++) {
    YinziCandidateInfo info;
    EXPECT(TRY(yinzi_composer_candidate(composer, i, &text)));
    if (!text) break;
    EXPECT(*text && TRY(yinzi_composer_candidate_info(composer, i, &info)));
    EXPECT(info.key_start < info.key_end && info.key_end <= strlen(keys));
  }
}

static void ask_probabilities(void) {
  size_t index = next_index();
  double p;
  if (TRY(yinzi_composer_candidate_probability(composer, index, &p))) EXPECT(p >= 0 && p < 1.001);
  if (TRY(yinzi_composer_character_probability(composer, index, next_index(), &p)))
    EXPECT(p >= 0 && p < 1.001);
}

static void commit(YinziStatus (*function)(YinziComposer *, const char **)) {
  const char *text;
  EXPECT(TRY(function(composer, &text)) && text);
  EXPECT(TRY(yinzi_composer_keys(composer, &text)) && !*text);
}

static void score(const char *text) {
  YinziScorer *scorer;
  YinziWords *words;
  EXPECT(TRY(yinzi_scorer_from_model(model, &scorer)));
  if (TRY(yinzi_scorer_words(scorer, text, next() % 3, &words))) yinzi_words_free(words);
  yinzi_scorer_free(scorer);
}

static void call_one(void) {
  const char *text, *const *option;
  char *given;
  YinziWords *words;
  size_t index;
  bool flag;
  YinziComposer *c = composer;
  switch (next() % 40) {
    default: TRY(yinzi_composer_type(c, PICK(KEYS))); break;
    case 0: TRY(yinzi_composer_type(c, (char[]){(char)next(), '\0'})); break;
    case 1: TRY(yinzi_composer_type(c, next_text())); break;
    case 2: draw(); break;
    case 3: TRY(yinzi_composer_backspace(c, &flag)); break;
    case 4: TRY(yinzi_composer_delete(c, NULL)); break;
    case 5: TRY(yinzi_composer_set_cursor(c, next_index())); break;
    case 6: TRY(yinzi_composer_move_by_keys(c, next_count(), &flag)); break;
    case 7: TRY(yinzi_composer_move_by_syllables(c, next_count(), &flag)); break;
    case 8: TRY(yinzi_composer_select(c, next_index())); break;
    case 9: index = next_index(), TRY(yinzi_composer_select_character(c, index, next() % 4)); break;
    case 10: TRY(yinzi_composer_unselect(c, &flag)); break;
    case 11: commit(yinzi_composer_commit); break;
    case 12: commit(yinzi_composer_commit_raw); break;
    case 13: TRY(next() % 2 ? yinzi_composer_clear(c) : yinzi_composer_reset(c)); break;
    case 14: option = PICK(OPTIONS), TRY(yinzi_composer_set_option(c, option[0], option[1])); break;
    case 15: option = PICK(OPTIONS), TRY(yinzi_composer_set_option(c, *option, next_text())); break;
    case 16: TRY(yinzi_composer_set_context(c, next_text())); break;
    case 17: TRY(yinzi_composer_append_context(c, next_text())); break;
    case 18: TRY(yinzi_composer_prediction(c, next_index(), &text)); break;
    case 19: TRY(yinzi_composer_punctuate(c, next(), &text)); break;
    case 20: TRY(yinzi_composer_takes_key(c, (uint32_t)next() << 8 | ';', &flag)); break;
    case 21: ask_probabilities(); break;
    case 22: TRY(yinzi_composer_set_user(c, next() % 4 ? user : NULL)); break;
    case 23: TRY(yinzi_composer_undo_lesson(c, &flag)); break;
    case 24: TRY(yinzi_composer_forget_candidate(c, next_index(), &flag)); break;
    case 25: TRY(yinzi_composer_hide_candidate(c, next_index())); break;
    case 26: text = next_text(), TRY(yinzi_user_add(user, model, text, PICK(READINGS))); break;
    case 27: TRY(yinzi_user_forget(user, next_text(), &flag)); break;
    case 28: TRY(yinzi_user_hide(user, next_text())); break;
    case 29: TRY(yinzi_user_unhide(user, next_text(), NULL)); break;
    case 30: if (TRY(yinzi_user_words(user, next() % 8, &words))) yinzi_words_free(words); break;
    case 31: if (TRY(yinzi_composer_convert(c, next_text(), &given))) yinzi_string_free(given); break;
    case 32: score(next_text()); break;
    case 33: yinzi_user_free(user), EXPECT(TRY(yinzi_user_in_memory(&user))); break;
    case 34: if (next() % 4 == 0) TRY(yinzi_user_clear(user)); break;
  }
}

void fuzz_api(const uint8_t *data, size_t size) {
  input = data, input_end = data + size;
  EXPECT(TRY(yinzi_model_open(NULL, &model)) && TRY(yinzi_composer_new(model, &composer)));
  EXPECT(TRY(yinzi_user_in_memory(&user)) && TRY(yinzi_composer_set_user(composer, user)));
  while (input < input_end) call_one();
  draw();
  yinzi_model_free(model);
  yinzi_user_free(user);
  yinzi_composer_free(composer);
}
