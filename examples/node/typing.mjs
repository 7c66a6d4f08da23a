// Types pinyin through Koffi: npm install && node typing.mjs [PATH/libyinzi.so]
import koffi from "koffi";

const library = koffi.load(process.argv[2] ?? "libyinzi.so.0");
const lastError = library.func("const char *yinzi_last_error()");

/** Binds a function that returns a status, so that a failure throws. */
function bind(declaration) {
  const call = library.func(`int32_t yinzi_${declaration}`);
  return (...args) => {
    if (call(...args) !== 0) throw new Error(lastError());
  };
}

/** Calls a function whose last parameter is its result. */
function ask(call, ...args) {
  const out = [null];
  call(...args, out);
  return out[0];
}

const openModel = bind("model_open(const char *path, _Out_ void **out)");
const newComposer = bind("composer_new(void *model, _Out_ void **out)");
const type = bind("composer_type(void *composer, const char *keys)");
const candidate = bind("composer_candidate(void *composer, size_t index, _Out_ const char **out)");
const commit = bind("composer_commit(void *composer, _Out_ const char **out)");

const model = ask(openModel, null);
const composer = ask(newComposer, model);
type(composer, "nihaoshijie");
for (let index = 0; index < 5; index++) {
  const text = ask(candidate, composer, index);
  if (text === null) break;
  console.log(`${index + 1}. ${text}`);
}
console.log(`committed: ${ask(commit, composer)}`);

library.func("void yinzi_composer_free(void *composer)")(composer);
library.func("void yinzi_model_free(void *model)")(model);
