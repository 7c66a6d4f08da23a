// A paged candidate list that asks the library only for the page on show.
#pragma once

#include <fcitx/candidatelist.h>

#include <functional>
#include <yinzi.hpp>

namespace yinzi_fcitx {

class Candidates final : public fcitx::CandidateList,
                         public fcitx::PageableCandidateList,
                         public fcitx::CursorMovableCandidateList {
 public:
  // Hears the index in the whole list, and the text, of the candidate that the user chose.
  using Choose = std::function<void(size_t, const std::string &)>;

  Candidates(yinzi::Texts texts, size_t page_size, Choose choose);

  // The highlighted candidate's index in the whole list.
  size_t highlighted() const { return first_ + cursor_; }

  const fcitx::Text &label(int index) const override { return labels_.at(index); }
  const fcitx::CandidateWord &candidate(int index) const override { return *page_.at(index); }
  int size() const override { return static_cast<int>(page_.size()); }
  int cursorIndex() const override { return cursor_; }
  fcitx::CandidateLayoutHint layoutHint() const override {
    return fcitx::CandidateLayoutHint::NotSet;
  }

  bool hasPrev() const override { return first_ > 0; }
  bool hasNext() const override { return has_next_; }
  bool usedNextBefore() const override { return used_next_; }
  void prev() override;
  void next() override;
  void prevCandidate() override;
  void nextCandidate() override;

 private:
  void show_from(size_t first);

  yinzi::Texts texts_;
  size_t page_size_;
  Choose choose_;
  std::vector<fcitx::Text> labels_;
  std::vector<std::unique_ptr<fcitx::CandidateWord>> page_;
  size_t first_ = 0;
  int cursor_ = 0;
  bool has_next_ = false;
  bool used_next_ = false;
};

}  // namespace yinzi_fcitx
