// libime, with the defaults of fcitx5-pinyin 5.0.16, less the front end's emoji and chaizi lists.
#include <libime/core/userlanguagemodel.h>
#include <libime/pinyin/pinyincontext.h>
#include <libime/pinyin/pinyindictionary.h>
#include <libime/pinyin/pinyinime.h>

#include <memory>

#include "driver.h"

using namespace libime;

class Libime {
 public:
  explicit Libime(const driver::Options &)
      : ime_(dictionary(), std::make_unique<UserLanguageModel>(LIB_DIR "/libime/zh_CN.lm")),
        context_(&ime_) {
    ime_.setNBest(2);
    ime_.setScoreFilter(1);
    ime_.setPartialLongWordLimit(4);
    ime_.setFuzzyFlags({PinyinFuzzyFlag::VE_UE, PinyinFuzzyFlag::CommonTypo, PinyinFuzzyFlag::Inner,
                        PinyinFuzzyFlag::InnerShort, PinyinFuzzyFlag::PartialFinal});
    context_.setMaxSentenceLength(35);
  }

  void clear() { context_.clear(); }
  void type(const std::string &keys) { context_.type(keys); }
  std::string preedit() { return context_.preedit(); }
  driver::Page page() {
    driver::Page page;
    for (const auto &candidate : context_.candidates()) {
      if (page.size() == driver::kPageSize) break;
      page.push_back(candidate.toString());
    }
    return page;
  }

 private:
  static std::unique_ptr<PinyinDictionary> dictionary() {
    auto words = std::make_unique<PinyinDictionary>();
    words->load(PinyinDictionary::SystemDict, "/usr/share/libime/sc.dict", PinyinDictFormat::Binary);
    words->addEmptyDict();
    words->load(words->dictSize() - 1, "/usr/share/libime/extb.dict", PinyinDictFormat::Binary);
    return words;
  }

  PinyinIME ime_;
  PinyinContext context_;
};

int main(int argc, char **argv) { return driver::run<Libime>(argc, argv); }
