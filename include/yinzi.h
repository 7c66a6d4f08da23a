/*
 * Yinzi turns typed pinyin into Chinese sentences. SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Errors   A function that can fail returns a YinziStatus, and yinzi_last_error() has the message.
 *          On failure, outputs are not written and handles are unchanged and still usable.
 *          No pointer may be NULL unless its function says so.
 * Strings  All are NUL-terminated UTF-8, paths included. Arguments are read during the call only.
 *          A returned `const char *` is lent, for as long as its function says, and may be passed
 *          back as an argument. A returned `char *` is yours, to free with yinzi_string_free().
 * Handles  Each is freed once, by its own _free function, in any order: a handle keeps alive
 *          whatever it was made from or given. Freeing NULL does nothing.
 * Threads  A function that takes a const handle, or a user store, may run on many threads at once.
 *          A composer is used by one thread at a time. A handle is freed when no call is using it.
 */

#ifndef YINZI_H
#define YINZI_H

/* Generated from src/capi. To refresh: YINZI_BLESS=1 cargo test --test abi */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define YINZI_VERSION "0.1.0"
#define YINZI_VERSION_MAJOR 0
#define YINZI_VERSION_MINOR 1
#define YINZI_VERSION_PATCH 0
/** The version as one number, to compare with yinzi_version_number(). */
#define YINZI_VERSION_NUMBER \
  (YINZI_VERSION_MAJOR * 1000000 + YINZI_VERSION_MINOR * 1000 + YINZI_VERSION_PATCH)

/**
 * The most keys that a composer holds.
 */
#define YINZI_MAX_KEYS 512

/**
 * Shift is down. The modifier bits are X11's, and those not named here are ignored.
 */
#define YINZI_MODIFIER_SHIFT 1

/**
 * Caps Lock is on.
 */
#define YINZI_MODIFIER_CAPS_LOCK 2

/**
 * Control is down.
 */
#define YINZI_MODIFIER_CONTROL 4

/**
 * Alt is down.
 */
#define YINZI_MODIFIER_ALT 8

/**
 * Super is down: the Windows or Command key.
 */
#define YINZI_MODIFIER_SUPER 64

/**
 * The key is going up, not down. It is bit 30, as in IBus.
 */
#define YINZI_MODIFIER_RELEASE 1073741824

/**
 * The most bytes in a custom phrase's text, without its NUL.
 */
#define YINZI_MAX_PHRASE_BYTES 3900

/**
 * One input field's worth of typing. One thread uses it at a time.
 *
 * The strings that it lends, and its candidate list, last "until the next change": a call that
 * succeeds in changing its keys, cursor, selections, options, context, dictionaries or user store,
 * or that converts a line. Reading never ends them, nor does what other threads teach the store.
 */
typedef struct YinziComposer YinziComposer;

/**
 * A read-only list of words to attach to composers. Any number of threads may share it.
 */
typedef struct YinziDictionary YinziDictionary;

/**
 * What became of a file's rows. It is immutable, and any number of threads may share it.
 */
typedef struct YinziImportReport YinziImportReport;

/**
 * A conversion model. It is immutable, and any number of threads may share it.
 */
typedef struct YinziModel YinziModel;

/**
 * A list of custom phrases. It is immutable, and any number of threads may share it.
 */
typedef struct YinziPhrases YinziPhrases;

/**
 * A second pass, which makes conversion more accurate and slower. It is immutable, and any number
 * of composers and threads may share it.
 */
typedef struct YinziReranker YinziReranker;

/**
 * An n-gram model that scores text. It is immutable, and any number of threads may share it.
 */
typedef struct YinziScorer YinziScorer;

/**
 * An input method for one text field. One thread uses it, and its composer, at a time.
 *
 * After each call that tells it something, read yinzi_session_view() and draw that.
 */
typedef struct YinziSession YinziSession;

/**
 * What one user has taught and added. Any number of threads may share it, and any number of
 * processes may open its file. A child of a host with one thread may go on using it after fork().
 */
typedef struct YinziUser YinziUser;

/**
 * A list of words. It is immutable, and any number of threads may share it.
 */
typedef struct YinziWords YinziWords;

/**
 * `YINZI_OK`, or what went wrong. Later versions may add codes.
 */
typedef int32_t YinziStatus;

/**
 * How pinyin shows tones.
 */
typedef int32_t YinziToneStyle;

/**
 * What a segment of the preedit shows.
 */
typedef int32_t YinziSegmentKind;

/**
 * A stretch of the preedit.
 */
typedef struct {
  /**
   * The offset of its first byte in the preedit.
   */
  size_t start;
  /**
   * The offset after its last byte.
   */
  size_t end;
  /**
   * The offset of its first key in yinzi_composer_keys().
   */
  size_t key_start;
  /**
   * The offset after its last key.
   */
  size_t key_end;
  /**
   * What it shows.
   */
  YinziSegmentKind kind;
} YinziSegment;

/**
 * How a candidate reads the keys.
 */
typedef struct {
  /**
   * Its full, corrected pinyin, with spaces between the syllables, lent until the next change.
   * A text that has no reading, such as an emoji or a date, has its keys here.
   */
  const char *pinyin;
  /**
   * The model's score, in log10 units. It compares only candidates for the same keys.
   */
  double score;
  /**
   * The offset in yinzi_composer_keys() of the first key that it consumes.
   */
  size_t key_start;
  /**
   * The offset after the last.
   */
  size_t key_end;
  /**
   * Whether it corrects a typing mistake.
   */
  bool is_correction;
} YinziCandidateInfo;

/**
 * Tells the time: the seconds since the start of 1970 in UTC, and how many seconds the user's zone
 * is ahead of UTC (28,800 in Beijing). It returns false to have no date offered.
 */
typedef bool (*YinziClock)(void *data, int64_t *unix_seconds, int32_t *utc_offset);

/**
 * A stretch of a view's preedit. Only spaces and apostrophes lie between two of them.
 */
typedef struct {
  /**
   * The offset of its first byte.
   */
  size_t start;
  /**
   * The offset after its last byte.
   */
  size_t end;
  /**
   * `start`, in code points.
   */
  size_t start_characters;
  /**
   * `end`, in code points.
   */
  size_t end_characters;
  /**
   * What it shows.
   */
  YinziSegmentKind kind;
} YinziViewSegment;

/**
 * Where a candidate comes from. Later versions add kinds.
 */
typedef int32_t YinziCandidateKind;

