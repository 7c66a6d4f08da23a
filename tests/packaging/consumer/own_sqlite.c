/* A host that uses its own SQLite while Yinzi keeps a user store. */
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <yinzi.h>

static int fail(const char *why) {
  puts(why);
  return 1;
}

int main(void) {
  if (strcmp(sqlite3_libversion(), SQLITE_VERSION) != 0) return fail("not the host's own SQLite");

  sqlite3 *database;
  if (sqlite3_open("host.db", &database) != SQLITE_OK) return fail("the host cannot open");
  YinziUser *user;
  if (yinzi_user_open("user.db", &user) != YINZI_OK ||
      yinzi_user_add(user, NULL, "青鸾峰", "qing luan feng") != YINZI_OK)
    return fail(yinzi_last_error());
  if (sqlite3_exec(database, "CREATE TABLE notes (text)", NULL, NULL, NULL) != SQLITE_OK)
    return fail(sqlite3_errmsg(database));
  sqlite3_close(database);
  yinzi_user_free(user);

  bool was_known = false;
  if (yinzi_user_open("user.db", &user) != YINZI_OK ||
      yinzi_user_forget(user, "青鸾峰", &was_known) != YINZI_OK)
    return fail(yinzi_last_error());
  yinzi_user_free(user);
  return was_known ? 0 : fail("the store lost its word");
}
