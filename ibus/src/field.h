// The field that has the focus: gives its events to a session, and shows the view.
// IBus moves one engine from field to field, so the switches are the same in all of them.
#pragma once

#include <ibus.h>

#include "resources.h"

namespace yinzi_ibus {

class Field {
 public:
  using Action = std::function<void(yinzi::Session &)>;

  Field(IBusEngine *engine, Resources &resources) : engine_(engine), resources_(resources) {
    restart();
  }

  // Whether the key was taken. If not, the application gets it.
  bool press(guint keysym, guint modifiers);
  // Runs `action` on the session, and shows the result.
  void update(const Action &action);
  void activate(const std::string &menu_key);
  // `id` names the application's input context, or is empty if IBus doesn't say.
  void focus_in(const std::string &id);
  // Drops the input, which IBus has committed as it stood.
  void reset();
  void set_content_type(guint purpose, guint hints);
  void set_surrounding_text(IBusText *text, guint cursor, guint anchor);
  // Replaces the session by one under the present settings.
  void restart();

 private:
  void run(const std::function<bool(yinzi::Session &)> &action);

  IBusEngine *engine_;
  Resources &resources_;
  std::optional<yinzi::Session> session_;
  yinzi::View view_;
  YinziField kind_ = YINZI_FIELD_NORMAL;
  std::string id_;

  // The text before the cursor. IBus reports only changes, so it is kept while the focus is away.
  struct Report {
    std::string id, text;
  };
  std::optional<Report> report_;
  // Applications report their text late. Until they do, the session knows better what is in it.
  bool is_report_new_ = false;
};

}  // namespace yinzi_ibus
