// Yinzi for C++17: header-only, over yinzi.h, whose comments are the reference.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Failures throw yinzi::Error. Objects move but don't copy, and may be destroyed in any order.
// Strings are UTF-8, and come back as copies. get() gives the C handle, for the calls not here.
#ifndef YINZI_HPP
#define YINZI_HPP

#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "yinzi.h"

namespace yinzi {

class Error : public std::runtime_error {
 public:
  Error(YinziStatus status, const char *message) : std::runtime_error(message), status_(status) {}
  YinziStatus status() const noexcept { return status_; }

 private:
  YinziStatus status_;
};

/// Throws unless a C call succeeded.
inline void check(YinziStatus status) {
  if (status != YINZI_OK) throw Error(status, yinzi_last_error());
}

/// A string argument: a C string, a std::string, or nullptr where the C call takes NULL.
class Text {
 public:
  Text(const char *text) noexcept : text_(text) {}
  Text(const std::string &text) : text_(text.c_str()) {
    if (text.find('\0') != std::string::npos)
      throw Error(YINZI_INVALID_ARGUMENT, "a string holds a NUL");
  }
  operator const char *() const noexcept { return text_; }

 private:
  const char *text_;
};

namespace detail {

/// Calls a function whose last parameter is its result.
template <class Result, class Function, class... Arguments>
Result call(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

template <class T, void (*release)(T *)>
class Handle {
 public:
  /// Takes over a C handle.
  explicit Handle(T *pointer) noexcept : pointer_(pointer, Release{true}) {}
  T *get() const noexcept { return pointer_.get(); }

 protected:
  /// Marks a handle that another one owns.
  struct Borrowed {
    T *pointer;
  };
  explicit Handle(Borrowed borrowed) noexcept : pointer_(borrowed.pointer, Release{false}) {}

  template <class Result, class Function, class... Arguments>
  Result ask(Function function, Arguments... arguments) const {
    return call<Result>(function, get(), arguments...);
  }

 private:
  struct Release {
    bool is_owner;
    void operator()(T *pointer) const noexcept {
      if (is_owner) release(pointer);
    }
  };
  std::unique_ptr<T, Release> pointer_;
};

inline std::string take(char *given) { return Handle<char, yinzi_string_free>(given).get(); }

}  // namespace detail

/// An entry of a YinziWords list.
struct Word {
  std::string text;
  std::string pinyin;
  double log10;
  YinziWordKind kind;
};

namespace detail {

inline std::vector<Word> take(YinziWords *given) {
  Handle<YinziWords, yinzi_words_free> list(given);
  std::vector<Word> words;
  for (size_t i = 0, count = call<size_t>(yinzi_words_count, given); i < count; i++) {
    auto word = call<YinziWord>(yinzi_words_get, given, i);
    words.push_back({word.text, word.pinyin, word.log10, word.kind});
  }
  return words;
}

}  // namespace detail

class Model : public detail::Handle<YinziModel, yinzi_model_free> {
 public:
  /// The built-in model.
  Model() : Model(Text(nullptr)) {}
  explicit Model(Text path) : Handle(detail::call<YinziModel *>(yinzi_model_open, path)) {}

  /// Maps the file; see yinzi_model_open_mapped() for what must then not happen to it.
  static Model mapped(Text path) {
    return Model(Opened{detail::call<YinziModel *>(yinzi_model_open_mapped, path)});
  }
  /// Copies the bytes of a model file.
  static Model from_bytes(const void *bytes, size_t length) {
    return Model(Opened{detail::call<YinziModel *>(yinzi_model_open_bytes, bytes, length)});
  }

  std::string convert(Text pinyin) const {
    return detail::take(ask<char *>(yinzi_convert, pinyin));
  }
  /// The pinyin of a text, with readings and tones chosen by word.
  std::string pinyin(Text text, YinziToneStyle tones = YINZI_TONES_MARKS) const {
    return detail::take(ask<char *>(yinzi_pinyin, text, tones));
  }

 private:
  // A bare pointer would make Model(nullptr) ambiguous.
  struct Opened {
    YinziModel *model;
  };
  explicit Model(Opened opened) noexcept : Handle(opened.model) {}
};

class Scorer : public detail::Handle<YinziScorer, yinzi_scorer_free> {
 public:
  using Handle::Handle;
  explicit Scorer(const Model &model) : Scorer(make(yinzi_scorer_from_model, model.get())) {}
  static Scorer from_text(Text corpus, uint32_t order = 0, Text smoothing = nullptr) {
    return Scorer(make(yinzi_scorer_from_text, corpus, order, smoothing));
  }
  static Scorer from_file(Text path, uint32_t order = 0, Text smoothing = nullptr) {
    return Scorer(make(yinzi_scorer_from_file, path, order, smoothing));
  }
  static Scorer load(Text path) { return Scorer(make(yinzi_scorer_load, path)); }

