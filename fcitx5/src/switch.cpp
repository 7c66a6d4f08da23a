#include "switch.h"

namespace yinzi_fcitx {

// The icons are those that icon themes have for fcitx5's own switches.
const Switch::Description Switch::kMode{"mode",
                                        &yinzi::View::is_english,
                                        {"chinese", "中文", ""},
                                        {"english", "英文", ""}};
const Switch::Description Switch::kPunctuation{"punctuation",
                                               &yinzi::View::has_latin_punctuation,
                                               {"chinese", "中文标点", "fcitx-punc-active"},
                                               {"latin", "英文标点", "fcitx-punc-inactive"}};
const Switch::Description Switch::kWidth{"width",
                                         &yinzi::View::is_full_width,
                                         {"half", "半角", "fcitx-fullwidth-inactive"},
                                         {"full", "全角", "fcitx-fullwidth-active"}};

bool Switch::is_on(fcitx::InputContext *context) const {
  return context && context->propertyFor(&fields_)->view().*description_.is_on;
}

std::string Switch::shortText(fcitx::InputContext *context) const {
  return (is_on(context) ? description_.on : description_.off).text;
}

std::string Switch::icon(fcitx::InputContext *context) const {
  return (is_on(context) ? description_.on : description_.off).icon;
}

void Switch::activate(fcitx::InputContext *context) {
  if (!context) return;
  const char *value = (is_on(context) ? description_.off : description_.on).value;
  context->propertyFor(&fields_)->update(
      [&](yinzi::Session &session) { session.set_option(description_.option, value); });
}

}  // namespace yinzi_fcitx
