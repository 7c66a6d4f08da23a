// The IBusEngine, whose signals go to a Field.
#pragma once

#include <ibus.h>

#include "resources.h"

namespace yinzi_ibus {

IBusEngine *new_engine(GDBusConnection *connection, const char *name, Resources &resources);

}  // namespace yinzi_ibus
