// One input field: gives its events to a session, and draws the view.
#pragma once

#include <fcitx/inputcontext.h>
#include <fcitx/inputcontextproperty.h>

#include <functional>
#include <yinzi.hpp>

namespace yinzi_fcitx {

class Field final : public fcitx::InputContextProperty {
 public:
  // Makes a session under the present settings, or none if there is no model.
  using NewSession = std::function<std::optional<yinzi::Session>()>;
  using Action = std::function<void(yinzi::Session &)>;

  Field(fcitx::InputContext &context, NewSession new_session)
      : context_(context), new_session_(std::move(new_session)) {}

  // Whether the key was taken. If not, the application gets it.
  bool press(const fcitx::Key &key, bool is_release);
  // Runs `action` on the session, and shows the result.
  void update(const Action &action);
  // Makes the session, so that the status area can show its switches.
  void start();
  void reset();
  void leave(bool is_focus_lost);
  // Replaces the session, if there is one, by one under the new settings.
  void restart();
  void note_text_changed() { has_new_text_ = true; }
  const yinzi::View &view() const { return view_; }

 private:
  bool prepare();
  void show(bool may_have_moved);
  void draw();
  fcitx::Text preedit() const;
  fcitx::Text syllables() const;

  fcitx::InputContext &context_;
  NewSession new_session_;
  std::optional<yinzi::Session> session_;
  yinzi::View view_;
  // Applications report their text late. Until they do, the session knows better what is in it.
  bool has_new_text_ = true;
};

}  // namespace yinzi_fcitx
