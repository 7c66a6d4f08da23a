#include "menu.h"

#include <filesystem>

namespace yinzi_ibus {
namespace {

constexpr char kSettingsKey[] = "setup";

struct Switch {
  struct Position {
    const char *value, *label, *symbol;
  };
  const char *key, *option;
  bool yinzi::View::*is_on;
  Position off, on;
};

// GNOME shows the symbol of the property named InputMode in its top bar.
constexpr Switch kSwitches[]{
    {"InputMode", "mode", &yinzi::View::is_english,
     {"chinese", "中文", "中"}, {"english", "英文", "英"}},
    {"punctuation", "punctuation", &yinzi::View::has_latin_punctuation,
     {"chinese", "中文标点", "。"}, {"latin", "英文标点", "."}},
    {"width", "width", &yinzi::View::is_full_width,
     {"half", "半角", "半"}, {"full", "全角", "全"}},
};

IBusProperty *item(const char *key, const char *label, bool is_sensitive = true) {
  return ibus_property_new(key, PROP_TYPE_NORMAL, ibus_text_new_from_string(label), nullptr,
                           nullptr, is_sensitive, TRUE, PROP_STATE_UNCHECKED, nullptr);
}

IBusProperty *item(const Switch &it, const yinzi::View &view) {
  const Switch::Position &position = view.*it.is_on ? it.on : it.off;
  IBusProperty *property = item(it.key, position.label);
  ibus_property_set_symbol(property, ibus_text_new_from_string(position.symbol));
  return property;
}

}  // namespace

void register_menu(IBusEngine *engine, const yinzi::View &view,
                   const std::set<std::string> &troubles) {
  IBusPropList *menu = ibus_prop_list_new();
  for (const Switch &it : kSwitches) ibus_prop_list_append(menu, item(it, view));
  ibus_prop_list_append(menu, item(kSettingsKey, "设置"));
  for (const std::string &trouble : troubles)
    ibus_prop_list_append(menu, item(trouble.c_str(), ("⚠ " + trouble).c_str(), false));
  ibus_engine_register_properties(engine, menu);
}

void update_menu(IBusEngine *engine, const yinzi::View &before, const yinzi::View &view) {
  for (const Switch &it : kSwitches)
    if (before.*it.is_on != view.*it.is_on) ibus_engine_update_property(engine, item(it, view));
}

void flip_switch(const std::string &key, const yinzi::View &view, yinzi::Session &session) {
  for (const Switch &it : kSwitches)
    if (key == it.key) session.set_option(it.option, (view.*it.is_on ? it.off : it.on).value);
}

bool open_settings(const std::string &key) {
  if (key != kSettingsKey) return false;
  // IBus starts the engine by its absolute path, and the window's program lies beside it.
  std::string program = std::filesystem::path(g_get_prgname()).replace_filename("ibus-setup-yinzi");
  char *arguments[]{program.data(), nullptr};
  g_autoptr(GError) error = nullptr;
  if (!g_spawn_async(nullptr, arguments, nullptr, G_SPAWN_DEFAULT, nullptr, nullptr, nullptr, &error))
    g_warning("%s", error->message);
  return true;
}

}  // namespace yinzi_ibus
