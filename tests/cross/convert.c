/* The least that a host does, for each way of linking. */
#include "check.h"

int main(void) {
  enter_scratch_folder();
  YinziComposer *composer = new_composer();
  YinziUser *user;
  OK(yinzi_user_open("user.db", &user));
  OK(yinzi_composer_set_user(composer, user));
  retype(composer, "jintiantianqihenhao");
  SAME(commit(composer), "今天天气很好");
  yinzi_user_free(user);
  yinzi_composer_free(composer);
  return 0;
}
