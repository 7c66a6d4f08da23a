/* Loading, using and unloading the library 1,000 times doesn't grow memory.
 *
 * This program calls nothing in the library directly, and must not be linked to it. It takes the
 * library's path as its argument, or else leaves the search to the loader. */
#include "check.h"

static void expect(bool holds, const char *what) { check_that(holds, what, "", __FILE__, 0); }

#ifdef _WIN32

#include <windows.h>

#include <psapi.h>

#define LIBRARY "yinzi.dll"
#define dlopen(path, flags) LoadLibraryW(WIDE(path))
#define dlsym(library, name) (void *)GetProcAddress(library, name)
#define dlclose(library) !FreeLibrary(library)
#define dlerror() "LoadLibraryW"

static bool is_loaded(const char *path) { return GetModuleHandleW(WIDE(path)) != NULL; }

static long peak_kib(void) {
  PROCESS_MEMORY_COUNTERS usage;
  expect(GetProcessMemoryInfo(GetCurrentProcess(), &usage, sizeof usage), "GetProcessMemoryInfo");
  return (long)(usage.PeakWorkingSetSize / 1024);
}

#else

#include <dlfcn.h>
#include <sys/resource.h>

#define LIBRARY "libyinzi.so.0"

static bool is_loaded(const char *path) { return dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL; }

static long peak_kib(void) {
  struct rusage usage;
  expect(getrusage(RUSAGE_SELF, &usage) == 0, "getrusage");
#ifdef __APPLE__
  return usage.ru_maxrss / 1024;
#else
  return usage.ru_maxrss;
#endif
}

#endif

#define LOAD(name)                                  \
  __typeof__(&yinzi_##name) name;                   \
  *(void **)&name = dlsym(library, "yinzi_" #name); \
  expect(name != NULL, #name)

static void use_once(const char *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  expect(library != NULL, library ? "" : dlerror());
  LOAD(model_open);
  LOAD(model_free);
  LOAD(composer_new);
  LOAD(composer_free);
  LOAD(composer_set_option);
  LOAD(composer_type);
  LOAD(composer_commit);

  YinziModel *model;
  YinziComposer *composer;
  const char *text;
  expect(model_open(NULL, &model) == YINZI_OK, "open");
  expect(composer_new(model, &composer) == YINZI_OK, "new");
  /* These two leave something behind: tables opened on first use, and the thread's message. */
  expect(composer_set_option(composer, "script", "traditional") == YINZI_OK, "script");
  expect(composer_set_option(composer, "script", "runes") != YINZI_OK, "runes");
  expect(composer_type(composer, "fa") == YINZI_OK, "type");
  expect(composer_commit(composer, &text) == YINZI_OK && *text, "commit");
  composer_free(composer);
  model_free(model);
  expect(dlclose(library) == 0, "dlclose");
}

int main(int argc, char **argv) {
  const char *path = argc > 1 ? argv[1] : LIBRARY;
  expect(!is_loaded(path), "the library is not loaded yet");
  for (int i = 0; i < 20; i++) use_once(path);
  long before = peak_kib();
  for (int i = 0; i < 1000; i++) use_once(path);
  long growth = peak_kib() - before;
  printf("grew by %ld KiB\n", growth);
  expect(is_loaded(path), "the library stays loaded");
  return growth > 256;
}
