// Types into a real, headless fcitx5 that loads the add-on from the folder given as the argument.
// Settings and the user store go under the working folder.
#include <fcitx-config/rawconfig.h>
#include <fcitx-utils/eventdispatcher.h>
#include <fcitx-utils/log.h>
#include <fcitx-utils/testing.h>
#include <fcitx/addonmanager.h>
#include <fcitx/candidatelist.h>
#include <fcitx/inputcontextmanager.h>
#include <fcitx/inputmethodgroup.h>
#include <fcitx/inputmethodmanager.h>
#include <fcitx/inputpanel.h>
#include <fcitx/instance.h>
#include <testfrontend_public.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <utility>

#define SAME(actual, expected)                   \
  do {                                           \
    std::string found = (actual);                \
    FCITX_ASSERT(found == (expected)) << found;  \
  } while (false)

using namespace fcitx;

static Instance *instance;

static void set(const std::string &name, const std::string &value) {
  RawConfig config;
  config.setValueByPath(name, value);
  instance->addonManager().addon("yinzi", true)->setConfig(config);
}

// An application's text field.
class Field {
 public:
  explicit Field(CapabilityFlags capabilities = CapabilityFlag::NoFlag)
      : frontend_(instance->addonManager().addon("testfrontend")),
        id_(frontend_->call<ITestFrontend::createInputContext>("test")),
        context(*instance->inputContextManager().findByUUID(id_)) {
    watch(EventType::InputContextCommitString, EventWatcherPhase::PreInputMethod,
          [this](Event &event) { text_ += static_cast<CommitStringEvent &>(event).text(); });
    watch(EventType::InputContextKeyEvent, EventWatcherPhase::PostInputMethod, [this](Event &event) {
      Key key = static_cast<KeyEvent &>(event).key();
      text_ += key.isSimple() ? Key::keySymToUTF8(key.sym()) : "<" + key.toString() + ">";
    });
    context.setCapabilityFlags(capabilities);
    context.focusIn();
    press("Control+space");
  }
  ~Field() { frontend_->call<ITestFrontend::destroyInputContext>(id_); }

  Field &press(const char *name) { return send(Key(name)); }
  Field &type(const std::string &keys) {
    for (char key : keys) send(Key(static_cast<KeySym>(key)));
    return *this;
  }
  // Pages to `text` and presses its number.
  Field &choose(const std::string &text) {
    for (;; press("Page_Down")) {
      for (int i = 0; i < list().size(); i++)
        if (candidate(i) == text) return type(std::to_string(i + 1));
      FCITX_ASSERT(list().toPageable()->hasNext()) << text;
    }
  }

  // What the application has received since the last call: commits, and keys passed on.
  std::string text() { return std::exchange(text_, ""); }
  std::string preedit() {
    const Text &shown = context.inputPanel().preedit();
    return shown.toString().insert(std::max(shown.cursor(), 0), "|");
  }
  bool has_list() { return context.inputPanel().candidateList() != nullptr; }
  CandidateList &list() {
    FCITX_ASSERT(has_list());
    return *context.inputPanel().candidateList();
  }
  std::string candidate(int index) { return list().candidate(index).text().toString(); }
  std::string first_for(const std::string &keys) {
    context.reset();
    std::string first = type(keys).candidate(0);
    press("Escape");
    return first;
  }

 private:
  Field &send(Key key) {
    frontend_->call<ITestFrontend::keyEvent>(id_, key, false);
    return *this;
  }
  void watch(EventType type, EventWatcherPhase phase, EventHandler handler) {
    watchers_.push_back(instance->watchEvent(type, phase, std::move(handler)));
  }

  AddonInstance *frontend_;
  ICUUID id_;
  std::string text_;
  std::vector<std::unique_ptr<HandlerTableEntry<EventHandler>>> watchers_;

 public:
  InputContext &context;
};

static void preedit_and_commit() {
  Field field;
  SAME(field.type("nihaoshijie").preedit(), "ni hao shi jie|");
  SAME(field.type(" ").text(), "你好世界");
  FCITX_ASSERT(!field.has_list());
  SAME(field.type("github").press("Return").text(), "github");
  SAME(field.type("ni").press("Escape").press("Return").press("Control+c").text(),
       "<Return><Control+C>");
  SAME(field.type("nihao").press("Control+space").text(), "nihao");

  Field inline_field(CapabilityFlag::Preedit);
  SAME(inline_field.type("nihao").context.inputPanel().clientPreedit().toString(), "ni hao");
}

static void paging_and_selection() {
  Field field;
  std::string first = field.type("shi").candidate(0);
  FCITX_ASSERT(field.list().size() == 5 && field.type("=").candidate(0) != first);
  std::string seventh = field.candidate(1);
  SAME(field.type("-").candidate(0), first);
  for (int i = 0; i < 6; i++) field.press("Down");
  SAME(field.type(" ").text(), seventh);

  SAME(field.type("nihao").choose("泥").preedit(), "泥hao|");
  SAME(field.press("BackSpace").preedit(), "ni hao|");
  SAME(field.choose("泥").type("9").text(), "");
  std::string clicked = field.candidate(2);
  field.list().candidate(2).select(&field.context);
  SAME(field.text(), "泥" + clicked);
}

