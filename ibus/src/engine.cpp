#include "engine.h"

#include "field.h"

namespace yinzi_ibus {
namespace {

constexpr char kFieldKey[] = "yinzi-field";

Field &field(IBusEngine *engine) {
  return *static_cast<Field *>(g_object_get_data(G_OBJECT(engine), kFieldKey));
}

template <bool (yinzi::Session::*step)(bool), bool forward>
void move(IBusEngine *engine) {
  field(engine).update([](yinzi::Session &session) { (session.*step)(forward); });
}

void reset(IBusEngine *engine) { field(engine).reset(); }

void override_methods(gpointer type_class, gpointer) {
  IBusEngineClass &methods = *IBUS_ENGINE_CLASS(type_class);
  methods.process_key_event = [](IBusEngine *engine, guint keysym, guint, guint modifiers) {
    return static_cast<gboolean>(field(engine).press(keysym, modifiers));
  };
  methods.focus_in = [](IBusEngine *engine) { field(engine).focus_in(""); };
  methods.focus_in_id = [](IBusEngine *engine, const char *id, const char *) {
    field(engine).focus_in(id);
  };
  methods.focus_out = methods.reset = methods.disable = reset;
  methods.focus_out_id = [](IBusEngine *engine, const char *) { reset(engine); };
  methods.set_content_type = [](IBusEngine *engine, guint purpose, guint hints) {
    field(engine).set_content_type(purpose, hints);
  };
  methods.set_surrounding_text = [](IBusEngine *engine, IBusText *text, guint cursor, guint anchor) {
    field(engine).set_surrounding_text(text, cursor, anchor);
  };
  methods.page_up = move<&yinzi::Session::turn_page, false>;
  methods.page_down = move<&yinzi::Session::turn_page, true>;
  methods.cursor_up = move<&yinzi::Session::move_highlight, false>;
  methods.cursor_down = move<&yinzi::Session::move_highlight, true>;
  methods.candidate_clicked = [](IBusEngine *engine, guint place, guint, guint) {
    field(engine).update([=](yinzi::Session &session) { session.select(place); });
  };
  methods.property_activate = [](IBusEngine *engine, const char *key, guint) {
    field(engine).activate(key);
  };
}

gboolean restart(GSettings *, GQuark *, int, IBusEngine *engine) {
  field(engine).restart();
  return FALSE;
}

}  // namespace

IBusEngine *new_engine(GDBusConnection *connection, const char *name, Resources &resources) {
  static GType type =
      g_type_register_static_simple(IBUS_TYPE_ENGINE, "YinziEngine", sizeof(IBusEngineClass),
                                    override_methods, sizeof(IBusEngine), nullptr, GTypeFlags{});
  static unsigned count = 0;
  std::string path = "/org/freedesktop/IBus/Engine/" + std::to_string(++count);
  auto *engine = IBUS_ENGINE(g_object_new(type, "engine-name", name, "object-path", path.c_str(),
                                          "connection", connection, "has-focus-id", TRUE, nullptr));
  g_object_set_data_full(G_OBJECT(engine), kFieldKey, new Field(engine, resources),
                         [](gpointer field) { delete static_cast<Field *>(field); });
  // After the resources have been loaded again.
  g_signal_connect_object(resources.settings(), "change-event", G_CALLBACK(restart), engine,
                          G_CONNECT_AFTER);
  return engine;
}

}  // namespace yinzi_ibus
