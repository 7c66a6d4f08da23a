#include "engine.h"

#include <fcitx-config/iniparser.h>
#include <fcitx-utils/standardpath.h>
#include <fcitx/addonfactory.h>
#include <fcitx/addonmanager.h>
#include <fcitx/inputcontextmanager.h>

#include <filesystem>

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
    : instance_(instance),
      sessions_([this](fcitx::InputContext &field) { return new Session(*this, field); }) {
  instance->inputContextManager().registerProperty("yinziSession", &sessions_);
  reloadConfig();
}

void Engine::keyEvent(const fcitx::InputMethodEntry &, fcitx::KeyEvent &event) {
  if (event.isRelease() || event.key().isModifier()) return;
  if (event.inputContext()->propertyFor(&sessions_)->press(event.key())) event.filterAndAccept();
}

void Engine::reset(const fcitx::InputMethodEntry &, fcitx::InputContextEvent &event) {
  event.inputContext()->propertyFor(&sessions_)->reset();
}

void Engine::deactivate(const fcitx::InputMethodEntry &entry, fcitx::InputContextEvent &event) {
  if (event.type() == fcitx::EventType::InputContextSwitchInputMethod)
    event.inputContext()->propertyFor(&sessions_)->commit_as_typed();
  reset(entry, event);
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
  attempt([&] { open_user(); });
  attempt([&] { open_dictionaries(); });
  instance_->inputContextManager().foreach([&](fcitx::InputContext *field) {
    field->propertyFor(&sessions_)->restart();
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
  for (const auto &file : fs::directory_iterator(folder))
    if (file.is_regular_file())
      attempt([&] { dictionaries_.emplace_back(file.path().string(), nullptr, &*model_); });
}

std::optional<yinzi::Composer> Engine::new_composer() {
  if (!model_) return std::nullopt;
  yinzi::Composer composer(*model_);
  // One mistyped setting must not cost the others.
  auto set = [&](const char *name, const std::string &value) {
    attempt([&] { composer.set_option(name, value); });
  };
  set("layout", LayoutToString(*settings_.layout));
  set("fuzzy", settings_.fuzzy->empty() ? "none" : *settings_.fuzzy);
  set("script", ScriptToString(*settings_.script));
  set("typos", *settings_.typos ? "on" : "off");
  if (user_) composer.set_user(&*user_);
  for (const auto &dictionary : dictionaries_) attempt([&] { composer.attach(dictionary); });
  return composer;
}

}  // namespace yinzi_fcitx

FCITX_ADDON_FACTORY(yinzi_fcitx::Factory)
