/* A whole input method. Its keys come from the argument, where yours come from a toolkit. */
#include <stdio.h>
#include <stdlib.h>
#include <yinzi.h>

static void check(YinziStatus status) {
  if (status == YINZI_OK) return;
  fprintf(stderr, "yinzi: %s\n", yinzi_last_error());
  exit(1);
}

static void draw(const YinziView *view) {
  fprintf(stderr, "%-16s", view->preedit);
  for (size_t i = 0; i < view->candidate_count; i++) {
    const YinziChoice *choice = &view->candidates[i];
    fprintf(stderr, i == view->highlight ? " [%s %s]" : " %s %s", choice->label, choice->text);
  }
  fprintf(stderr, "%s\n", view->has_next_page ? " >" : "");
}

int main(int argc, char **argv) {
  YinziModel *model;
  YinziSession *session;
  check(yinzi_model_open(NULL, &model));
  check(yinzi_session_new(model, &session));
  yinzi_model_free(model); /* The session keeps what it needs. */

  for (const char *key = argc > 1 ? argv[1] : "nihaoshijie,2026!"; *key; key++) {
    bool handled;
    const YinziView *view;
    check(yinzi_session_press(session, *key, 0, &handled)); /* ASCII is its own keysym. */
    check(yinzi_session_view(session, &view));
    fputs(view->commit, stdout); /* Standard output is the text field. */
    if (!handled) putchar(*key);
    draw(view);
  }
  putchar('\n');
  yinzi_session_free(session);
  return 0;
}