/**
 * A candidate on a view's page.
 */
typedef struct {
  /**
   * The key that picks it. Empty if none does, as while digits are part of a Latin word.
   */
  const char *label;
  /**
   * The text. A custom phrase may be long, and have several lines.
   */
  const char *text;
  /**
   * A hint to show beside it, such as the corrected pinyin, or empty.
   */
  const char *comment;
  /**
   * Where it comes from.
   */
  YinziCandidateKind kind;
} YinziChoice;

/**
 * What a front end needs after a call. No string is NULL. Later versions add fields at the end.
 */
typedef struct {
  /**
   * Text to insert at the cursor: all that was committed since the last view.
   */
  const char *commit;
  /**
   * The input: the selected text, then the other keys by syllable. Empty if there is none.
   */
  const char *preedit;
  /**
   * The cursor, as a byte offset in the preedit.
   */
  size_t cursor;
  /**
   * `cursor`, in code points.
   */
  size_t cursor_characters;
  /**
   * The parts of the preedit.
   */
  const YinziViewSegment *segments;
  /**
   * How many there are.
   */
  size_t segment_count;
  /**
   * The page on show.
   */
  const YinziChoice *candidates;
  /**
   * How many it has.
   */
  size_t candidate_count;
  /**
   * An index in `candidates`.
   */
  size_t highlight;
  /**
   * The page's number, from 0.
   */
  size_t page;
  /**
   * Whether a page follows this one.
   */
  bool has_next_page;
  /**
   * Whether the candidates are likely next words.
   */
  bool is_predicting;
  /**
   * Whether the option `mode` is english.
   */
  bool is_english;
  /**
   * Whether the option `width` is full.
   */
  bool is_full_width;
  /**
   * Whether the option `punctuation` is latin.
   */
  bool has_latin_punctuation;
  /**
   * Under the layout t9, what the first digits that are not fixed can mean, likeliest first.
   */
  const char *const *syllables;
  /**
   * How many there are.
   */
  size_t syllable_count;
  /**
   * The keys that fix the first of `syllables`, a code point for each.
   */
  const char *syllable_keys;
} YinziView;

/**
 * What a text field is for.
 */
typedef int32_t YinziField;

/**
 * What a word in a list is.
 */
typedef int32_t YinziWordKind;

/**
 * One word of a list. Its strings last as long as the list.
 */
typedef struct {
  /**
   * The word.
   */
  const char *text;
  /**
   * Its syllables with spaces between, or "" where the list has none.
   */
  const char *pinyin;
  /**
   * From a scorer, its share of the text's log10 probability; from a store, its log10 frequency.
   */
  double log10;
  /**
   * What it is.
   */
  YinziWordKind kind;
} YinziWord;

/**
 * How text is divided.
 */
typedef int32_t YinziTextForm;

/**
 * The score of a text.
 */
typedef struct {
  /**
   * The product of its sentences' probabilities. It underflows to 0 on long text.
   */
  double probability;
  /**
   * Its log10, which doesn't underflow. Minus infinity means impossible.
   */
  double log10;
  /**
   * Per token; infinite for impossible text.
   */
  double perplexity;
  /**
   * How many words and sentence ends were scored.
   */
  size_t tokens;
  /**
   * How many of the words the model lacks.
   */
  size_t unknown_words;
} YinziScore;

/**
 * How the last use of a store's file went. Typing goes on whatever it is.
 */
typedef int32_t YinziHealth;

/**
 * A store's condition.
 */
typedef struct {
  /**
   * Lessons that are in effect, but wait in memory for the next write.
   */
  size_t waiting;
  /**
   * Lessons that were not learned because too many were waiting.
   */
  size_t dropped;
  /**
   * The present trouble, if any.
   */
  YinziHealth health;
} YinziUserStatus;

/**
 * Hears of a store's trouble. `message` lasts for the call, and never holds typed text.
 */
typedef void (*YinziLog)(void *data, YinziHealth health, const char *message);

/**
 * How a file was read.
 */
typedef struct {
  /**
   * The name of its format. It lasts as long as the report.
   */
  const char *format;
  /**
   * How many rows were taken.
   */
  size_t taken;
  /**
   * How many were skipped, apart from comments and blank ones.
   */
  size_t skipped;
  /**
   * Whether the words were converted from Traditional characters.
   */
  bool simplified;
} YinziImportSummary;

/**
 * A row that was not taken.
 */
typedef struct {
  /**
   * Its line, from 1. In a binary file, the word's number.
   */
  size_t line;
  /**
   * Why. It lasts as long as the report.
   */
  const char *reason;
} YinziSkippedRow;

/**
 * What a custom phrase is.
 */
typedef int32_t YinziPhraseKind;

/**
 * One phrase of a list. Its strings last as long as the list.
 */
typedef struct {
  /**
   * The keys that bring it up.
   */
  const char *code;
  /**
   * Its text, which may have several lines.
   */
  const char *text;
  /**
   * Its place among the candidates, from 1.
   */
  uint32_t place;
  /**
   * What it is.
   */
  YinziPhraseKind kind;
} YinziPhrase;

/**
 * Hears how a long job is going, on the thread that started it, and cancels it by returning false.
 *
 * `done` of `total` steps of `stage` are finished; `total` is 0 when unknown. `note` is NULL, or a
 * finding worth showing, such as held-out accuracy. The strings last for the call.
 */
typedef bool (*YinziProgress)(void *data,
                              const char *stage,
                              uint64_t done,
                              uint64_t total,
                              const char *note);

/**
 * Success.
 */
#define YINZI_OK 0

/**
 * A pointer that must not be NULL was.
 */
#define YINZI_NULL_ARGUMENT 1

/**
 * A string or a text file is not valid in its encoding.
 */
#define YINZI_INVALID_UTF8 2

/**
 * An unknown option, a value outside its range, or a key that cannot be typed.
 */
#define YINZI_INVALID_ARGUMENT 3

/**
 * An index or a position past the end.
 */
#define YINZI_OUT_OF_RANGE 4

/**
 * A file does not exist.
 */
#define YINZI_NOT_FOUND 5

/**
 * Any other failure to read or write.
 */
#define YINZI_IO 6

/**
 * A file ends early.
 */
#define YINZI_TRUNCATED 7

/**
 * A file is damaged, or of another kind.
 */
#define YINZI_CORRUPT 8

/**
 * A file was written by a later version of Yinzi.
 */
#define YINZI_NEWER_VERSION 9

