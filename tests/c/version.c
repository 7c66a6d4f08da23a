/* The version macros agree with each other and with the library. */
#include "check.h"

#if YINZI_VERSION_NUMBER < 1000
#error "the version must be usable by the preprocessor"
#endif

int main(void) {
  char spelt[64];
  snprintf(spelt, sizeof spelt, "%d.%d.%d", YINZI_VERSION_MAJOR, YINZI_VERSION_MINOR,
           YINZI_VERSION_PATCH);
  CHECK(strncmp(YINZI_VERSION, spelt, strlen(spelt)) == 0);
  SAME(yinzi_version(), YINZI_VERSION);
  CHECK(yinzi_version_number() == YINZI_VERSION_NUMBER);
  CHECK(YINZI_OK == 0 && sizeof(YinziStatus) == 4);
  SAME(yinzi_last_error(), "");
  return 0;
}