  void save(Text path) const { check(yinzi_scorer_save(get(), path)); }
  uint32_t order() const { return ask<uint32_t>(yinzi_scorer_order); }
  double probability(Text text) const { return ask<double>(yinzi_scorer_probability, text); }
  double log10(Text text) const { return ask<double>(yinzi_scorer_log10, text); }
  YinziScore score(Text text, YinziTextForm form = YINZI_TEXT_RAW) const {
    return ask<YinziScore>(yinzi_scorer_score, text, form);
  }
  std::vector<Word> words(Text text, YinziTextForm form = YINZI_TEXT_RAW) const {
    return detail::take(ask<YinziWords *>(yinzi_scorer_words, text, form));
  }

 private:
  template <class... Arguments>
  static YinziScorer *make(Arguments... arguments) {
    return detail::call<YinziScorer *>(arguments...);
  }
};

/// What became of a word list's rows.
struct ImportReport {
  struct Skipped {
    size_t line;
    std::string reason;
  };
  std::string format;
  size_t taken;
  bool simplified;
  std::vector<Skipped> skipped;
};

/// A copy of a YinziPhrase.
struct Phrase {
  std::string code;
  std::string text;
  uint32_t place;
  YinziPhraseKind kind;
};

class User : public detail::Handle<YinziUser, yinzi_user_free> {
 public:
  /// A store that learns but writes nothing.
  User() : Handle(detail::call<YinziUser *>(yinzi_user_in_memory)) {}
  explicit User(Text path) : Handle(detail::call<YinziUser *>(yinzi_user_open, path)) {}

  void add(Text word, Text pinyin = nullptr, const Model *model = nullptr) const {
    check(yinzi_user_add(get(), model ? model->get() : nullptr, word, pinyin));
  }
  bool forget(Text word) const { return ask<bool>(yinzi_user_forget, word); }
  void hide(Text word) const { check(yinzi_user_hide(get(), word)); }
  bool unhide(Text word) const { return ask<bool>(yinzi_user_unhide, word); }
  void clear() const { check(yinzi_user_clear(get())); }
  void flush() const { check(yinzi_user_flush(get())); }
  std::vector<Word> words(YinziWordKind kind) const {
    return detail::take(ask<YinziWords *>(yinzi_user_words, kind));
  }

  void add_phrase(Text code, Text text, uint32_t place = 1,
                  YinziPhraseKind kind = YINZI_PHRASE_PLAIN) const {
    check(yinzi_user_add_phrase(get(), code, text, place, kind));
  }
  /// With no `text`, all the phrases of `code`.
  bool remove_phrase(Text code, Text text = nullptr) const {
    return ask<bool>(yinzi_user_remove_phrase, code, text);
  }
  bool unpin(Text code) const { return ask<bool>(yinzi_user_unpin, code); }
  std::vector<Phrase> phrases() const {
    detail::Handle<YinziPhrases, yinzi_phrases_free> list(ask<YinziPhrases *>(yinzi_user_phrases));
    std::vector<Phrase> phrases;
    size_t count = detail::call<size_t>(yinzi_phrases_count, list.get());
    for (size_t i = 0; i < count; i++) {
      auto phrase = detail::call<YinziPhrase>(yinzi_phrases_get, list.get(), i);
      phrases.push_back({phrase.code, phrase.text, phrase.place, phrase.kind});
    }
    return phrases;
  }

  /// The store's condition, and its trouble in words if `message` is given.
  YinziUserStatus status(std::string *message = nullptr) const {
    YinziUserStatus status;
    std::string text = detail::take(ask<char *>(yinzi_user_status, &status));
    if (message) *message = text;
    return status;
  }

