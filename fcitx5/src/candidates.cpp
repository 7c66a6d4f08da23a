#include "candidates.h"

#include "one_line.h"

namespace yinzi_fcitx {
namespace {

// fcitx5 5.0 has no place for a comment but the text.
fcitx::Text with_comment(const yinzi::Choice &choice) {
  fcitx::Text text(one_line(choice.text));
  if (!choice.comment.empty())
    text.append(" (" + one_line(choice.comment) + ")", fcitx::TextFormatFlag::DontCommit);
  return text;
}

class Word final : public fcitx::CandidateWord {
 public:
  Word(size_t place, const yinzi::Choice &choice, Run run)
      : CandidateWord(with_comment(choice)), place_(place), run_(std::move(run)) {}

  void select(fcitx::InputContext *) const override {
    // A copy, since the call destroys this word.
    Run run = run_;
    run([place = place_](yinzi::Session &session) { session.select(place); });
  }

 private:
  size_t place_;
  Run run_;
};

}  // namespace

Candidates::Candidates(const yinzi::View &view, Run run)
    : run_(std::move(run)),
      highlight_(static_cast<int>(view.highlight)),
      page_(static_cast<int>(view.page)),
      has_next_(view.has_next_page) {
  setPageable(this);
  setCursorMovable(this);
  for (const yinzi::Choice &choice : view.candidates) {
    labels_.emplace_back(choice.label.empty() ? "" : choice.label + ". ");
    words_.push_back(std::make_unique<Word>(words_.size(), choice, run_));
  }
}

void Candidates::move(bool (yinzi::Session::*step)(bool), bool forward) const {
  // A copy, since the call destroys this list.
  Run run = run_;
  run([=](yinzi::Session &session) { (session.*step)(forward); });
}

}  // namespace yinzi_fcitx
