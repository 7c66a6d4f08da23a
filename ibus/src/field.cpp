#include "field.h"

#include <algorithm>

#include "drawing.h"
#include "menu.h"

namespace yinzi_ibus {
namespace {

YinziField kind_of(guint purpose, guint hints) {
  switch (purpose) {
    case IBUS_INPUT_PURPOSE_PASSWORD:
    case IBUS_INPUT_PURPOSE_PIN:
    // These are no secrets, but need every digit as it is, also under the keypad's layout.
    case IBUS_INPUT_PURPOSE_DIGITS:
    case IBUS_INPUT_PURPOSE_NUMBER:
    case IBUS_INPUT_PURPOSE_PHONE:
      return YINZI_FIELD_PASSWORD;
    default:
      return hints & IBUS_INPUT_HINT_PRIVATE ? YINZI_FIELD_PRIVATE : YINZI_FIELD_NORMAL;
  }
}

bool is_open(const yinzi::View &view) { return !view.preedit.empty() || !view.candidates.empty(); }

// An exception must not reach GLib. The library's messages never hold typed text.
void log_failure(const std::function<void()> &action) {
  try {
    action();
  } catch (const std::exception &error) {
    g_warning("%s", error.what());
  }
}

}  // namespace

// `action` returns whether it may have changed an open list.
void Field::run(const std::function<bool(yinzi::Session &)> &action) {
  if (!session_) return;
  bool may_have_changed = true;
  log_failure([&] { may_have_changed = action(*session_); });
  log_failure([&] {
    yinzi::View before = std::exchange(view_, session_->view());
    if (!view_.commit.empty()) commit(engine_, view_.commit);
    may_have_changed |= !view_.commit.empty();
    if (is_open(before) != is_open(view_) || (is_open(view_) && may_have_changed))
      draw(engine_, view_, resources_.is_vertical());
    update_menu(engine_, before, view_);
  });
}

bool Field::press(guint keysym, guint modifiers) {
  bool is_handled = false;
  run([&](yinzi::Session &session) {
    if (std::exchange(is_report_new_, false) && report_ && report_->id == id_)
      session.set_context(report_->text);
    return is_handled = session.press(keysym, modifiers);
  });
  return is_handled;
}

void Field::update(const Action &action) {
  run([&](yinzi::Session &session) {
    action(session);
    return true;
  });
}

void Field::activate(const std::string &menu_key) {
  if (!open_settings(menu_key))
    update([&](yinzi::Session &session) { flip_switch(menu_key, view_, session); });
}

void Field::focus_in(const std::string &id) {
  id_ = id;
  if (id.empty()) report_.reset();
  reset();
  register_menu(engine_, view_, resources_.troubles());
  // This asks the application to report its text from now on.
  ibus_engine_get_surrounding_text(engine_, nullptr, nullptr, nullptr);
}

void Field::reset() {
  update(&yinzi::Session::reset);
  is_report_new_ = true;
}

void Field::set_content_type(guint purpose, guint hints) {
  kind_ = kind_of(purpose, hints);
  if (kind_ != YINZI_FIELD_NORMAL && report_ && report_->id == id_) report_.reset();
  update([&](yinzi::Session &session) { session.set_field(kind_); });
}

void Field::set_surrounding_text(IBusText *text, guint cursor, guint anchor) {
  report_.reset();
  if (kind_ != YINZI_FIELD_NORMAL) return;
  const char *start = ibus_text_get_text(text);
  guint before = std::min({cursor, anchor, ibus_text_get_length(text)});
  report_ = {id_, std::string(start, g_utf8_offset_to_pointer(start, before) - start)};
  is_report_new_ = true;
}

void Field::restart() {
  update(&yinzi::Session::focus_out);
  log_failure([&] { session_ = resources_.new_session(); });
  update([&](yinzi::Session &session) { session.set_field(kind_); });
  is_report_new_ = true;
  register_menu(engine_, view_, resources_.troubles());
}

}  // namespace yinzi_ibus
