#include "field.h"

#include <fcitx-utils/utf8.h>
#include <fcitx/inputpanel.h>

#include <tuple>
#include <utility>

#include "attempt.h"
#include "candidates.h"

namespace yinzi_fcitx {
namespace {

using fcitx::CapabilityFlag;
using fcitx::TextFormatFlag;
using fcitx::UserInterfaceComponent;

auto switches_of(const yinzi::View &view) {
  return std::tie(view.is_english, view.is_full_width, view.has_latin_punctuation);
}

}  // namespace

bool Field::press(const fcitx::Key &key, bool is_release) {
  bool is_handled = false;
  attempt([&] {
    if (!prepare()) return;
    uint32_t modifiers = key.states();
    is_handled = session_->press(key.sym(), modifiers | (is_release ? YINZI_MODIFIER_RELEASE : 0));
    show(is_handled);
  });
  return is_handled;
}

void Field::update(const Action &action) {
  attempt([&] {
    if (!prepare()) return;
    attempt([&] { action(*session_); });
    show(true);
  });
}

void Field::start() {
  update([](yinzi::Session &) {});
  has_new_text_ = true;
}

void Field::reset() {
  if (session_) update(&yinzi::Session::reset);
  has_new_text_ = true;
}

void Field::leave(bool is_focus_lost) {
  // fcitx5 or the application commits a preedit that is in the text when the focus goes.
  bool is_committed = is_focus_lost && context_.capabilityFlags().test(CapabilityFlag::Preedit);
  if (session_ && !is_committed) update(&yinzi::Session::focus_out);
  reset();
}

void Field::restart() {
  if (!session_) return;
  leave(false);
  session_.reset();
  start();
}

// Makes the session if need be, and tells it about the field.
bool Field::prepare() {
  if (!session_) session_ = new_session_();
  if (!session_) return false;
  // fcitx5 keeps input methods out of password fields, unless the user wants Chinese there.
  bool is_private = context_.capabilityFlags().testAny(CapabilityFlag::PasswordOrSensitive);
  session_->set_field(is_private ? YINZI_FIELD_PRIVATE : YINZI_FIELD_NORMAL);

  const fcitx::SurroundingText &around = context_.surroundingText();
  bool has_text = context_.capabilityFlags().test(CapabilityFlag::SurroundingText);
  if (std::exchange(has_new_text_, false) && has_text && around.isValid() && !is_private) {
    const std::string &text = around.text();
    size_t before = std::min(around.cursor(), around.anchor());
    attempt([&] {
      session_->set_context(text.substr(0, fcitx::utf8::ncharByteLength(text.begin(), before)));
    });
  }
  return true;
}

void Field::show(bool may_have_moved) {
  yinzi::View before = std::exchange(view_, session_->view());
  if (!view_.commit.empty()) context_.commitString(view_.commit);
  // With no candidates before or after, the panel may be another input method's.
  bool was_open = !before.candidates.empty(), is_open = !view_.candidates.empty();
  if (was_open != is_open || (is_open && may_have_moved)) draw();
  if (switches_of(before) != switches_of(view_))
    context_.updateUserInterface(UserInterfaceComponent::StatusArea);
}

void Field::draw() {
  fcitx::InputPanel &panel = context_.inputPanel();
  panel.reset();
  if (context_.capabilityFlags().test(CapabilityFlag::Preedit)) panel.setClientPreedit(preedit());
  else panel.setPreedit(preedit());
  if (!view_.candidates.empty()) {
    panel.setAuxUp(syllables());
    auto run = [this](const Action &action) { update(action); };
    panel.setCandidateList(std::make_unique<Candidates>(view_, run));
  }
  context_.updatePreedit();
  context_.updateUserInterface(UserInterfaceComponent::InputPanel);
}

fcitx::Text Field::preedit() const {
  fcitx::Text text;
  size_t written = 0;
  auto append = [&](size_t end) {
    std::string part = view_.preedit.substr(written, end - written);
    fcitx::TextFormatFlags format = TextFormatFlag::Underline;
    // The spaces between syllables were never typed.
    if (part == " ") format |= TextFormatFlag::DontCommit;
    if (!part.empty()) text.append(part, format);
    written = end;
  };
  for (const YinziViewSegment &segment : view_.segments) {
    append(segment.start);
    append(segment.end);
  }
  append(view_.preedit.size());
  if (written > 0) text.setCursor(static_cast<int>(view_.cursor));
  return text;
}

// What the keypad's next digits can mean, each after the key that fixes it.
fcitx::Text Field::syllables() const {
  fcitx::Text text;
  size_t index = 0;
  for (uint32_t key : fcitx::utf8::MakeUTF8CharRange(view_.syllable_keys))
    text.append(fcitx::utf8::UCS4ToUTF8(key) + ". " + view_.syllables.at(index++) + "  ");
  return text;
}

}  // namespace yinzi_fcitx
