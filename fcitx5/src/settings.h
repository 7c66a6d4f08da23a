// What the user can set, in fcitx5's configuration tool or in conf/yinzi.conf.
#pragma once

#include <fcitx-config/configuration.h>
#include <fcitx-config/enum.h>

namespace yinzi_fcitx {

// The names are the library's own option values.
FCITX_CONFIG_ENUM(Layout, full, xiaohe, ziranma, microsoft, abc, ziguang, jiajia)
FCITX_CONFIG_ENUM(Script, simplified, traditional)

FCITX_CONFIGURATION(
    Settings,
    fcitx::Option<Layout> layout{this, "Layout", "Full or double pinyin", Layout::full};
    fcitx::Option<std::string> fuzzy{this, "Fuzzy", "Fuzzy pairs, such as z-zh,l-n,in-ing", ""};
    fcitx::Option<Script> script{this, "Script", "Characters", Script::simplified};
    fcitx::Option<bool> typos{this, "Typos", "Correct typing mistakes", true};
    fcitx::Option<bool> punctuation{this, "Punctuation", "Chinese punctuation", true};
    fcitx::Option<bool> prediction{this, "Prediction", "Offer the next word", false};
    fcitx::Option<bool> learning{this, "Learning", "Learn, and use what was learned", true};
    fcitx::Option<int, fcitx::IntConstrain> page_size{this, "PageSize", "Candidates on a page", 5,
                                                      fcitx::IntConstrain(3, 10)};
    fcitx::Option<std::string> model{this, "Model", "Model file, or empty for the default", ""};)

}  // namespace yinzi_fcitx
