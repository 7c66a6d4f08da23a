// ibus-engine-yinzi: IBus starts it when the user first picks Yinzi, and it ends with IBus.
#include <glib-unix.h>

#include <csignal>

#include "engine.h"

using yinzi_ibus::Resources;

namespace {

constexpr char kSchema[] = "org.freedesktop.ibus.engine.yinzi";
// As in component.xml.in.
constexpr char kBusName[] = "org.freedesktop.IBus.Yinzi";

IBusEngine *create_engine(IBusFactory *factory, const char *name, Resources *resources) {
  return new_engine(ibus_service_get_connection(IBUS_SERVICE(factory)), name, *resources);
}

gboolean reload(GSettings *, GQuark *, int, Resources *resources) {
  resources->load();
  return FALSE;
}

gboolean quit(gpointer) {
  ibus_quit();
  return G_SOURCE_CONTINUE;
}

int fail(const char *message) {
  g_printerr("ibus-engine-yinzi: %s\n", message);
  return EXIT_FAILURE;
}

}  // namespace

int main(int, char **argv) {
  g_set_prgname(argv[0]);
  ibus_init();
  GSettingsSchemaSource *schemas = g_settings_schema_source_get_default();
  g_autoptr(GSettingsSchema) schema =
      schemas ? g_settings_schema_source_lookup(schemas, kSchema, TRUE) : nullptr;
  if (!schema) return fail("its settings' schema is not installed; run glib-compile-schemas");
  IBusBus *bus = ibus_bus_new();
  if (!ibus_bus_is_connected(bus)) return fail("ibus-daemon is not running");

  g_autoptr(GSettings) settings = g_settings_new_full(schema, nullptr, nullptr);
  Resources resources(settings);
  g_signal_connect(settings, "change-event", G_CALLBACK(reload), &resources);
  IBusFactory *factory = ibus_factory_new(ibus_bus_get_connection(bus));
  g_signal_connect(factory, "create-engine", G_CALLBACK(create_engine), &resources);
  if (!ibus_bus_request_name(bus, kBusName, 0)) return fail("IBus refused its name");

  // Each way of ending comes back here, so that the store is flushed.
  g_dbus_connection_set_exit_on_close(ibus_bus_get_connection(bus), FALSE);
  g_signal_connect(bus, "disconnected", G_CALLBACK(ibus_quit), nullptr);
  for (int signal : {SIGHUP, SIGINT, SIGTERM}) g_unix_signal_add(signal, quit, nullptr);
  ibus_main();
  resources.flush();
}
