/* The host's clock gives the date, and is asked only when an input needs it. */
#include "check.h"

static bool in_beijing(void *data, int64_t *unix_seconds, int32_t *utc_offset) {
  int *calls = data;
  *unix_seconds = 1700000000;
  *utc_offset = 8 * 3600;
  return ++*calls == 1;
}

static size_t dates_on_first_page(YinziComposer *composer, const char *text) {
  size_t count = 0;
  for (size_t index = 1; index < 5; index++) count += !!strstr(candidate(composer, index), text);
  return count;
}

int main(void) {
  int calls = 0;
  YinziComposer *composer = new_composer();
  FAILS(YINZI_NULL_ARGUMENT, yinzi_composer_set_clock(NULL, in_beijing, &calls));
  OK(yinzi_composer_set_clock(composer, in_beijing, &calls));
  retype(composer, "nihao");
  CHECK(dates_on_first_page(composer, "-") == 0 && calls == 0);
  retype(composer, "rq");
  CHECK(dates_on_first_page(composer, "2023-11-15") == 1 && calls == 1);

  /* This time the clock declines. */
  retype(composer, "rq");
  CHECK(dates_on_first_page(composer, "-") == 0 && calls == 2);
  OK(yinzi_composer_set_clock(composer, NULL, NULL));
  CHECK(dates_on_first_page(composer, "-") == 1 && calls == 2);

  retype(composer, "v123");
  SAME(commit(composer), "一百二十三");
  yinzi_composer_free(composer);
  return 0;
}
