// Types into a real, headless fcitx5 that loads the add-on from the folder given as the argument.
// Settings and the user store go under the working folder. A second argument replaces the table of
// key presses.
#include <fcitx-config/rawconfig.h>
#include <fcitx-utils/eventdispatcher.h>
#include <fcitx-utils/log.h>
#include <fcitx-utils/testing.h>
#include <fcitx-utils/utf8.h>
#include <fcitx/action.h>
#include <fcitx/addonmanager.h>
#include <fcitx/candidatelist.h>
#include <fcitx/inputcontextmanager.h>
#include <fcitx/inputmethodgroup.h>
#include <fcitx/inputmethodmanager.h>
#include <fcitx/inputpanel.h>
#include <fcitx/instance.h>
#include <fcitx/statusarea.h>
#include <testfrontend_public.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <regex>
#include <utility>

#include "../src/one_line.h"

#define SAME(actual, expected)                   \
  do {                                           \
    std::string found = (actual);                \
    FCITX_ASSERT(found == (expected)) << found;  \
  } while (false)

using namespace fcitx;

static Instance *instance;
static std::filesystem::path table =
    std::filesystem::path(YINZI_FIXTURES).parent_path() / "session-presses.tsv";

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
    watch(EventType::InputContextKeyEvent, EventWatcherPhase::PostInputMethod,
          [this](Event &event) { receive(static_cast<KeyEvent &>(event)); });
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
  // Presses keys written as for `yinzi press`, and reports its text after each, as an editor does.
  // Returns what they add to `before`.
  std::string replay(const std::string &presses, const std::string &before) {
    static const std::regex one_key(R"(\{([^{} ]+)\}|[^\x80-\xbf][\x80-\xbf]*)");
    text_ = before;
    is_editor_ = true;
    KeyStates lock;
    for (std::sregex_iterator it(presses.begin(), presses.end(), one_key), end; it != end; ++it) {
      unsigned length = utf8::length(text_);
      context.surroundingText().setText(text_, length, length);
      context.updateSurroundingText();
      uint32_t code = utf8::getChar(it->str());
      if (lock && code >= 'a' && code <= 'z') code -= 'a' - 'A';
      Key key = (*it)[1].matched ? Key(it->str(1)) : Key(Key::keySymFromUnicode(code));
      FCITX_ASSERT(key.isValid()) << it->str();
      send(Key(key.sym(), key.states() | lock));
      if (key.sym() == FcitxKey_Caps_Lock) lock ^= KeyState::CapsLock;
    }
    return text_.substr(before.size());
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
    Key released(key.sym(), key.states() | Key::keySymToStates(key.sym()));
    frontend_->call<ITestFrontend::keyEvent>(id_, released, true);
    return *this;
  }
  void receive(const KeyEvent &event) {
    Key key = event.rawKey();
    if (event.isRelease() || key.isModifier()) return;
    uint32_t code = Key::keySymToUnicode(key.sym());
    bool is_shortcut = key.states().testAny(KeyStates{KeyState::Ctrl_Alt, KeyState::Super});
    if (code >= ' ' && code != 0x7f && !is_shortcut) text_ += utf8::UCS4ToUTF8(code);
    else if (!is_editor_) text_ += "<" + event.key().toString() + ">";
    else if (key.check(FcitxKey_BackSpace) && !text_.empty())
      text_.resize(utf8::ncharByteLength(text_.begin(), utf8::length(text_) - 1));
  }
  void watch(EventType type, EventWatcherPhase phase, EventHandler handler) {
    watchers_.push_back(instance->watchEvent(type, phase, std::move(handler)));
  }

  AddonInstance *frontend_;
  ICUUID id_;
  std::string text_;
  bool is_editor_ = false;
  std::vector<std::unique_ptr<HandlerTableEntry<EventHandler>>> watchers_;

 public:
  InputContext &context;
};

static void the_table_of_presses() {
  std::ifstream rows(table);
  int passed = 0, failed = 0;
  for (std::string row; getline(rows, row);) {
    if (row.empty() || row[0] == '#') continue;
    size_t first = row.find('\t'), last = row.rfind('\t');
    Field field(CapabilityFlag::SurroundingText);
    std::string text = field.replay(row.substr(0, first), row.substr(first + 1, last - first - 1));
    if (text == row.substr(last + 1)) {
      passed++;
    } else {
      failed++;
      std::cout << row << "\tgave\t" << text << '\n';
    }
  }
  std::cout << passed << " rows passed, " << failed << " failed" << std::endl;
  FCITX_ASSERT(passed > 0 && failed == 0);
}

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

static void losing_the_focus_keeps_the_letters_once() {
  for (CapabilityFlag capability : {CapabilityFlag::NoFlag, CapabilityFlag::Preedit}) {
    Field field(capability);
    field.type("nihao").context.focusOut();
    SAME(field.text(), "nihao");
    FCITX_ASSERT(!field.has_list());
  }
}