  void export_file(Text path) const { check(yinzi_user_export(get(), path)); }
  ImportReport import_file(Text path, Text options = nullptr, const Model *model = nullptr) const {
    detail::Handle<YinziImportReport, yinzi_import_report_free> rows(
        ask<YinziImportReport *>(yinzi_user_import, model ? model->get() : nullptr, path, options));
    auto summary = detail::call<YinziImportSummary>(yinzi_import_report_summary, rows.get());
    ImportReport report{summary.format, summary.taken, summary.simplified, {}};
    for (size_t i = 0; i < summary.skipped; i++) {
      auto row = detail::call<YinziSkippedRow>(yinzi_import_report_skipped, rows.get(), i);
      report.skipped.push_back({row.line, row.reason});
    }
    return report;
  }
};

class Dictionary : public detail::Handle<YinziDictionary, yinzi_dictionary_free> {
 public:
  explicit Dictionary(Text path, Text options = nullptr, const Model *model = nullptr)
      : Handle(detail::call<YinziDictionary *>(yinzi_dictionary_open,
                                               model ? model->get() : nullptr, path, options,
                                               nullptr)) {}
  void save(Text path) const { check(yinzi_dictionary_save(get(), path)); }
};

/// A second pass, from `yinzi reranker fetch`. Any number of composers and threads may share it.
class Reranker : public detail::Handle<YinziReranker, yinzi_reranker_free> {
 public:
  explicit Reranker(Text path) : Handle(detail::call<YinziReranker *>(yinzi_reranker_open, path)) {}

  /// The file that was fetched into the user's data folder, or "" if there is none.
  static std::string find() {
    char *path;
    return yinzi_reranker_find(&path) == YINZI_OK ? detail::take(path) : "";
  }
};

/// A composer's candidates, predictions or syllables. Each is made when the range reaches it.
/// It must not outlive the composer, and its iterators end with the composer's next change.
class Texts {
 public:
  using Getter = YinziStatus (*)(YinziComposer *, size_t, const char **);

  class iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = std::string;
    using difference_type = std::ptrdiff_t;
    using pointer = const std::string *;
    using reference = const std::string &;

    iterator() = default;
    reference operator*() const { return *text_; }
    pointer operator->() const { return &*text_; }
    /// What to pass to Composer::select().
    size_t index() const noexcept { return index_; }
    iterator &operator++() { return *this = iterator(composer_, getter_, index_ + 1, end_); }
    iterator operator++(int) {
      iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const iterator &other) const noexcept {
      return text_ && other.text_ ? index_ == other.index_ : !text_ && !other.text_;
    }
    bool operator!=(const iterator &other) const noexcept { return !(*this == other); }

   private:
    friend class Texts;
    iterator(YinziComposer *composer, Getter getter, size_t index, size_t end)
        : composer_(composer), getter_(getter), index_(index), end_(end) {
      if (index >= end) return;
      if (auto text = detail::call<const char *>(getter, composer, index)) text_ = text;
    }

    YinziComposer *composer_ = nullptr;
    Getter getter_ = nullptr;
    size_t index_ = 0, end_ = 0;
    std::optional<std::string> text_;
  };

  Texts(YinziComposer *composer, Getter getter) noexcept : composer_(composer), getter_(getter) {}
  iterator begin() const { return {composer_, getter_, first_, end_}; }
  iterator end() const noexcept { return {}; }
  bool empty() const { return begin() == end(); }

  /// At most `count` of them, from the one at `first`.
  Texts slice(size_t first, size_t count) const noexcept {
    Texts part = *this;
    part.first_ = first < end_ - first_ ? first_ + first : end_;
    part.end_ = count < end_ - part.first_ ? part.first_ + count : end_;
    return part;
  }

 private:
  YinziComposer *composer_;
  Getter getter_;
  size_t first_ = 0, end_ = SIZE_MAX;
};

/// How a candidate reads the keys; see YinziCandidateInfo.
struct CandidateInfo {
  std::string pinyin;
  double score;
  size_t key_start;
  size_t key_end;
  bool is_correction;
};

/// A moment, and how many seconds the user's zone is ahead of UTC.
struct LocalTime {
  int64_t unix_seconds;
  int32_t utc_offset;
};

/// One thread uses it at a time. Reading converts lazily, so no method is const.
class Composer : public detail::Handle<YinziComposer, yinzi_composer_free> {
 public:
  explicit Composer(const Model &model)
      : Handle(detail::call<YinziComposer *>(yinzi_composer_new, model.get())) {}

  void set_option(Text name, Text value) { check(yinzi_composer_set_option(get(), name, value)); }
  std::string option(Text name) { return text(yinzi_composer_option, name); }
  void set_context(Text before) { check(yinzi_composer_set_context(get(), before)); }
  void append_context(Text more) { check(yinzi_composer_append_context(get(), more)); }
  std::string context() { return text(yinzi_composer_context); }
  void clear() { check(yinzi_composer_clear(get())); }
  void reset() { check(yinzi_composer_reset(get())); }
  std::string convert(Text pinyin) {
    return detail::take(ask<char *>(yinzi_composer_convert, pinyin));
  }

