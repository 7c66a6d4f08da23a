#include "session.h"

#include <fcitx-utils/utf8.h>
#include <fcitx/inputpanel.h>

#include <utility>

#include "attempt.h"
#include "engine.h"

namespace yinzi_fcitx {
namespace {

using fcitx::Key;
using fcitx::KeyState;

// The printable ASCII character that a key types, or 0.
char character_of(const Key &key) {
  fcitx::KeyStates commands{KeyState::Ctrl, KeyState::Alt, KeyState::Super};
  uint32_t code = Key::keySymToUnicode(key.sym());
  return code >= ' ' && code <= '~' && !key.states().testAny(commands) ? static_cast<char>(code) : 0;
}

}  // namespace

bool Session::press(const Key &key) {
  bool is_taken = false;
  attempt([&] {
    if (!prepare()) return;
    bool follows_commit = std::exchange(follows_commit_, false);
    is_taken = is_composing();
    if (press_in_list(key)) is_taken = true;
    else if (is_taken) press_while_composing(key);
    else is_taken = press_while_idle(key, follows_commit);
  });
  return is_taken;
}

// Makes the composer if need be, and keeps it private for as long as the field is.
bool Session::prepare() {
  if (!composer_) {
    composer_ = engine_.new_composer();
    is_private_ = false;
  }
  if (!composer_) return false;
  bool is_private = field_.capabilityFlags().testAny(fcitx::CapabilityFlag::PasswordOrSensitive);
  if (is_private != is_private_) {
    composer_->set_option("private", is_private ? "on" : "off");
    is_private_ = is_private;
    draw();
  }
  return true;
}

bool Session::press_in_list(const Key &key) {
  auto list = shown();
  if (!list) return false;
  char character = character_of(key);
  int place = character == '0' ? 9 : character >= '1' && character <= '9' ? character - '1' : -1;
  if (character == ' ') place = list->cursorIndex();
  if (place >= 0) {
    if (place >= list->size()) return is_composing();
    list->candidate(place).select(&field_);
    return true;
  }
  if (character && !is_composing()) return false;
  if (key.check(FcitxKey_Page_Down) || character == '=') list->next();
  else if (key.check(FcitxKey_Page_Up) || character == '-') list->prev();
  else if (key.check(FcitxKey_Down)) list->nextCandidate();
  else if (key.check(FcitxKey_Up)) list->prevCandidate();
  else return false;
  field_.updateUserInterface(fcitx::UserInterfaceComponent::InputPanel);
  return true;
}

bool Session::press_while_idle(const Key &key, bool follows_commit) {
  bool was_predicting = shown() != nullptr;
  if (was_predicting) draw();
  if (was_predicting && key.check(FcitxKey_Escape)) return true;
  char character = character_of(key);
  if (!character) {
    // Deleting what was just committed says that it was a mistake.
    if (follows_commit && key.check(FcitxKey_BackSpace)) composer_->undo_lesson();
    // The application may now move its cursor or change its text.
    composer_->set_context("");
    return false;
  }
  if (!composer_->takes_key(character)) return punctuate(character);
  read_surrounding_text();
  type(character);
  return true;
}

void Session::press_while_composing(const Key &key) {
  char character = character_of(key);
  size_t highlighted = shown() ? shown()->highlighted() : 0;
  if (character && (composer_->takes_key(character) || (character >= 'A' && character <= 'Z'))) {
    type(character);
  } else if (character) {
    if (highlighted > 0) composer_->select(highlighted);
    field_.commitString(composer_->commit());
    draw();
    // Passing the key on could let it overtake the commit.
    if (!punctuate(character)) field_.commitString(std::string(1, character));
  } else if (key.check(FcitxKey_Return) || key.check(FcitxKey_KP_Enter)) {
    commit_as_typed();
  } else if (key.check(FcitxKey_Delete, KeyState::Ctrl)) {
    attempt([&] { composer_->forget_candidate(highlighted); });
    draw();
  } else if (edit(key)) {
    // Deleting the last unselected key would leave nothing to choose from.
    if (composer_->is_all_selected()) composer_->unselect();
    draw();
  }
}

bool Session::edit(const Key &key) {
  if (key.check(FcitxKey_Escape)) return composer_->clear(), true;
  if (key.check(FcitxKey_BackSpace)) {
    bool is_at_end = composer_->cursor() == composer_->keys().size();
    return (is_at_end && composer_->unselect()) || composer_->backspace();
  }
  if (key.check(FcitxKey_Delete)) return composer_->delete_key();
  if (key.check(FcitxKey_Left)) return composer_->move_by_keys(-1);
  if (key.check(FcitxKey_Right)) return composer_->move_by_keys(1);
  if (key.check(FcitxKey_Left, KeyState::Ctrl)) return composer_->move_by_syllables(-1);
  if (key.check(FcitxKey_Right, KeyState::Ctrl)) return composer_->move_by_syllables(1);
  if (key.check(FcitxKey_Home)) return composer_->move_by_keys(-YINZI_MAX_KEYS);
  if (key.check(FcitxKey_End)) return composer_->move_by_keys(YINZI_MAX_KEYS);
  return false;
}

void Session::type(char key) {
  if (composer_->keys().size() < YINZI_MAX_KEYS) composer_->type(std::string(1, key));
  draw();
}

// Commits the key's Chinese mark, if it has one.
bool Session::punctuate(char key) {
  if (!*engine_.settings().punctuation) {
    composer_->append_context(std::string(1, key));
    return false;
  }
  auto mark = composer_->punctuate(key);
  if (mark) field_.commitString(*mark);
  return mark.has_value();
}

void Session::read_surrounding_text() {
  const fcitx::SurroundingText &around = field_.surroundingText();
  if (is_private_ || !around.isValid() ||
      !field_.capabilityFlags().test(fcitx::CapabilityFlag::SurroundingText))
    return;
  const std::string &text = around.text();
  size_t before = std::min(around.cursor(), around.anchor());
  attempt([&] {
    composer_->set_context(text.substr(0, fcitx::utf8::ncharByteLength(text.begin(), before)));
  });
}

void Session::choose(size_t index, const std::string &text) {
  attempt([&] {
    // A click may come after the field's privacy has changed, which can drop the list.
    bool was_private = is_private_;
    if (!prepare() || is_private_ != was_private) return;
    if (is_composing()) {
      composer_->select(index);
      follows_commit_ = composer_->is_all_selected();
      if (follows_commit_) field_.commitString(composer_->commit());
    } else {
      composer_->append_context(text);
      field_.commitString(text);
    }
    draw(*engine_.settings().prediction && !is_private_);
  });
}

void Session::commit_as_typed() {
  attempt([&] {
    if (!is_composing()) return;
    field_.commitString(composer_->commit_raw());
    draw();
  });
}

void Session::reset() {
  follows_commit_ = false;
  attempt([&] {
    if (!composer_) return;
    composer_->reset();
    draw();
  });
}

void Session::restart() {
  commit_as_typed();
  // The panel may be another input method's by now.
  if (is_drawn_) reset();
  composer_.reset();
}

void Session::draw(bool predicts) {
  fcitx::InputPanel &panel = field_.inputPanel();
  panel.reset();
  bool composes = is_composing();
  is_drawn_ = composes || predicts;
  if (composes) {
    fcitx::Text preedit(composer_->preedit(), fcitx::TextFormatFlag::Underline);
    preedit.setCursor(static_cast<int>(composer_->preedit_cursor()));
    if (field_.capabilityFlags().test(fcitx::CapabilityFlag::Preedit)) panel.setClientPreedit(preedit);
    else panel.setPreedit(preedit);
  }
  if (is_drawn_) {
    auto list = std::make_unique<Candidates>(
        composes ? composer_->candidates() : composer_->predictions(), *engine_.settings().page_size,
        [this](size_t index, const std::string &text) { choose(index, text); });
    if (!list->empty()) panel.setCandidateList(std::move(list));
  }
  field_.updatePreedit();
  field_.updateUserInterface(fcitx::UserInterfaceComponent::InputPanel);
}

std::shared_ptr<Candidates> Session::shown() const {
  return std::dynamic_pointer_cast<Candidates>(field_.inputPanel().candidateList());
}

}  // namespace yinzi_fcitx