static void editing() {
  Field field;
  SAME(field.type("nihao").press("Left").preedit(), "ni ha|o");
  SAME(field.press("Home").press("Delete").press("Delete").type("hen").preedit(), "hen| hao");
  SAME(field.press("End").press("BackSpace").preedit(), "hen ha|");
  SAME(field.press("Control+Left").preedit(), "hen| ha");
  field.press("Escape").type(std::string(600, 'a')).press("Return");
  SAME(field.text(), std::string(512, 'a'));
}

static void punctuation() {
  Field field;
  SAME(field.type("nihao,\"shijie\"3.14!").text(), "你好，“世界”3.14！");
  set("Punctuation", "False");
  SAME(field.type("nihao,.").text(), "你好,.");
  set("Punctuation", "True");
}

static void surrounding_text() {
  Field field(CapabilityFlag::SurroundingText);
  field.context.surroundingText().setText("明天我要买两", 2, 2);
  SAME(field.first_for("jian"), "见");
  field.context.surroundingText().setCursor(6, 6);
  FCITX_ASSERT(field.first_for("jian") != "见");
}

static void prediction() {
  set("Prediction", "True");
  Field field;
  std::string next = field.type("women ").candidate(1);
  SAME(field.type("2").text(), "我们" + next);
  SAME(field.press("Escape").type("2").text(), "2");
  set("Prediction", "False");
}

static void settings() {
  Field field;
  set("Layout", "xiaohe");
  SAME(field.first_for("nihc"), "你好");
  set("Layout", "full");
  set("Script", "traditional");
  SAME(field.first_for("zhongguo"), "中國");
  set("Fuzzy", "nonsense");
  SAME(field.first_for("zhongguo"), "中國");
  set("Script", "simplified");
  set("Typos", "False");
  FCITX_ASSERT(field.first_for("zongguorenmin") != "中国人民");
  set("Fuzzy", "z-zh");
  SAME(field.first_for("zongguorenmin"), "中国人民");
  set("Fuzzy", "");
  set("Typos", "True");
  set("Model", "/no/such/model");
  SAME(field.first_for("nihao"), "你好");
  set("Model", "");
  SAME(field.first_for("qingluanfeng"), "青鸾峰");
}

static void teach(Field &field) {
  field.context.reset();
  SAME(field.type("zhangzihan").choose("樟").choose("籽").choose("晗").text(), "樟籽晗");
}

static bool is_taught() { return Field().first_for("zhangzihan") == "樟籽晗"; }

static void learning() {
  FCITX_ASSERT(!std::filesystem::exists("data/yinzi/user.db"));
  set("Learning", "True");
  Field field;
  teach(field);
  SAME(field.press("BackSpace").text(), "<BackSpace>");
  FCITX_ASSERT(!is_taught());
  teach(field);
  FCITX_ASSERT(is_taught() && std::filesystem::exists("data/yinzi/user.db"));
  Field().type("zhangzihan").press("Control+Delete").press("Escape");
  FCITX_ASSERT(!is_taught());
}

static void secret_fields_teach_nothing() {
  {
    Field field(CapabilityFlag::Sensitive);
    teach(field);
  }
  FCITX_ASSERT(!is_taught());
  {
    // fcitx5 itself keeps input methods out of password fields, unless the user allows them.
    Field field;
    field.context.setCapabilityFlags(CapabilityFlag::Password);
    SAME(field.type("zhangzihan ").text(), "zhangzihan ");
  }
  Field field(CapabilityFlag::Sensitive);
  field.type("zhangzihan").choose("樟").choose("籽");
  field.context.setCapabilityFlags(CapabilityFlag::NoFlag);
  SAME(field.type(" ").text(), " ");
}

static void add_input_method() {
  InputMethodGroup group = instance->inputMethodManager().currentGroup();
  group.inputMethodList().clear();
  for (const char *name : {"keyboard-us", "yinzi"}) group.inputMethodList().emplace_back(name);
  group.setDefaultInputMethod("");
  instance->inputMethodManager().setGroup(group);
}

int main(int, char **argv) {
  setupTestingEnvironment(argv[1], {argv[1]}, {argv[1]});
  unsetenv("SKIP_FCITX_USER_PATH");
  setenv("FCITX_CONFIG_HOME", std::filesystem::absolute("config").c_str(), 1);
  setenv("FCITX_DATA_HOME", std::filesystem::absolute("data").c_str(), 1);
  std::filesystem::create_directories("config/conf");
  std::ofstream("config/conf/yinzi.conf") << "Learning=False\n";
  std::filesystem::create_directories("data/yinzi/dictionaries");
  std::ofstream("data/yinzi/dictionaries/places.txt") << "青鸾峰\tqing luan feng\n";

  Log::setLogRule("default=3");
  char name[] = "test", disable[] = "--disable=all", enable[] = "--enable=testfrontend,testim,yinzi";
  char *arguments[] = {name, disable, enable};
  Instance fcitx(3, arguments);
  instance = &fcitx;
  fcitx.addonManager().registerDefaultLoader(nullptr);
  EventDispatcher dispatcher;
  dispatcher.attach(&fcitx.eventLoop());
  dispatcher.schedule([&] {
    add_input_method();
    for (auto test : {preedit_and_commit, paging_and_selection, editing, punctuation,
                      surrounding_text, prediction, settings, learning, secret_fields_teach_nothing})
      test();
    std::cout << "all passed\n";
    fcitx.exit();
  });
  fcitx.exec();
}
