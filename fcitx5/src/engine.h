// The add-on: the settings, model, user store and dictionaries that all input fields share.
#pragma once

#include <fcitx/inputcontextproperty.h>
#include <fcitx/inputmethodengine.h>
#include <fcitx/instance.h>

#include <yinzi.hpp>

#include "field.h"
#include "settings.h"
#include "switch.h"

namespace yinzi_fcitx {

class Engine final : public fcitx::InputMethodEngineV3 {
 public:
  explicit Engine(fcitx::Instance *instance);

  void keyEvent(const fcitx::InputMethodEntry &, fcitx::KeyEvent &event) override;
  void invokeActionImpl(const fcitx::InputMethodEntry &, fcitx::InvokeActionEvent &event) override;
  void activate(const fcitx::InputMethodEntry &, fcitx::InputContextEvent &event) override;
  void reset(const fcitx::InputMethodEntry &, fcitx::InputContextEvent &event) override;
  void deactivate(const fcitx::InputMethodEntry &, fcitx::InputContextEvent &event) override;
  std::string subModeLabelImpl(const fcitx::InputMethodEntry &, fcitx::InputContext &) override;
  void save() override;

  const fcitx::Configuration *getConfig() const override { return &settings_; }
  void setConfig(const fcitx::RawConfig &config) override;
  void reloadConfig() override;

 private:
  Field &field_of(const fcitx::InputContextEvent &event);
  std::optional<yinzi::Session> new_session();
  void apply_settings();
  void open_model();
  void open_reranker();
  void open_user();
  void open_dictionaries();

  fcitx::Instance *instance_;
  Settings settings_;
  std::optional<yinzi::Model> model_;
  std::optional<yinzi::Reranker> reranker_;
  std::optional<yinzi::User> user_;
  std::vector<yinzi::Dictionary> dictionaries_;
  fcitx::FactoryFor<Field> fields_;
  Switch switches_[3]{
      {Switch::kMode, fields_}, {Switch::kPunctuation, fields_}, {Switch::kWidth, fields_}};
  std::unique_ptr<fcitx::HandlerTableEntry<fcitx::EventHandler>> text_watcher_;
};

}  // namespace yinzi_fcitx
