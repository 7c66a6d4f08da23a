// The add-on: the settings, model, user store and dictionaries that all input fields share.
#pragma once

#include <fcitx/inputcontextproperty.h>
#include <fcitx/inputmethodengine.h>
#include <fcitx/instance.h>

#include <yinzi.hpp>

#include "session.h"
#include "settings.h"

namespace yinzi_fcitx {

class Engine final : public fcitx::InputMethodEngine {
 public:
  explicit Engine(fcitx::Instance *instance);

  void keyEvent(const fcitx::InputMethodEntry &, fcitx::KeyEvent &event) override;
  void reset(const fcitx::InputMethodEntry &, fcitx::InputContextEvent &event) override;
  void deactivate(const fcitx::InputMethodEntry &, fcitx::InputContextEvent &event) override;
  void save() override;

  const fcitx::Configuration *getConfig() const override { return &settings_; }
  void setConfig(const fcitx::RawConfig &config) override;
  void reloadConfig() override;

  const Settings &settings() const { return settings_; }
  // A composer under the present settings, or none if there is no model.
  std::optional<yinzi::Composer> new_composer();

 private:
  void apply_settings();
  void open_model();
  void open_user();
  void open_dictionaries();

  fcitx::Instance *instance_;
  Settings settings_;
  std::optional<yinzi::Model> model_;
  std::optional<yinzi::User> user_;
  std::vector<yinzi::Dictionary> dictionaries_;
  fcitx::FactoryFor<Session> sessions_;
};

}  // namespace yinzi_fcitx