/**
 * A text file has a line that cannot be understood.
 */
#define YINZI_PARSE 10

/**
 * Input past a stated limit.
 */
#define YINZI_LIMIT_EXCEEDED 11

/**
 * The feature was left out of this build.
 */
#define YINZI_UNSUPPORTED 12

/**
 * The progress callback asked to stop.
 */
#define YINZI_CANCELLED 13

/**
 * A bug in Yinzi. A composer that meets one drops its input.
 */
#define YINZI_INTERNAL 14

/**
 * The work needs more memory than the process can have. The host and its handles are unharmed.
 */
#define YINZI_OUT_OF_MEMORY 15

/**
 * As marks: `lǜ sè de`.
 */
#define YINZI_TONES_MARKS 0

/**
 * As digits: `lv4 se4 de5`.
 */
#define YINZI_TONES_DIGITS 1

/**
 * Not at all: `lv se de`.
 */
#define YINZI_TONES_NONE 2

/**
 * The text of one selection.
 */
#define YINZI_SEGMENT_SELECTED 0

/**
 * The keys of one syllable.
 */
#define YINZI_SEGMENT_SYLLABLE 1

/**
 * Keys that stay as typed.
 */
#define YINZI_SEGMENT_LITERAL 2

/**
 * A conversion of all the keys.
 */
#define YINZI_CANDIDATE_SENTENCE 0

/**
 * A word for the first keys or for all of them, or a likely next word.
 */
#define YINZI_CANDIDATE_WORD 1

/**
 * All the keys, as typed.
 */
#define YINZI_CANDIDATE_KEYS 2

/**
 * Another Traditional form of the character before it.
 */
#define YINZI_CANDIDATE_FORM 3

/**
 * An English word that the keys begin, or spell in other capitals.
 */
#define YINZI_CANDIDATE_ENGLISH 4

/**
 * An emoji or a symbol, after the word that names it.
 */
#define YINZI_CANDIDATE_SYMBOL 5

/**
 * One of the user's custom phrases.
 */
#define YINZI_CANDIDATE_PHRASE 6

/**
 * A date, a time or a number, written out.
 */
#define YINZI_CANDIDATE_SHORTCUT 7

/**
 * A character that was found by its components.
 */
#define YINZI_CANDIDATE_COMPOSED 8

/**
 * Ordinary text.
 */
#define YINZI_FIELD_NORMAL 0

/**
 * Keys are converted, but nothing is learned, kept or predicted.
 */
#define YINZI_FIELD_PRIVATE 1

/**
 * Every key goes to the application.
 */
#define YINZI_FIELD_PASSWORD 2

/**
 * From a scorer: a word of its model.
 */
#define YINZI_WORD_KNOWN 0

/**
 * From a scorer: a word that its model lacks.
 */
#define YINZI_WORD_UNKNOWN 1

/**
 * From a scorer: the end of a sentence.
 */
#define YINZI_WORD_END 2

/**
 * From a user store: a word that was added or imported.
 */
#define YINZI_WORD_ADDED 3

/**
 * From a user store: a word or phrase learned from commits.
 */
#define YINZI_WORD_LEARNED 4

/**
 * From a user store: a word that is not to be offered.
 */
#define YINZI_WORD_HIDDEN 5

/**
 * As people write it. Sentences end at 。！？ and line ends, and the scorer finds the words.
 */
#define YINZI_TEXT_RAW 0

/**
 * A sentence a line, with spaces between its words.
 */
#define YINZI_TEXT_SEGMENTED 1

/**
 * All is well.
 */
#define YINZI_HEALTH_OK 0

/**
 * Another writer held the lock for too long.
 */
#define YINZI_HEALTH_BUSY 1

/**
 * The store's file was damaged, or something of it is missing. What could be read is in use.
 */
#define YINZI_HEALTH_DAMAGED 2

/**
 * The disk is full.
 */
#define YINZI_HEALTH_DISK_FULL 3

/**
 * The disk or the store's file cannot be written.
 */
#define YINZI_HEALTH_READ_ONLY 4

/**
 * A later version of Yinzi has taken the store over.
 */
#define YINZI_HEALTH_NEWER_VERSION 5

/**
 * Any other failure.
 */
#define YINZI_HEALTH_FAILED 6

/**
 * A text that is offered as it is.
 */
#define YINZI_PHRASE_PLAIN 0

/**
 * A text with variables for the date and time, such as `$year`.
 */
#define YINZI_PHRASE_DYNAMIC 1

/**
 * A candidate that comes first for its keys, ahead of other phrases. A code has one at most.
 */
#define YINZI_PHRASE_PIN 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The message of the last call that failed on this thread, or "". It never holds typed text.
 *
 * The string lasts until this thread's next failure. Any thread.
 */
const char *yinzi_last_error(void);

/**
 * The library's version, such as "1.2.3". The string is static. Any thread.
 */
const char *yinzi_version(void);

/**
 * The library's `YINZI_VERSION_NUMBER`: 1002003 for 1.2.3. Any thread.
 */
uint32_t yinzi_version_number(void);

/**
 * Frees a string that the library gave away as `char *`, which must be unchanged. Any thread.
 */
void yinzi_string_free(char *string);

/**
 * Opens a model file, or the built-in model if `path` is NULL.
 *
 * The file is read into memory, so it may then be replaced or deleted. One that only root can
 * rewrite is mapped instead, unless the process runs as root.
 * Free the result with yinzi_model_free(). Any thread.
 */
YinziStatus yinzi_model_open(const char *path, YinziModel **out);

/**
 * Like yinzi_model_open(), but always maps the file, so that processes share its memory.
 *
 * While the model or anything made from it lives, writing into the file (as `cp` does) kills the
 * process. Renaming another file over it is safe. Any thread.
 */
YinziStatus yinzi_model_open_mapped(const char *path, YinziModel **out);

/**
 * Opens a model from the `length` bytes of a model file.
 *
 * The bytes are copied, and need no alignment. Free the result with yinzi_model_free(). Any thread.
 */
YinziStatus yinzi_model_open_bytes(const void *bytes, size_t length, YinziModel **out);

/**
 * Frees a model's handle. What was made from it goes on working. Any thread.
 */
void yinzi_model_free(YinziModel *model);

/**
 * Converts a line of pinyin with the default options, as yinzi_composer_convert() does.
 *
 * Free the result with yinzi_string_free(). Any thread.
 */
YinziStatus yinzi_convert(const YinziModel *model, const char *pinyin, char **out);

