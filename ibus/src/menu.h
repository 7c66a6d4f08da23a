// The panel's menu: the session's switches, the way to the settings, and any troubles.
#pragma once

#include <ibus.h>

#include <set>
#include <yinzi.hpp>

namespace yinzi_ibus {

void register_menu(IBusEngine *engine, const yinzi::View &view,
                   const std::set<std::string> &troubles);
void update_menu(IBusEngine *engine, const yinzi::View &before, const yinzi::View &view);
// Flips the switch of that key, if it is one.
void flip_switch(const std::string &key, const yinzi::View &view, yinzi::Session &session);
// Opens the settings window if the key is that item's, and returns whether it was.
bool open_settings(const std::string &key);

}  // namespace yinzi_ibus