  void type(Text keys) { check(yinzi_composer_type(get(), keys)); }
  bool takes_key(char32_t key) { return ask<bool>(yinzi_composer_takes_key, key); }
  std::optional<std::string> punctuate(char32_t key) {
    auto mark = ask<const char *>(yinzi_composer_punctuate, key);
    return mark ? std::optional<std::string>(mark) : std::nullopt;
  }
  std::string keys() { return text(yinzi_composer_keys); }
  bool backspace() { return ask<bool>(yinzi_composer_backspace); }
  bool delete_key() { return ask<bool>(yinzi_composer_delete); }
  size_t cursor() { return ask<size_t>(yinzi_composer_cursor); }
  void set_cursor(size_t position) { check(yinzi_composer_set_cursor(get(), position)); }
  bool move_by_keys(int32_t count) { return ask<bool>(yinzi_composer_move_by_keys, count); }
  bool move_by_syllables(int32_t count) {
    return ask<bool>(yinzi_composer_move_by_syllables, count);
  }

  std::string preedit() { return text(yinzi_composer_preedit); }
  size_t preedit_cursor() { return ask<size_t>(yinzi_composer_preedit_cursor); }
  std::vector<YinziSegment> segments() {
    std::vector<YinziSegment> segments;
    for (size_t i = 0, count = ask<size_t>(yinzi_composer_segment_count); i < count; i++)
      segments.push_back(ask<YinziSegment>(yinzi_composer_segment, i));
    return segments;
  }

  Texts candidates() { return {get(), yinzi_composer_candidate}; }
  Texts predictions() { return {get(), yinzi_composer_prediction}; }
  CandidateInfo info(size_t index) {
    auto info = ask<YinziCandidateInfo>(yinzi_composer_candidate_info, index);
    return {info.pinyin, info.score, info.key_start, info.key_end, info.is_correction};
  }
  double probability(size_t index) {
    return ask<double>(yinzi_composer_candidate_probability, index);
  }
  double character_probability(size_t index, size_t position) {
    return ask<double>(yinzi_composer_character_probability, index, position);
  }

  /// What the keypad's next digits can mean.
  Texts syllables() { return {get(), yinzi_composer_syllable}; }
  void select_syllable(size_t index) { check(yinzi_composer_select_syllable(get(), index)); }
  bool unselect_syllable() { return ask<bool>(yinzi_composer_unselect_syllable); }

  void select(size_t index) { check(yinzi_composer_select(get(), index)); }
  void select_character(size_t index, size_t position) {
    check(yinzi_composer_select_character(get(), index, position));
  }
  bool unselect() { return ask<bool>(yinzi_composer_unselect); }
  bool is_all_selected() { return ask<bool>(yinzi_composer_is_all_selected); }
  std::string commit() { return text(yinzi_composer_commit); }
  std::string commit_raw() { return text(yinzi_composer_commit_raw); }

  /// nullptr for none.
  void set_user(const User *user) {
    check(yinzi_composer_set_user(get(), user ? user->get() : nullptr));
  }
  /// nullptr for none.
  void set_reranker(const Reranker *reranker) {
    check(yinzi_composer_set_reranker(get(), reranker ? reranker->get() : nullptr));
  }
  /// `clock()` gives a LocalTime, or std::nullopt to have no date offered, as an exception does.
  /// It is not copied, so it must last until it is replaced or the composer is destroyed.
  template <class Clock>
  void set_clock(Clock *clock) {
    YinziClock tell = [](void *data, int64_t *unix_seconds, int32_t *utc_offset) noexcept {
      try {
        std::optional<LocalTime> now = (*static_cast<Clock *>(data))();
        if (now) *unix_seconds = now->unix_seconds, *utc_offset = now->utc_offset;
        return now.has_value();
      } catch (...) {
        return false;
      }
    };
    void *data = const_cast<void *>(static_cast<const void *>(clock));
    check(yinzi_composer_set_clock(get(), clock ? tell : nullptr, data));
  }
  /// Goes back to the system's clock.
  void set_clock(std::nullptr_t) { check(yinzi_composer_set_clock(get(), nullptr, nullptr)); }
  void attach(const Dictionary &words) { check(yinzi_composer_attach(get(), words.get())); }
  bool detach(const Dictionary &words) { return ask<bool>(yinzi_composer_detach, words.get()); }
  bool undo_lesson() { return ask<bool>(yinzi_composer_undo_lesson); }
  bool forget_candidate(size_t index) { return ask<bool>(yinzi_composer_forget_candidate, index); }
  void hide_candidate(size_t index) { check(yinzi_composer_hide_candidate(get(), index)); }
  void pin_candidate(size_t index) { check(yinzi_composer_pin_candidate(get(), index)); }
  bool unpin_candidate(size_t index) { return ask<bool>(yinzi_composer_unpin_candidate, index); }
  bool is_pinned(size_t index) { return ask<bool>(yinzi_composer_is_pinned, index); }

