/* A reranker reorders conversions, outlives its handle, and is no loss when it cannot be opened. */
#include "check.h"

int main(void) {
  YinziModel *model;
  YinziComposer *composer;
  YinziReranker *reranker = NULL;
  OK(yinzi_model_open(NULL, &model));
  OK(yinzi_composer_new(model, &composer));
  FAILS(YINZI_NOT_FOUND, yinzi_reranker_open("absent", &reranker));
  FAILS(YINZI_CORRUPT, yinzi_reranker_open(YINZI_FIXTURES "/model-v1.yinzi", &reranker));
  CHECK(!reranker);
  setenv("HOME", "/absent", 1);
  unsetenv("XDG_DATA_HOME");
  unsetenv("LOCALAPPDATA");
  FAILS(YINZI_NOT_FOUND, yinzi_reranker_find(&(char *){NULL}));

  /* The tiny reranker likes 它. */
  OK(yinzi_reranker_open(YINZI_FIXTURES "/reranker/tiny.yinzi", &reranker));
  OK(yinzi_composer_set_reranker(composer, reranker));
  yinzi_reranker_free(reranker);
  retype(composer, "tahenhao");
  SAME(candidate(composer, 0), "它很好");
  OK(yinzi_composer_set_reranker(composer, NULL));
  CHECK(strcmp(candidate(composer, 0), "它很好") != 0);

  yinzi_composer_free(composer);
  yinzi_model_free(model);
  return 0;
}