/**
 * The pinyin of Simplified or Traditional text, with readings and tones chosen by word.
 *
 * Spaces part the syllables, and what has no reading stays as it is. Asking a model that has no
 * tones for them gives `YINZI_UNSUPPORTED`. Free the result with yinzi_string_free(). Any thread.
 */
YinziStatus yinzi_pinyin(const YinziModel *model,
                         const char *text,
                         YinziToneStyle tones,
                         char **out);

/**
 * Makes a composer with the default options.
 *
 * Free the result with yinzi_composer_free(). Any thread.
 */
YinziStatus yinzi_composer_new(const YinziModel *model, YinziComposer **out);

/**
 * Frees a composer and the strings that it lent. One thread at a time.
 */
void yinzi_composer_free(YinziComposer *composer);

/**
 * Sets an option. The input stays, and is converted again. The first value is the default:
 *
 *   sentences     auto, or 1 to 100: how many conversions of the whole input lead the list
 *   layout        full, xiaohe, ziranma, microsoft, abc, ziguang, jiajia, sogou, t9, zhuyin
 *   layout_file   the path of a custom double-pinyin layout
 *   fuzzy         none, or pairs such as z-zh,l-n,in-ing
 *   typos         on, off
 *   script        simplified, traditional, taiwan, hongkong
 *   latin_spaces  off, on: put a space between Chinese and a Latin word
 *   private       off, on: learn nothing and keep no context. Turning it off drops the input
 *   features      all, dense, words: for measuring what each part of the model adds
 *
 * These are on or off, and each offers a kind of candidate: english, emoji, dates, numbers,
 * components and phrases.
 *
 * An unknown name or value gets a message that lists the valid ones. One thread at a time.
 */
YinziStatus yinzi_composer_set_option(YinziComposer *composer,
                                      const char *name,
                                      const char *value);

/**
 * An option's value, lent until the next change. One thread at a time.
 */
YinziStatus yinzi_composer_option(YinziComposer *composer, const char *name, const char **out);

/**
 * Sets the text before the input. Only its end is kept. One thread at a time.
 */
YinziStatus yinzi_composer_set_context(YinziComposer *composer, const char *preceding_text);

/**
 * Adds text that the host inserted itself, such as a prediction, to the context.
 * One thread at a time.
 */
YinziStatus yinzi_composer_append_context(YinziComposer *composer, const char *text);

/**
 * The context, as it was given or shown, lent until the next change. One thread at a time.
 */
YinziStatus yinzi_composer_context(YinziComposer *composer, const char **out);

/**
 * Drops the input and keeps the context. One thread at a time.
 */
YinziStatus yinzi_composer_clear(YinziComposer *composer);

/**
 * Drops the input, the context and any open quotation, as when the focus moves. The options stay.
 * One thread at a time.
 */
YinziStatus yinzi_composer_reset(YinziComposer *composer);

/**
 * Converts a line of pinyin as people write it ("Nǐ hǎo", "ni3 hao3", "lu:se") under the
 * composer's options and context. Digits and punctuation pass through. The input and the context
 * stay as they are, and nothing is learned.
 *
 * Free the result with yinzi_string_free(). One thread at a time.
 */
YinziStatus yinzi_composer_convert(YinziComposer *composer, const char *pinyin, char **out);

/**
 * Inserts keys at the cursor: any printable ASCII, up to `YINZI_MAX_KEYS` in all. An apostrophe
 * forces a split, and what is not pinyin stays as typed. On an error no key is inserted.
 * One thread at a time.
 */
YinziStatus yinzi_composer_type(YinziComposer *composer, const char *keys);

/**
 * Whether `key`, a Unicode code point, is pinyin under the layout in use and at this point of the
 * input. The host handles other keys itself. One thread at a time.
 */
YinziStatus yinzi_composer_takes_key(YinziComposer *composer, uint32_t key, bool *out);

/**
 * The Chinese mark for `key`, a Unicode code point, or NULL where the key should stand as it is,
 * as the point of 3.14 does. Quotes come in pairs.
 *
 * Call it, once the input is committed, for every printable key that isn't pinyin, digits too:
 * the mark or the key joins the context. The string is static. One thread at a time.
 */
YinziStatus yinzi_composer_punctuate(YinziComposer *composer, uint32_t key, const char **out);

/**
 * All the keys, selected or not, lent until the next change. One thread at a time.
 */
YinziStatus yinzi_composer_keys(YinziComposer *composer, const char **out);

/**
 * Deletes the key before the cursor or, if that key is selected, undoes its selection. Straight
 * after a syllable was fixed, takes that back. `changed`, which may be NULL, tells whether there
 * was any of these. One thread at a time.
 */
YinziStatus yinzi_composer_backspace(YinziComposer *composer, bool *changed);

/**
 * Deletes the key after the cursor. `changed`, which may be NULL, tells whether there was one.
 * One thread at a time.
 */
YinziStatus yinzi_composer_delete(YinziComposer *composer, bool *changed);

/**
 * How many keys are before the cursor. One thread at a time.
 */
YinziStatus yinzi_composer_cursor(YinziComposer *composer, size_t *out);

/**
 * Puts the cursor after `position` keys, and undoes the selections that reach past it.
 * One thread at a time.
 */
YinziStatus yinzi_composer_set_cursor(YinziComposer *composer, size_t position);

/**
 * Moves the cursor by `count` keys, leftwards if negative, stopping at either end of the keys that
 * are not selected. `changed`, which may be NULL, tells whether it moved. One thread at a time.
 */
YinziStatus yinzi_composer_move_by_keys(YinziComposer *composer, int32_t count, bool *changed);

/**
 * Like yinzi_composer_move_by_keys(), by the syllables of the preedit. One thread at a time.
 */
YinziStatus yinzi_composer_move_by_syllables(YinziComposer *composer, int32_t count, bool *changed);

/**
 * What to show while the user types: the selected text, then the other keys by syllable.
 * It is lent until the next change. One thread at a time.
 */
YinziStatus yinzi_composer_preedit(YinziComposer *composer, const char **out);

/**
 * The cursor, as a byte offset in the preedit. One thread at a time.
 */
YinziStatus yinzi_composer_preedit_cursor(YinziComposer *composer, size_t *out);

/**
 * How many segments the preedit has. One thread at a time.
 */
YinziStatus yinzi_composer_segment_count(YinziComposer *composer, size_t *out);

