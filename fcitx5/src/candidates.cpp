#include "candidates.h"

#include "attempt.h"

namespace yinzi_fcitx {
namespace {

class Word final : public fcitx::CandidateWord {
 public:
  Word(size_t index, const std::string &text, Candidates::Choose choose)
      : CandidateWord(fcitx::Text(text)), index_(index), choose_(std::move(choose)) {}

  void select(fcitx::InputContext *) const override {
    // Choosing replaces the list, and this word with it.
    Candidates::Choose choose = choose_;
    choose(index_, text().toString());
  }

 private:
  size_t index_;
  Candidates::Choose choose_;
};

}  // namespace

Candidates::Candidates(yinzi::Texts texts, size_t page_size, Choose choose)
    : texts_(texts), page_size_(page_size), choose_(std::move(choose)) {
  setPageable(this);
  setCursorMovable(this);
  for (size_t i = 1; i <= page_size; i++) labels_.emplace_back(std::to_string(i % 10) + ". ");
  show_from(0);
}

void Candidates::show_from(size_t first) {
  first_ = first;
  cursor_ = 0;
  has_next_ = false;
  page_.clear();
  attempt([&] {
    for (const std::string &text : texts_.slice(first, page_size_))
      page_.push_back(std::make_unique<Word>(first + page_.size(), text, choose_));
    has_next_ = !texts_.slice(first + page_size_, 1).empty();
  });
}

void Candidates::prev() {
  if (hasPrev()) show_from(first_ - page_size_);
}

void Candidates::next() {
  if (!hasNext()) return;
  used_next_ = true;
  show_from(first_ + page_size_);
}

void Candidates::prevCandidate() {
  if (cursor_ > 0) {
    cursor_--;
  } else if (hasPrev()) {
    prev();
    cursor_ = size() - 1;
  }
}

void Candidates::nextCandidate() {
  if (cursor_ + 1 < size()) cursor_++;
  else next();
}

}  // namespace yinzi_fcitx
