-- Types pinyin through LuaJIT's FFI: luajit typing.lua [PATH/libyinzi.so]
local ffi = require("ffi")

ffi.cdef([[
typedef struct YinziModel YinziModel;
typedef struct YinziComposer YinziComposer;
const char *yinzi_last_error(void);
int32_t yinzi_model_open(const char *path, YinziModel **out);
void yinzi_model_free(YinziModel *model);
int32_t yinzi_composer_new(const YinziModel *model, YinziComposer **out);
void yinzi_composer_free(YinziComposer *composer);
int32_t yinzi_composer_type(YinziComposer *composer, const char *keys);
int32_t yinzi_composer_candidate(YinziComposer *composer, size_t index, const char **out);
int32_t yinzi_composer_commit(YinziComposer *composer, const char **out);
]])
-- Global, so that the library stays loaded until the finalisers have run.
yinzi = ffi.load(arg[1] or "yinzi")

local function check(status)
  if status ~= 0 then error(ffi.string(yinzi.yinzi_last_error()), 2) end
end

local model_out, composer_out = ffi.new("YinziModel *[1]"), ffi.new("YinziComposer *[1]")
check(yinzi.yinzi_model_open(nil, model_out))
local model = ffi.gc(model_out[0], yinzi.yinzi_model_free)
check(yinzi.yinzi_composer_new(model, composer_out))
local composer = ffi.gc(composer_out[0], yinzi.yinzi_composer_free)

local text = ffi.new("const char *[1]")
check(yinzi.yinzi_composer_type(composer, "nihaoshijie"))
for index = 0, 4 do
  check(yinzi.yinzi_composer_candidate(composer, index, text))
  if text[0] == nil then break end
  print(index + 1 .. ". " .. ffi.string(text[0]))
end
check(yinzi.yinzi_composer_commit(composer, text))
print("committed: " .. ffi.string(text[0]))
