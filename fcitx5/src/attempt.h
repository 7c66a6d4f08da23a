#pragma once

#include <fcitx-utils/log.h>

#include <exception>

namespace yinzi_fcitx {

// Logs a failure, which would otherwise end fcitx5. The library's messages never hold typed text.
template <class Action>
void attempt(Action action) {
  try {
    action();
  } catch (const std::exception &error) {
    FCITX_WARN() << "Yinzi: " << error.what();
  }
}

}  // namespace yinzi_fcitx
