#include "engine.h"

#include <fcitx-config/iniparser.h>
#include <fcitx-utils/standardpath.h>
#include <fcitx-utils/utf8.h>
#include <fcitx/addonfactory.h>
#include <fcitx/addonmanager.h>
#include <fcitx/inputcontextmanager.h>
#include <fcitx/statusarea.h>
#include <fcitx/userinterfacemanager.h>

#include <filesystem>
#include <set>

#include "attempt.h"

namespace yinzi_fcitx {
namespace {

namespace fs = std::filesystem;
using fcitx::StandardPath;

constexpr char kSettingsFile[] = "conf/yinzi.conf";

fs::path user_folder() {
  fs::path data = StandardPath::global().userDirectory(StandardPath::Type::PkgData);
  if (data.empty()) throw std::runtime_error("fcitx5 has no folder for user data");
  return data / "yinzi";
}

void log_trouble(void *, YinziHealth, const char *message) { FCITX_WARN() << "Yinzi: " << message; }

class Factory final : public fcitx::AddonFactory {
  fcitx::AddonInstance *create(fcitx::AddonManager *manager) override {
    return new Engine(manager->instance());
  }
};

}  // namespace

Engine::Engine(fcitx::Instance *instance)
    : instance_(instance), fields_([this](fcitx::InputContext &context) {
        return new Field(context, [this] { return new_session(); });
      }) {
  instance->inputContextManager().registerProperty("yinziField", &fields_);
  for (Switch &each : switches_)
    instance->userInterfaceManager().registerAction(std::string("yinzi-") + each.option(), &each);
  text_watcher_ = instance->watchEvent(
      fcitx::EventType::InputContextSurroundingTextUpdated, fcitx::EventWatcherPhase::Default,
      [this](fcitx::Event &event) {
        field_of(static_cast<fcitx::InputContextEvent &>(event)).note_text_changed();
      });
  reloadConfig();
}

Field &Engine::field_of(const fcitx::InputContextEvent &event) {
  return *event.inputContext()->propertyFor(&fields_);
}

void Engine::keyEvent(const fcitx::InputMethodEntry &, fcitx::KeyEvent &event) {
  if (field_of(event).press(event.rawKey(), event.isRelease())) event.filterAndAccept();
}

void Engine::invokeActionImpl(const fcitx::InputMethodEntry &entry,
                              fcitx::InvokeActionEvent &event) {
  Field &field = field_of(event);
  size_t cursor = event.cursor(), length = fcitx::utf8::length(field.view().preedit);
  if (event.action() != fcitx::InvokeActionEvent::Action::LeftClick || cursor > length)
    return InputMethodEngineV3::invokeActionImpl(entry, event);
  field.update([&](yinzi::Session &session) { session.click_preedit(cursor); });
  event.filter();
}

void Engine::activate(const fcitx::InputMethodEntry &, fcitx::InputContextEvent &event) {
  field_of(event).start();
  for (Switch &each : switches_)
    event.inputContext()->statusArea().addAction(fcitx::StatusGroup::InputMethod, &each);
}

void Engine::reset(const fcitx::InputMethodEntry &, fcitx::InputContextEvent &event) {
  field_of(event).reset();
}

void Engine::deactivate(const fcitx::InputMethodEntry &, fcitx::InputContextEvent &event) {
  field_of(event).leave(event.type() == fcitx::EventType::InputContextFocusOut);
}

std::string Engine::subModeLabelImpl(const fcitx::InputMethodEntry &,
                                     fcitx::InputContext &context) {
  return context.propertyFor(&fields_)->view().is_english ? "英" : "";
}

void Engine::save() {
  if (user_) attempt([&] { user_->flush(); });
}

void Engine::setConfig(const fcitx::RawConfig &config) {
  settings_.load(config, true);
  fcitx::safeSaveAsIni(settings_, kSettingsFile);
  apply_settings();
}

void Engine::reloadConfig() {
  fcitx::readAsIni(settings_, kSettingsFile);
  apply_settings();
}

void Engine::apply_settings() {
  open_model();
  attempt([&] { open_reranker(); });
  attempt([&] { open_user(); });
  attempt([&] { open_dictionaries(); });
  instance_->inputContextManager().foreach([&](fcitx::InputContext *context) {
    context->propertyFor(&fields_)->restart();
    return true;
  });
}

void Engine::open_model() {
  // A library without a built-in model installs the file instead.
  std::string installed =
      StandardPath::global().locate(StandardPath::Type::Data, "yinzi/default.yinzi");
  model_.reset();
  for (const std::string &path : {*settings_.model, installed})
    if (!model_ && !path.empty()) attempt([&] { model_.emplace(path); });
  if (!model_) attempt([&] { model_.emplace(); });
}

void Engine::open_reranker() {
  reranker_.reset();
  if (!*settings_.reranker) return;
  if (std::string path = yinzi::Reranker::find(); !path.empty()) reranker_.emplace(path);
}

void Engine::open_user() {
  if (!*settings_.learning) return user_.reset();
  if (user_) return;
  fs::create_directories(user_folder());
  user_.emplace((user_folder() / "user.db").string());
  yinzi::check(yinzi_user_set_log(user_->get(), log_trouble, nullptr));
}

void Engine::open_dictionaries() {
  dictionaries_.clear();
  fs::path folder = user_folder() / "dictionaries";
  if (!model_ || !fs::is_directory(folder)) return;
  // By name, so that the same ones are attached each time if there are too many.
  for (const fs::path &file : std::set<fs::path>(fs::directory_iterator(folder), {}))
    attempt([&] {
      if (fs::is_regular_file(file)) dictionaries_.emplace_back(file.string(), nullptr, &*model_);
    });
}

std::optional<yinzi::Session> Engine::new_session() {
  if (!model_) return std::nullopt;
  yinzi::Session session(*model_);
  // One mistyped setting must not cost the others.
  auto set = [&](const char *name, const std::string &value) {
    attempt([&] { session.set_option(name, value); });
  };
  set("layout", LayoutToString(*settings_.layout));
  set("fuzzy", settings_.fuzzy->empty() ? "none" : *settings_.fuzzy);
  set("script", ScriptToString(*settings_.script));
  auto turn = [&](const char *name, bool is_on) { set(name, is_on ? "on" : "off"); };
  turn("typos", *settings_.typos);
  turn("english", *settings_.english);
  turn("emoji", *settings_.emoji);
  turn("dates", *settings_.dates);
  turn("numbers", *settings_.numbers);
  turn("components", *settings_.components);
  turn("phrases", *settings_.phrases);
  turn("latin_spaces", *settings_.latin_spaces);
  set("punctuation", *settings_.punctuation ? "chinese" : "latin");
  set("width", *settings_.full_width ? "full" : "half");
  turn("prediction", *settings_.prediction);
  set("page_size", std::to_string(*settings_.page_size));
  set("selection_keys", *settings_.selection_keys);
  set("t9_selection_keys", *settings_.t9_selection_keys);
  set("syllable_keys", *settings_.syllable_keys);
  set("previous_page_keys", settings_.previous_page.names());
  set("next_page_keys", settings_.next_page.names());
  set("previous_candidate_keys", settings_.previous_candidate.names());
  set("next_candidate_keys", settings_.next_candidate.names());
  set("first_character_keys", settings_.first_character.names());
  set("last_character_keys", settings_.last_character.names());
  set("forget_keys", settings_.forget.names());
  set("pin_keys", settings_.pin.names());
  set("mode_keys", settings_.mode_keys.names());
  set("punctuation_keys", settings_.punctuation_keys.names());
  set("width_keys", settings_.width_keys.names());
  yinzi::Composer composer = session.composer();
  if (reranker_) composer.set_reranker(&*reranker_);
  if (user_) composer.set_user(&*user_);
  for (const auto &dictionary : dictionaries_) attempt([&] { composer.attach(dictionary); });
  return session;
}

}  // namespace yinzi_fcitx

FCITX_ADDON_FACTORY(yinzi_fcitx::Factory)