/**
 * The preedit's segment at `index`. One thread at a time.
 */
YinziStatus yinzi_composer_segment(YinziComposer *composer, size_t index, YinziSegment *out);

/**
 * Under the layout t9, the one at `index` of the syllables and initials that the first digits
 * which are not fixed can mean, likeliest first. It is NULL past the end and under other layouts,
 * and lent until the next change. One thread at a time.
 */
YinziStatus yinzi_composer_syllable(YinziComposer *composer, size_t index, const char **out);

/**
 * Fixes those digits as the syllable at `index`, until they are edited. One thread at a time.
 */
YinziStatus yinzi_composer_select_syllable(YinziComposer *composer, size_t index);

/**
 * Takes back the syllable that was fixed last, unless its keys are selected. `changed`, which may
 * be NULL, tells whether there was one. One thread at a time.
 */
YinziStatus yinzi_composer_unselect_syllable(YinziComposer *composer, bool *changed);

/**
 * The candidate at `index`, or NULL past the end. Conversions of the whole input come first, then
 * words for its beginning. Each is made when it is first asked for, so read only a page.
 * It is lent until the next change. One thread at a time.
 */
YinziStatus yinzi_composer_candidate(YinziComposer *composer, size_t index, const char **out);

/**
 * The score, keys and pinyin of the candidate at `index`. The pinyin is lent until the next
 * change. One thread at a time.
 */
YinziStatus yinzi_composer_candidate_info(YinziComposer *composer,
                                          size_t index,
                                          YinziCandidateInfo *out);

/**
 * The posterior probability that the keys of the candidate at `index` mean its text. It is worked
 * out only when asked for. One thread at a time.
 */
YinziStatus yinzi_composer_candidate_probability(YinziComposer *composer,
                                                 size_t index,
                                                 double *out);

/**
 * The posterior probability of one character of the candidate at `index`. `position` counts code
 * points, from 0. One thread at a time.
 */
YinziStatus yinzi_composer_character_probability(YinziComposer *composer,
                                                 size_t index,
                                                 size_t position,
                                                 double *out);

/**
 * A likely next word after the context and any selected text, best first, or NULL past the end.
 * To take one, insert it and pass it to yinzi_composer_append_context().
 * It is lent until the next change. One thread at a time.
 */
YinziStatus yinzi_composer_prediction(YinziComposer *composer, size_t index, const char **out);

/**
 * Fixes the candidate at `index`, and converts the rest again. One thread at a time.
 */
YinziStatus yinzi_composer_select(YinziComposer *composer, size_t index);

/**
 * Consumes the keys of the candidate at `index`, but takes only its character at `position`, which
 * counts code points from 0. One thread at a time.
 */
YinziStatus yinzi_composer_select_character(YinziComposer *composer, size_t index, size_t position);

/**
 * Undoes the last selection. `changed`, which may be NULL, tells whether there was one.
 * One thread at a time.
 */
YinziStatus yinzi_composer_unselect(YinziComposer *composer, bool *changed);

/**
 * Whether there are keys and all are selected, so that the host would now commit.
 * One thread at a time.
 */
YinziStatus yinzi_composer_is_all_selected(YinziComposer *composer, bool *out);

/**
 * Gives the selected text and the best conversion of the rest, and empties the input. That text
 * joins the context and teaches the user store, whose troubles never make this fail.
 * It is lent until the next commit or reset. One thread at a time.
 */
YinziStatus yinzi_composer_commit(YinziComposer *composer, const char **out);

/**
 * Like yinzi_composer_commit(), but leaves the rest as typed, and teaches only English words.
 * The text is lent until the next commit or reset. One thread at a time.
 */
YinziStatus yinzi_composer_commit_raw(YinziComposer *composer, const char **out);

/**
 * Sets the function that tells the time for `rq`, `sj` and `xq`, or the system's clock if it is
 * NULL. For a session, set it on yinzi_session_composer().
 *
 * It runs inside the calls that read candidates, on their thread, and must not use the composer
 * or its session. `data` is passed to it, and must last until it is replaced or the composer is
 * freed. One thread at a time.
 */
YinziStatus yinzi_composer_set_clock(YinziComposer *composer, YinziClock clock, void *data);

/**
 * Makes a session with the default options.
 *
 * Free the result with yinzi_session_free(). Any thread.
 */
YinziStatus yinzi_session_new(const YinziModel *model, YinziSession **out);

/**
 * Frees a session, its composer and what they lent. One thread at a time.
 */
void yinzi_session_free(YinziSession *session);

/**
 * The session's composer, for the user store and dictionaries. It lasts as long as the session:
 * don't free it. Any other call on the session is a change of it. One thread at a time.
 */
YinziStatus yinzi_session_composer(YinziSession *session, YinziComposer **out);

/**
 * Sets an option of the session, or of its composer. The first value is the default:
 *
 *   mode            chinese, english
 *   width           half, full
 *   punctuation     chinese, latin
 *   prediction      off, on, tab: likely next words after a commit. With tab, only Tab takes one
 *   page_size       5; 1 to 30
 *   selection_keys  1234567890
 *
 * Under the layout t9, where digits are input:
 *
 *   t9_selection_keys  asdfghjkl
 *   syllable_keys      qwertyuiopzxcvbnm
 *
 * These take names of keys, as yinzi_key_parse() reads them, with spaces between:
 *
 *   mode_keys                Shift_L Shift_R
 *   width_keys               Shift+space
 *   punctuation_keys         Control+period
 *   previous_page_keys       minus Page_Up
 *   next_page_keys           equal Page_Down
 *   previous_candidate_keys  Up Shift+Tab
 *   next_candidate_keys      Down
 *   first_character_keys     bracketleft
 *   last_character_keys      bracketright
 *   forget_keys              Control+Delete
 *   pin_keys                 Control+t
 *
 * One thread at a time.
 */
YinziStatus yinzi_session_set_option(YinziSession *session, const char *name, const char *value);

/**
 * An option's value, lent until this is next called. One thread at a time.
 */
YinziStatus yinzi_session_option(YinziSession *session, const char *name, const char **out);

/**
 * Takes a key's press or release. `keysym` is X11's: a printable Latin-1 character is its own, and
 * any other is 0x1000000 plus its code point. Releases are needed only for a tap of Shift.
 *
 * Read the view next, and insert its text to commit. Then, unless `handled`, which may be NULL,
 * give the key to the application. One thread at a time.
 */
