// A view's page as fcitx5's candidate list. What the user does with it goes back to the session.
#pragma once

#include <fcitx/candidatelist.h>

#include <functional>
#include <yinzi.hpp>

namespace yinzi_fcitx {

// Runs an action on the session, which then replaces the list.
using Run = std::function<void(const std::function<void(yinzi::Session &)> &)>;

class Candidates final : public fcitx::CandidateList,
                         public fcitx::PageableCandidateList,
                         public fcitx::CursorMovableCandidateList {
 public:
  Candidates(const yinzi::View &view, Run run);

  const fcitx::Text &label(int index) const override { return labels_.at(index); }
  const fcitx::CandidateWord &candidate(int index) const override { return *words_.at(index); }
  int size() const override { return static_cast<int>(words_.size()); }
  int cursorIndex() const override { return highlight_; }
  fcitx::CandidateLayoutHint layoutHint() const override {
    return fcitx::CandidateLayoutHint::NotSet;
  }

  int currentPage() const override { return page_; }
  bool hasPrev() const override { return page_ > 0; }
  bool hasNext() const override { return has_next_; }
  bool usedNextBefore() const override { return page_ > 0; }
  void prev() override { move(&yinzi::Session::turn_page, false); }
  void next() override { move(&yinzi::Session::turn_page, true); }
  void prevCandidate() override { move(&yinzi::Session::move_highlight, false); }
  void nextCandidate() override { move(&yinzi::Session::move_highlight, true); }

 private:
  void move(bool (yinzi::Session::*step)(bool), bool forward) const;

  Run run_;
  std::vector<fcitx::Text> labels_;
  std::vector<std::unique_ptr<fcitx::CandidateWord>> words_;
  int highlight_;
  int page_;
  bool has_next_;
};

}  // namespace yinzi_fcitx
