// Fits any text into a row of candidates.
#pragma once

#include <fcitx-utils/stringutils.h>
#include <fcitx-utils/utf8.h>

#include <algorithm>

namespace yinzi_fcitx {

// A longer candidate, which only a custom phrase or a long input is, loses its middle.
constexpr size_t kMaxCharacters = 36;

inline std::string one_line(std::string text) {
  auto is_control = [](unsigned char byte) { return byte < ' '; };
  text.erase(std::remove(text.begin(), text.end(), '\r'), text.end());
  if (size_t length = fcitx::utf8::length(text); length > kMaxCharacters) {
    size_t start = fcitx::utf8::ncharByteLength(text.begin(), kMaxCharacters / 2);
    size_t end = fcitx::utf8::ncharByteLength(text.begin(), length + 1 - kMaxCharacters / 2);
    text.replace(start, end - start, "…");
  }
  text = fcitx::stringutils::replaceAll(std::move(text), "\n", "↵");
  std::replace_if(text.begin(), text.end(), is_control, ' ');
  return text;
}

}  // namespace yinzi_fcitx
