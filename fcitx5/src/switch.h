// One of the session's switches, in the status area.
#pragma once

#include <fcitx/action.h>
#include <fcitx/inputcontextproperty.h>

#include "field.h"

namespace yinzi_fcitx {

class Switch final : public fcitx::Action {
 public:
  struct Position {
    const char *value;
    const char *text;
    const char *icon;
  };
  struct Description {
    const char *option;
    bool yinzi::View::*is_on;
    Position off, on;
  };
  static const Description kMode, kPunctuation, kWidth;

  Switch(const Description &description, fcitx::FactoryFor<Field> &fields)
      : description_(description), fields_(fields) {}

  const char *option() const { return description_.option; }
  std::string shortText(fcitx::InputContext *context) const override;
  std::string icon(fcitx::InputContext *context) const override;
  void activate(fcitx::InputContext *context) override;

 private:
  bool is_on(fcitx::InputContext *context) const;

  const Description &description_;
  fcitx::FactoryFor<Field> &fields_;
};

}  // namespace yinzi_fcitx