 private:
  friend class Session;
  explicit Composer(Borrowed borrowed) noexcept : Handle(borrowed) {}

  template <class... Arguments>
  std::string text(Arguments... arguments) {
    return ask<const char *>(arguments...);
  }
};

/// A key event: an X11 keysym, and YINZI_MODIFIER_ bits.
struct Key {
  uint32_t keysym;
  uint32_t modifiers = 0;

  /// From a name such as "space" or "Control+period".
  static Key parse(Text name) {
    Key key{};
    check(yinzi_key_parse(name, &key.keysym, &key.modifiers));
    return key;
  }
};

/// A copy of a YinziChoice.
struct Choice {
  std::string label;
  std::string text;
  std::string comment;
  YinziCandidateKind kind;
};

/// A copy of a YinziView.
struct View {
  std::string commit;
  std::string preedit;
  size_t cursor = 0;
  size_t cursor_characters = 0;
  std::vector<YinziViewSegment> segments;
  std::vector<Choice> candidates;
  size_t highlight = 0;
  size_t page = 0;
  bool has_next_page = false;
  bool is_predicting = false;
  bool is_english = false;
  bool is_full_width = false;
  bool has_latin_punctuation = false;
  std::vector<std::string> syllables;
  std::string syllable_keys;
};

/// An input method for one text field. One thread uses it at a time.
class Session : public detail::Handle<YinziSession, yinzi_session_free> {
 public:
  explicit Session(const Model &model)
      : Handle(detail::call<YinziSession *>(yinzi_session_new, model.get())) {}

  /// For the user store, dictionaries and the reranker. It must not outlive the session.
  Composer composer() {
    return Composer(Composer::Borrowed{ask<YinziComposer *>(yinzi_session_composer)});
  }
  void set_option(Text name, Text value) { check(yinzi_session_set_option(get(), name, value)); }
  std::string option(Text name) { return ask<const char *>(yinzi_session_option, name); }
  void set_context(Text before) { check(yinzi_session_set_context(get(), before)); }
  void set_field(YinziField field) { check(yinzi_session_set_field(get(), field)); }

  /// Whether the key was handled. Either way, read the view next.
  bool press(uint32_t keysym, uint32_t modifiers = 0) {
    return ask<bool>(yinzi_session_press, keysym, modifiers);
  }
  bool press(Key key) { return press(key.keysym, key.modifiers); }
  void select(size_t place) { check(yinzi_session_select(get(), place)); }
  void select_syllable(size_t index) { check(yinzi_session_select_syllable(get(), index)); }
  bool unselect_syllable() { return ask<bool>(yinzi_session_unselect_syllable); }
  bool turn_page(bool forward) { return ask<bool>(yinzi_session_turn_page, forward); }
  bool move_highlight(bool forward) { return ask<bool>(yinzi_session_move_highlight, forward); }
  void click_preedit(size_t characters) { check(yinzi_session_click_preedit(get(), characters)); }
  void commit() { check(yinzi_session_commit(get())); }
  void focus_out() { check(yinzi_session_focus_out(get())); }
  void reset() { check(yinzi_session_reset(get())); }

  /// Text to commit is in one view only.
  View view() {
    const YinziView &lent = *ask<const YinziView *>(yinzi_session_view);
    std::vector<Choice> candidates;
    candidates.reserve(lent.candidate_count);
    for (size_t i = 0; i < lent.candidate_count; i++) {
      const YinziChoice &choice = lent.candidates[i];
      candidates.push_back({choice.label, choice.text, choice.comment, choice.kind});
    }
    return {lent.commit,
            lent.preedit,
            lent.cursor,
            lent.cursor_characters,
            {lent.segments, lent.segments + lent.segment_count},
            std::move(candidates),
            lent.highlight,
            lent.page,
            lent.has_next_page,
            lent.is_predicting,
            lent.is_english,
            lent.is_full_width,
            lent.has_latin_punctuation,
            {lent.syllables, lent.syllables + lent.syllable_count},
            lent.syllable_keys};
  }
};

}  // namespace yinzi

#endif  // YINZI_HPP