YinziStatus yinzi_session_press(YinziSession *session,
                                uint32_t keysym,
                                uint32_t modifiers,
                                bool *handled);

/**
 * Reads the name of a key, such as "a", "é", "Page_Up", "Control+period" or "0xff0d", for a host
 * that has no keysyms. Any thread.
 */
YinziStatus yinzi_key_parse(const char *name, uint32_t *keysym, uint32_t *modifiers);

/**
 * What to insert and what to draw. Text to commit is in one view only, so insert it each time.
 * The view and all that it points to are lent until this is next called. One thread at a time.
 */
YinziStatus yinzi_session_view(YinziSession *session, const YinziView **out);

/**
 * Picks the candidate at `place` on the page, from 0, as a click does. One thread at a time.
 */
YinziStatus yinzi_session_select(YinziSession *session, size_t place);

/**
 * Fixes the keypad's next digits as the one of the view's `syllables` at `index`.
 * One thread at a time.
 */
YinziStatus yinzi_session_select_syllable(YinziSession *session, size_t index);

/**
 * Takes back the syllable that was fixed last. `changed`, which may be NULL, tells whether there
 * was one. One thread at a time.
 */
YinziStatus yinzi_session_unselect_syllable(YinziSession *session, bool *changed);

/**
 * Shows the next page or the one before. `changed`, which may be NULL, tells whether there was
 * one. One thread at a time.
 */
YinziStatus yinzi_session_turn_page(YinziSession *session, bool forward, bool *changed);

/**
 * Like yinzi_session_turn_page(), by one candidate. One thread at a time.
 */
YinziStatus yinzi_session_move_highlight(YinziSession *session, bool forward, bool *changed);

/**
 * Puts the cursor after this many code points of the preedit. A click in selected text opens it
 * again. One thread at a time.
 */
YinziStatus yinzi_session_click_preedit(YinziSession *session, size_t characters);

/**
 * Commits the highlighted candidate and the best conversion of the rest. One thread at a time.
 */
YinziStatus yinzi_session_commit(YinziSession *session);

/**
 * Commits the input as typed, or zhuyin as converted, and forgets the text before it. It is for when
 * the field loses the focus or the user switches to another input method. One thread at a time.
 */
YinziStatus yinzi_session_focus_out(YinziSession *session);

/**
 * Drops the input and forgets the text before it. The options stay. One thread at a time.
 */
YinziStatus yinzi_session_reset(YinziSession *session);

/**
 * Gives the field's text before the cursor, whenever it changes or before each key. It is ignored
 * while there is input. Without it, the session goes by what it has seen typed.
 * One thread at a time.
 */
YinziStatus yinzi_session_set_context(YinziSession *session, const char *preceding_text);

/**
 * Says what kind of field this is. Leaving a private one drops the input. One thread at a time.
 */
YinziStatus yinzi_session_set_field(YinziSession *session, YinziField field);

/**
 * How many words the list has. Any thread.
 */
YinziStatus yinzi_words_count(const YinziWords *words, size_t *out);

/**
 * The word at `index`, whose strings last as long as the list. Any thread.
 */
YinziStatus yinzi_words_get(const YinziWords *words, size_t index, YinziWord *out);

/**
 * Frees a list and its strings. Any thread.
 */
void yinzi_words_free(YinziWords *words);

/**
 * Builds a scorer from raw Chinese text.
 *
 * `order` is 1 to 5, or 0 for the default, 2. `smoothing` is "none" or "kneser-ney", or NULL for
 * the default, Kneser-Ney. Free the result with yinzi_scorer_free(). Any thread.
 */
YinziStatus yinzi_scorer_from_text(const char *corpus,
                                   uint32_t order,
                                   const char *smoothing,
                                   YinziScorer **out);

/**
 * Like yinzi_scorer_from_text(), from a text file that may be compressed. Counts past 1 GiB spill
 * to temporary files beside it.
 *
 * Free the result with yinzi_scorer_free(). Any thread.
 */
YinziStatus yinzi_scorer_from_file(const char *path,
                                   uint32_t order,
                                   const char *smoothing,
                                   YinziScorer **out);

/**
 * A scorer that shares a model's word n-gram and lexicon.
 *
 * Free the result with yinzi_scorer_free(). Any thread.
 */
YinziStatus yinzi_scorer_from_model(const YinziModel *model, YinziScorer **out);

/**
 * Loads a saved scorer, or an ARPA file that may be compressed.
 *
 * Free the result with yinzi_scorer_free(). Any thread.
 */
YinziStatus yinzi_scorer_load(const char *path, YinziScorer **out);

/**
 * Saves a scorer, all or nothing: as ARPA if the name ends in .arpa, .gz, .bz2, .xz or .zst, and
 * else in Yinzi's own form, which is smaller and loads at once. Only its owner can read the file,
 * which holds n-grams of the text. Any thread.
 */
YinziStatus yinzi_scorer_save(const YinziScorer *scorer, const char *path);

/**
 * Frees a scorer. Any thread.
 */
void yinzi_scorer_free(YinziScorer *scorer);

/**
 * The length of the scorer's longest n-grams. Any thread.
 */
YinziStatus yinzi_scorer_order(const YinziScorer *scorer, uint32_t *out);

/**
 * The probability of a sentence, or the product for several. Without smoothing, an unseen word or
 * n-gram gives 0. Any thread.
 */
YinziStatus yinzi_scorer_probability(const YinziScorer *scorer, const char *sentence, double *out);

/**
 * The log10 of that probability. It doesn't underflow; minus infinity means 0. Any thread.
 */
YinziStatus yinzi_scorer_log10(const YinziScorer *scorer, const char *sentence, double *out);

/**
 * A text's probability, perplexity and count of unknown words. Any thread.
 */
YinziStatus yinzi_scorer_score(const YinziScorer *scorer,
                               const char *text,
                               YinziTextForm form,
                               YinziScore *out);

/**
 * A text's words and sentence ends, each with its share of the score and whether it is known.
 *
 * Free the result with yinzi_words_free(). Any thread.
 */
YinziStatus yinzi_scorer_words(const YinziScorer *scorer,
                               const char *text,
                               YinziTextForm form,
                               YinziWords **out);

/**
 * Opens the store at `path`, or creates it in a folder that exists.
 *
 * A damaged store is set aside, and one that cannot be written is used in memory: both succeed,
 * and yinzi_user_status() tells. A store of a later version, and a file that is no store, are
 * refused and left untouched. A build without the feature `storage` gives `YINZI_UNSUPPORTED`.
 * Free the result with yinzi_user_free(). Any thread.
 */
