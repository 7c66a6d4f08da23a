// Typing in one input field: maps keys to the composer's calls, and draws what it returns.
#pragma once

#include <fcitx/inputcontext.h>
#include <fcitx/inputcontextproperty.h>

#include <yinzi.hpp>

#include "candidates.h"

namespace yinzi_fcitx {

class Engine;

class Session final : public fcitx::InputContextProperty {
 public:
  Session(Engine &engine, fcitx::InputContext &field) : engine_(engine), field_(field) {}

  // Whether the key was taken. If not, the application gets it.
  bool press(const fcitx::Key &key);
  void commit_as_typed();
  // Drops the input and the context.
  void reset();
  // Drops the composer, so that the next key makes one under the new settings.
  void restart();

 private:
  bool prepare();
  bool is_composing() { return composer_ && !composer_->keys().empty(); }
  bool press_in_list(const fcitx::Key &key);
  bool press_while_idle(const fcitx::Key &key, bool follows_commit);
  void press_while_composing(const fcitx::Key &key);
  bool edit(const fcitx::Key &key);
  void type(char key);
  bool punctuate(char key);
  void read_surrounding_text();
  void choose(size_t index, const std::string &text);
  void draw(bool predicts = false);
  std::shared_ptr<Candidates> shown() const;

  Engine &engine_;
  fcitx::InputContext &field_;
  std::optional<yinzi::Composer> composer_;
  bool is_private_ = false;
  bool is_drawn_ = false;
  bool follows_commit_ = false;
};

}  // namespace yinzi_fcitx
