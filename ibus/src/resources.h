// What the settings ask for: the model, reranker, user store and dictionaries, and sessions on them.
#pragma once

#include <gio/gio.h>

#include <functional>
#include <set>
#include <yinzi.hpp>

namespace yinzi_ibus {

class Resources {
 public:
  explicit Resources(GSettings *settings) : settings_(settings) { load(); }

  // Opens everything again, under the present settings.
  void load();
  // Nothing, if there is no model.
  std::optional<yinzi::Session> new_session();
  // Writes any lessons that still wait, as for a busy lock.
  void flush();
  GSettings *settings() const { return settings_; }
  bool is_vertical() const { return is_vertical_; }
  // Why a setting or a file could not be used. The rest work without it.
  const std::set<std::string> &troubles() const { return troubles_; }

 private:
  void attempt(const std::function<void()> &action);
  void open_model();
  void open_reranker();
  void open_user();
  void open_dictionaries();
  void set_options(yinzi::Session &session);

  GSettings *settings_;
  bool is_vertical_ = false;
  std::optional<yinzi::Model> model_;
  std::optional<yinzi::Reranker> reranker_;
  std::optional<yinzi::User> user_;
  std::vector<yinzi::Dictionary> dictionaries_;
  std::set<std::string> troubles_;
};

}  // namespace yinzi_ibus
