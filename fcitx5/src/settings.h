// What the user can set, in fcitx5's configuration tool or in conf/yinzi.conf.
#pragma once

#include <fcitx-config/configuration.h>
#include <fcitx-config/enum.h>

namespace yinzi_fcitx {

// The names are the library's own option values.
FCITX_CONFIG_ENUM(Layout, full, xiaohe, ziranma, microsoft, abc, ziguang, jiajia, sogou, t9, zhuyin)
FCITX_CONFIG_ENUM(Script, simplified, traditional, taiwan, hongkong)

class Keys final : public fcitx::KeyListOption {
 public:
  Keys(fcitx::Configuration *parent, const char *path, const char *description, const char *keys)
      : fcitx::KeyListOption(parent, path, description, fcitx::Key::keyListFromString(keys),
                             fcitx::KeyListConstrain(
                                 {fcitx::KeyConstrainFlag::AllowModifierLess,
                                  fcitx::KeyConstrainFlag::AllowModifierOnly})) {}

  // As the library's options take them.
  std::string names() const { return fcitx::Key::keyListToString(value()); }
};

FCITX_CONFIGURATION(
    Settings,
    fcitx::Option<Layout> layout{this, "Layout", "Keyboard", Layout::full};
    fcitx::Option<std::string> fuzzy{this, "Fuzzy", "Fuzzy pairs, such as z-zh,l-n,in-ing", ""};
    fcitx::Option<Script> script{this, "Script", "Characters", Script::simplified};
    fcitx::Option<bool> typos{this, "Typos", "Correct typing mistakes", true};
    fcitx::Option<bool> english{this, "English", "Offer English words", true};
    fcitx::Option<bool> emoji{this, "Emoji", "Offer emoji and symbols", true};
    fcitx::Option<bool> dates{this, "Dates", "Dates and times for rq, sj and xq", true};
    fcitx::Option<bool> numbers{this, "Numbers", "Chinese numerals after v", true};
    fcitx::Option<bool> components{this, "Components", "Find characters by components", true};
    fcitx::Option<bool> phrases{this, "Phrases", "Offer custom phrases", true};
    fcitx::Option<bool> latin_spaces{this, "LatinSpaces", "Spaces around Latin words", false};
    fcitx::Option<bool> punctuation{this, "Punctuation", "Chinese punctuation", true};
    fcitx::Option<bool> full_width{this, "FullWidth", "Full-width letters and digits", false};
    fcitx::Option<bool> prediction{this, "Prediction", "Offer the next word", false};
    fcitx::Option<bool> learning{this, "Learning", "Learn, and use what was learned", true};
    fcitx::Option<int, fcitx::IntConstrain> page_size{this, "PageSize", "Candidates on a page", 5,
                                                      fcitx::IntConstrain(3, 10)};
    fcitx::Option<std::string> selection_keys{this, "SelectionKeys", "Keys that pick a candidate",
                                              "1234567890"};
    fcitx::Option<std::string> t9_selection_keys{this, "T9SelectionKeys",
                                                 "Keys that pick a candidate under t9", "asdfghjkl"};
    fcitx::Option<std::string> syllable_keys{this, "SyllableKeys", "Keys that fix a syllable under t9",
                                             "qwertyuiopzxcvbnm"};
    Keys previous_page{this, "PreviousPageKeys", "Previous page", "minus Page_Up"};
    Keys next_page{this, "NextPageKeys", "Next page", "equal Page_Down"};
    Keys previous_candidate{this, "PreviousCandidateKeys", "Previous candidate", "Up Shift+Tab"};
    Keys next_candidate{this, "NextCandidateKeys", "Next candidate", "Down"};
    Keys first_character{this, "FirstCharacterKeys", "A word's first character", "bracketleft"};
    Keys last_character{this, "LastCharacterKeys", "A word's last character", "bracketright"};
    Keys forget{this, "ForgetKeys", "Forget the candidate", "Control+Delete"};
    Keys pin{this, "PinKeys", "Pin the candidate, or unpin it", "Control+t"};
    Keys mode_keys{this, "ModeKeys", "Chinese or English", "Shift_L Shift_R"};
    Keys punctuation_keys{this, "PunctuationKeys", "Chinese or Latin marks", "Control+period"};
    Keys width_keys{this, "WidthKeys", "Half or full width", "Shift+space"};
    fcitx::Option<bool> reranker{this, "Reranker", "Use the reranker, once it is fetched", true};
    fcitx::Option<std::string> model{this, "Model", "Model file, or empty for the default", ""};)

}  // namespace yinzi_fcitx
