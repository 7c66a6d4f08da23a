// sunpinyin, with the defaults of ibus-sunpinyin. Its user data goes in the working folder.
#include <sunpinyin.h>

#include "driver.h"

class Sunpinyin : private CIMIWinHandler {
 public:
  explicit Sunpinyin(const driver::Options &) {
    ASimplifiedChinesePolicy::instance().setUserDataDir(".");
    factory().setPinyinScheme(CSunpinyinSessionFactory::QUANPIN);
    factory().setCandiWindowSize(driver::kPageSize);
    view_ = factory().createSession();
    if (!view_) throw std::runtime_error("cannot create a session");
    view_->getIC()->setCharsetLevel(1);  // GBK
    view_->getIC()->setHistoryPower(3);
    view_->getIC()->setMaxBest(1);
    view_->attachWinHandler(this);
  }
  ~Sunpinyin() override { factory().destroySession(view_); }

  void clear() { view_->updateWindows(view_->clearIC()); }
  void type(const std::string &keys) {
    for (char key : keys) view_->onKeyEvent(CKeyEvent(key, key, 0));
  }
  std::string preedit() { return preedit_; }
  driver::Page page() { return page_; }

 private:
  static CSunpinyinSessionFactory &factory() { return CSunpinyinSessionFactory::getFactory(); }

  static std::string utf8(const TWCHAR *text) {
    static const unsigned char kLead[] = {0x00, 0xC0, 0xE0, 0xF0};
    std::string bytes;
    for (; text && *text; text++) {
      int tail = (*text >= 0x80) + (*text >= 0x800) + (*text >= 0x10000);
      bytes += char(kLead[tail] | *text >> 6 * tail);
      while (tail--) bytes += char(0x80 | (*text >> 6 * tail & 0x3F));
    }
    return bytes;
  }

  // The view pushes its results through these.
  void commit(const TWCHAR *) override {}
  void updateStatus(int, int) override {}
  void updatePreedit(const IPreeditString *text) override { preedit_ = utf8(text->string()); }
  void updateCandidates(const ICandidateList *list) override {
    page_.clear();
    for (int i = 0; i < list->size() && page_.size() < driver::kPageSize; i++)
      page_.push_back(utf8(list->candiString(i)));
  }

  CIMIView *view_;
  std::string preedit_;
  driver::Page page_;
};

int main(int argc, char **argv) { return driver::run<Sunpinyin>(argc, argv); }