YinziStatus yinzi_user_open(const char *path, YinziUser **out);

/**
 * Makes a store that learns but writes nothing.
 *
 * Free the result with yinzi_user_free(). Any thread.
 */
YinziStatus yinzi_user_in_memory(YinziUser **out);

/**
 * Frees a store's handle, and ends calls to its log. The store closes once no composer has it.
 * Any thread.
 */
void yinzi_user_free(YinziUser *user);

/**
 * The store's condition. `message`, which may be NULL, gets the trouble in words, or "".
 *
 * Free the message with yinzi_string_free(). Any thread.
 */
YinziStatus yinzi_user_status(const YinziUser *user, YinziUserStatus *out, char **message);

/**
 * Sets the function that hears of trouble, or none if it is NULL, and tells it of any so far.
 *
 * It runs inside calls on the store or its composers, on their threads, and must not use a
 * composer. `data` is passed to it, and must last until it is replaced or this handle is freed,
 * and until the calls then under way have returned. Any thread.
 */
YinziStatus yinzi_user_set_log(const YinziUser *user, YinziLog log, void *data);

/**
 * Writes the lessons that wait in memory, and picks up other processes' words. Any thread.
 */
YinziStatus yinzi_user_flush(const YinziUser *user);

/**
 * Adds a word, which never fades. `pinyin` may be written in any usual way. If it is NULL, `model`
 * gives the reading, or the built-in model if that is NULL too. An English word is all ASCII
 * letters, and needs no `pinyin`. Any thread.
 */
YinziStatus yinzi_user_add(const YinziUser *user,
                           const YinziModel *model,
                           const char *word,
                           const char *pinyin);

/**
 * Removes a word that was learned, added or hidden, and wipes it from the file.
 * `found`, which may be NULL, tells whether the store had it. Any thread.
 */
YinziStatus yinzi_user_forget(const YinziUser *user, const char *word, bool *found);

/**
 * Stops a word from being offered, a built-in one too. An added word stays in the store.
 * Any thread.
 */
YinziStatus yinzi_user_hide(const YinziUser *user, const char *word);

/**
 * Lets a word be offered again. `found`, which may be NULL, tells whether it was hidden.
 * Any thread.
 */
YinziStatus yinzi_user_unhide(const YinziUser *user, const char *word, bool *found);

/**
 * Removes everything, and wipes it from the file. Any thread.
 */
YinziStatus yinzi_user_clear(const YinziUser *user);

/**
 * The store's words of one kind: `YINZI_WORD_ADDED`, `YINZI_WORD_LEARNED` or `YINZI_WORD_HIDDEN`.
 *
 * Free the result with yinzi_words_free(). Any thread.
 */
YinziStatus yinzi_user_words(const YinziUser *user, YinziWordKind kind, YinziWords **out);

/**
 * Writes everything to a text file that only its owner can read, all or nothing.
 * yinzi_user_import() reads it back without loss. Any thread.
 */
YinziStatus yinzi_user_export(const YinziUser *user, const char *path);

/**
 * Adds the words or custom phrases of a file to the store, all or none. Taking no row is an error.
 *
 * It reads plain lists, those of Rime, libime, libpinyin, Sogou, QQ Pinyin, Pinyin Jiajia and
 * Gboard, the phrase files of Rime, Sogou and fcitx5, and yinzi_user_export()'s files. Text may be
 * compressed, and any list zipped.
 * `model` gives readings to words without any; NULL means the built-in model. `options` is NULL,
 * or settings such as "encoding=gbk,format=plain":
 *
 *   format    auto, plain, rime, rime-user, rime-phrases, libime, libpinyin, scel, qq, jiajia,
 *             gboard, sogou-phrases, fcitx5-phrases, fcitx5-quick, yinzi
 *   encoding  utf-8, gbk, big5, ...
 *   simplify  auto, on, off
 *
 * `report` may be NULL; else free it with yinzi_import_report_free(). Any thread.
 */
YinziStatus yinzi_user_import(const YinziUser *user,
                              const YinziModel *model,
                              const char *path,
                              const char *options,
                              YinziImportReport **report);

/**
 * Opens a saved dictionary, or compiles in memory any list that yinzi_user_import() reads, with the
 * same `model`, `options` and `report`. Nothing is written.
 *
 * Free the result with yinzi_dictionary_free(). Any thread.
 */
YinziStatus yinzi_dictionary_open(const YinziModel *model,
                                  const char *path,
                                  const char *options,
                                  YinziImportReport **report,
                                  YinziDictionary **out);

/**
 * Saves a dictionary in compiled form, which opens at once. Any thread.
 */
YinziStatus yinzi_dictionary_save(const YinziDictionary *dictionary, const char *path);

/**
 * Frees a dictionary's handle. It stays attached wherever it is. Any thread.
 */
void yinzi_dictionary_free(YinziDictionary *dictionary);

/**
 * A report's totals, whose string lasts as long as the report. Any thread.
 */
YinziStatus yinzi_import_report_summary(const YinziImportReport *report, YinziImportSummary *out);

/**
 * The skipped row at `index`, whose string lasts as long as the report. Any thread.
 */
YinziStatus yinzi_import_report_skipped(const YinziImportReport *report,
                                        size_t index,
                                        YinziSkippedRow *out);

/**
 * Frees a report and its strings. Any thread.
 */
void yinzi_import_report_free(YinziImportReport *report);

/**
 * Sets the store that commits teach and conversions draw on, or none if `user` is NULL. With none,
 * nothing is written anywhere. The composer keeps the store open. One thread at a time.
 */
YinziStatus yinzi_composer_set_user(YinziComposer *composer, YinziUser *user);

/**
 * Adds a dictionary's words to the search. The composer keeps it open. One thread at a time.
 */
YinziStatus yinzi_composer_attach(YinziComposer *composer, const YinziDictionary *dictionary);

/**
 * Takes a dictionary's words out of the search. `changed`, which may be NULL, tells whether it was
 * attached. One thread at a time.
 */
YinziStatus yinzi_composer_detach(YinziComposer *composer,
                                  const YinziDictionary *dictionary,
                                  bool *changed);

/**
 * Takes back what the last commit taught. `changed`, which may be NULL, tells whether it had taught
 * anything. One thread at a time.
 */
YinziStatus yinzi_composer_undo_lesson(YinziComposer *composer, bool *changed);