static void clicks_and_comments() {
  Field field(CapabilityFlag::Preedit);
  SAME(field.type("zhognguoren").candidate(0), "中国人 (zhong guo ren)");
  InvokeActionEvent click(InvokeActionEvent::Action::LeftClick, 9, &field.context);
  field.context.invokeAction(click);
  SAME(field.candidate(0), "中国 (zhong guo)");
  field.list().toPageable()->next();
  FCITX_ASSERT(field.list().toPageable()->hasPrev());
  field.list().toCursorMovable()->prevCandidate();
  FCITX_ASSERT(field.list().cursorIndex() == 4);
  field.list().candidate(0).select(&field.context);
  SAME(field.type(" ").text(), "中国人");
}

static void status_area() {
  Field field;
  InputContext *context = &field.context;
  std::vector<Action *> switches = context->statusArea().actions(StatusGroup::InputMethod);
  FCITX_ASSERT(switches.size() == 3);
  SAME(switches[0]->shortText(context), "中文");
  field.type("ab");
  switches[0]->activate(context);
  SAME(field.type("c").text() + switches[0]->shortText(context), "abc英文");
  field.press("Shift_R");
  switches[1]->activate(context);
  SAME(field.type("nihao.").text(), "你好.");
  switches[2]->activate(context);
  SAME(field.type("1").text() + switches[2]->shortText(context), "１全角");
}

static void key_settings() {
  set("NextPageKeys/0", "period");
  set("SelectionKeys", "67890");
  Field field;
  std::string second = field.type("shi.").candidate(1);
  FCITX_ASSERT(field.list().toPageable()->hasPrev());
  SAME(field.list().label(1).toString(), "7. ");
  SAME(field.type("7").text(), second);
  set("NextPageKeys/0", "equal");
  set("SelectionKeys", "1234567890");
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
  // The application has yet to report the 3.
  SAME(field.type("3.5").text(), "3.5");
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

static void keyboards() {
  Field field;
  set("Layout", "t9");
  SAME(field.type("64426").preedit(), "ni hao|");
  SAME(field.list().label(1).toString(), "s. ");
  std::string syllables = field.context.inputPanel().auxUp().toString();
  size_t mi = syllables.find(". mi ");
  FCITX_ASSERT(syllables.rfind("q. ni ", 0) == 0 && mi != std::string::npos) << syllables;
  SAME(field.type(syllables.substr(mi - 1, 1)).preedit().substr(0, 3), "mi ");
  SAME(field.press("BackSpace").type("a").text(), "你好");
  SAME(field.context.inputPanel().auxUp().toString(), "");
  set("Layout", "zhuyin");
  SAME(field.type("su3cl3").preedit(), "ㄋㄧˇ ㄏㄠˇ|");
  SAME(field.type("<").text(), "你好，");
  SAME(field.type("su3cl3").press("Down").type("1").text(), "你好");
  set("Layout", "full");
}

static void phrases_keep_to_their_row() {
  SAME(yinzi_fcitx::one_line("此致\r\n\t敬礼"), "此致↵ 敬礼");
  std::string cut = yinzi_fcitx::one_line("始" + std::string(500, '-') + "终");
  FCITX_ASSERT(utf8::length(cut) == yinzi_fcitx::kMaxCharacters);
  SAME(std::regex_replace(cut, std::regex("-"), ""), "始…终");
}

static void reranker() {
  Field field;
  std::filesystem::copy_file(YINZI_FIXTURES "/reranker/tiny.yinzi", "data/yinzi/reranker.yinzi");
  set("Reranker", "True");
  SAME(field.first_for("tahenhao"), "它很好");
  std::filesystem::resize_file("data/yinzi/reranker.yinzi", 100);
  set("Reranker", "True");
  FCITX_ASSERT(field.first_for("tahenhao") != "它很好");
  SAME(field.first_for("nihao"), "你好");
  set("Reranker", "False");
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

int main(int argc, char **argv) {
  if (argc > 2) table = argv[2];
  setupTestingEnvironment(argv[1], {argv[1]}, {argv[1]});
  unsetenv("SKIP_FCITX_USER_PATH");
  setenv("FCITX_CONFIG_HOME", std::filesystem::absolute("config").c_str(), 1);
  setenv("XDG_DATA_HOME", std::filesystem::absolute("data").c_str(), 1);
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
    for (auto test : {the_table_of_presses, preedit_and_commit,
                      losing_the_focus_keeps_the_letters_once, clicks_and_comments, status_area,
                      paging_and_selection, editing, punctuation, surrounding_text, prediction,
                      settings, keyboards, phrases_keep_to_their_row, reranker, learning,
                      secret_fields_teach_nothing, key_settings})
      test();
    std::cout << "all passed\n";
    fcitx.exit();
  });
  fcitx.exec();
}
