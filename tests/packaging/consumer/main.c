/* Converts a sentence with the model at the path given, or with the built-in one. */
#include <stdio.h>
#include <string.h>
#include <yinzi.h>

int main(int argc, char **argv) {
  YinziModel *model;
  char *text;
  YinziStatus status = yinzi_model_open(argc > 1 ? argv[1] : NULL, &model);
  if (status == YINZI_OK) status = yinzi_convert(model, "jintiantianqihenhao", &text);
  puts(status == YINZI_OK ? text : yinzi_last_error());
  return status != YINZI_OK || strcmp(text, "今天天气很好") != 0;
}