/**
 * Makes the user store forget the candidate at `index`, or the learned phrases in it. `found`,
 * which may be NULL, tells whether there were any. It counts as a change even if there were none,
 * or if the store's file cannot be written. One thread at a time.
 */
YinziStatus yinzi_composer_forget_candidate(YinziComposer *composer, size_t index, bool *found);

/**
 * Makes the user store hide the candidate at `index`. It counts as a change even if the store's
 * file cannot be written. One thread at a time.
 */
YinziStatus yinzi_composer_hide_candidate(YinziComposer *composer, size_t index);

/**
 * Adds a custom phrase: `text` is offered at `place`, from 1 to 999, when the keys are `code`.
 *
 * The code is 1 to 64 ASCII letters, digits or marks. The text may hold line breaks and tabs.
 * A phrase that has the place already moves down, and one with the same code and text is replaced.
 * A pin's place is 1. Any thread.
 */
YinziStatus yinzi_user_add_phrase(const YinziUser *user,
                                  const char *code,
                                  const char *text,
                                  uint32_t place,
                                  YinziPhraseKind kind);

/**
 * Removes the phrase or pin that has `code` and `text`, or all of the code's if `text` is NULL, and
 * wipes them from the file. `found`, which may be NULL, tells whether there were any. Any thread.
 */
YinziStatus yinzi_user_remove_phrase(const YinziUser *user,
                                     const char *code,
                                     const char *text,
                                     bool *found);

/**
 * Removes the pin of `code`. A custom phrase that was pinned goes back to its place. `found`, which
 * may be NULL, tells whether there was a pin. Any thread.
 */
YinziStatus yinzi_user_unpin(const YinziUser *user, const char *code, bool *found);

/**
 * The store's custom phrases and pins, by code and then in the order that they are offered.
 *
 * Free the result with yinzi_phrases_free(). Any thread.
 */
YinziStatus yinzi_user_phrases(const YinziUser *user, YinziPhrases **out);

/**
 * How many phrases the list has. Any thread.
 */
YinziStatus yinzi_phrases_count(const YinziPhrases *phrases, size_t *out);

/**
 * The phrase at `index`, whose strings last as long as the list. Any thread.
 */
YinziStatus yinzi_phrases_get(const YinziPhrases *phrases, size_t index, YinziPhrase *out);

/**
 * Frees a list and its strings. Any thread.
 */
void yinzi_phrases_free(YinziPhrases *phrases);

/**
 * Makes the candidate at `index` the first for the keys that it consumes, from now on, in place of
 * any other that was pinned. It fails with no user store, with `private` on or `phrases` off, and
 * for a date, a time or a number. Like a commit, it doesn't fail for trouble with the store's file.
 * One thread at a time.
 */
YinziStatus yinzi_composer_pin_candidate(YinziComposer *composer, size_t index);

/**
 * Lets the candidate at `index` take its own place again. `changed`, which may be NULL, tells
 * whether it was pinned. With `private` on, it fails for one that is. One thread at a time.
 */
YinziStatus yinzi_composer_unpin_candidate(YinziComposer *composer, size_t index, bool *changed);

/**
 * Whether the candidate at `index` is pinned for the keys that it consumes. One thread at a time.
 */
YinziStatus yinzi_composer_is_pinned(YinziComposer *composer, size_t index, bool *out);

/**
 * Opens a file that `yinzi reranker fetch` wrote, and verifies its checksum.
 *
 * Free the result with yinzi_reranker_free(). Any thread.
 */
YinziStatus yinzi_reranker_open(const char *path, YinziReranker **out);

/**
 * The file that `yinzi reranker fetch` writes by default, or YINZI_NOT_FOUND if there is none.
 *
 * Free the result with yinzi_string_free(). Any thread.
 */
YinziStatus yinzi_reranker_find(char **out);

/**
 * Sets the reranker that reorders the whole conversions, or none if `reranker` is NULL. For a
 * session, set it on yinzi_session_composer(). The composer keeps it open. One thread at a time.
 */
YinziStatus yinzi_composer_set_reranker(YinziComposer *composer, YinziReranker *reranker);

/**
 * Frees a reranker's handle. It stays set wherever it is. Any thread.
 */
void yinzi_reranker_free(YinziReranker *reranker);

/**
 * Builds a model from `text_paths`, a NULL-terminated array of files or folders of text.
 *
 * `base` lends its words and readings; NULL means the built-in model. The model is written to
 * `out_path`, and temporary files with no name go beside it. A cancelled or failed run leaves no
 * file. `progress` may be NULL, and is passed `data`. Binary files in a folder are skipped with a
 * note. It blocks, and uses all cores. Any thread.
 */
YinziStatus yinzi_train(const YinziModel *base,
                        const char *const *text_paths,
                        const char *out_path,
                        YinziProgress progress,
                        void *data);

/**
 * Like yinzi_train(). `options` is NULL, or settings such as
 * "encoding=gbk,memory_mib=2048,threads=4". Any thread.
 */
YinziStatus yinzi_train_with_options(const YinziModel *base,
                                     const char *const *text_paths,
                                     const char *options,
                                     const char *out_path,
                                     YinziProgress progress,
                                     void *data);

/**
 * Like yinzi_train(), from a TOML recipe whose paths are under `data_folder`, or under the recipe's
 * own folder if that is NULL. Any thread.
 */
YinziStatus yinzi_train_recipe(const YinziModel *base,
                               const char *recipe_path,
                               const char *data_folder,
                               const char *out_path,
                               YinziProgress progress,
                               void *data);

/**
 * Like yinzi_train(), but trains a character-level CRF, with no words and no n-grams.
 *
 * `templates_path` is a file in CRF++'s notation, or NULL for the default features. `options` is
 * NULL, or settings such as "epochs=4,l1=0.02,l2=0.3,min_count=1,encoding=gbk". Any thread.
 */
YinziStatus yinzi_train_crf(const YinziModel *base,
                            const char *const *text_paths,
                            const char *templates_path,
                            const char *options,
                            const char *out_path,
                            YinziProgress progress,
                            void *data);

/**
 * Like yinzi_train(), but writes `model` adapted to the text, new words included.
 * `options` is as for yinzi_train_crf(). Any thread.
 */
YinziStatus yinzi_adapt(const YinziModel *model,
                        const char *const *text_paths,
                        const char *options,
                        const char *out_path,
                        YinziProgress progress,
                        void *data);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* YINZI_H */
