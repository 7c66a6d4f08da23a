/* Types pinyin key by key, as a front end does, and shows what the user would see. */
#include <stdio.h>
#include <stdlib.h>
#include <yinzi.h>

enum { PAGE_SIZE = 5 };

static void check(YinziStatus status) {
  if (status == YINZI_OK) return;
  fprintf(stderr, "yinzi: %s\n", yinzi_last_error());
  exit(1);
}

static void draw(YinziComposer *composer) {
  const char *text;
  check(yinzi_composer_preedit(composer, &text));
  printf("%-16s", text);
  for (size_t i = 0; i < PAGE_SIZE; i++) {
    check(yinzi_composer_candidate(composer, i, &text));
    if (!text) break;
    printf(" %zu.%s", i + 1, text);
  }
  printf("\n");
}

int main(int argc, char **argv) {
  YinziModel *model;
  YinziComposer *composer;
  check(yinzi_model_open(NULL, &model));
  check(yinzi_composer_new(model, &composer));
  yinzi_model_free(model); /* The composer keeps what it needs. */

  for (const char *key = argc > 1 ? argv[1] : "nihaoshijie"; *key; key++) {
    const char one_key[] = {*key, '\0'};
    check(yinzi_composer_type(composer, one_key));
    draw(composer);
  }

  const char *text;
  check(yinzi_composer_commit(composer, &text));
  printf("committed: %s\n", text);
  check(yinzi_composer_prediction(composer, 0, &text));
  if (text) printf("likely next: %s\n", text);

  yinzi_composer_free(composer);
  return 0;
}
