// A view as IBus's preedit, auxiliary text and lookup table.
#pragma once

#include <ibus.h>

#include <yinzi.hpp>

namespace yinzi_ibus {

void draw(IBusEngine *engine, const yinzi::View &view, bool is_vertical);
void commit(IBusEngine *engine, const std::string &text);

}  // namespace yinzi_ibus
