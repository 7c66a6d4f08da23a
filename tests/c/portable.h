/* The POSIX calls that the tests use, on Windows too. Paths are UTF-8 everywhere, as Yinzi's are. */
#ifndef YINZI_TEST_PORTABLE_H
#define YINZI_TEST_PORTABLE_H

#define _XOPEN_SOURCE 700
#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_UNITS = 4096 };

#ifdef _WIN32

#include <direct.h>
#include <wchar.h>

/* Declared here because <windows.h> takes many plain words, such as `near`, for its macros. */
__declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned, unsigned long, const char *, int,
                                                        wchar_t *, int);

static inline wchar_t *widen(const char *text, wchar_t *units) {
  enum { UTF8_CODE_PAGE = 65001 };
  MultiByteToWideChar(UTF8_CODE_PAGE, 0, text, -1, units, PATH_UNITS);
  return units;
}

#define WIDE(text) widen(text, (wchar_t[PATH_UNITS]){0})
#undef access
#define access(path, mode) _waccess(WIDE(path), mode)
#define chdir(path) _wchdir(WIDE(path))
#define fopen(path, mode) _wfopen(WIDE(path), WIDE(mode))
#define mkdir(path, mode) _wmkdir(WIDE(path))
#define opendir(path) _wopendir(WIDE(path))
#define readdir _wreaddir
#define closedir _wclosedir
#define remove(path) _wremove(WIDE(path))
#define rename(from, to) _wrename(WIDE(from), WIDE(to))
#define setenv(name, value, overwrite) _wputenv_s(WIDE(name), WIDE(value))
#define unsetenv(name) setenv(name, "", 1)

typedef _WDIR Folder;

static wchar_t *scratch_folder;

static inline bool make_and_enter_scratch_folder(void) {
  wchar_t prefix[32];
  swprintf(prefix, sizeof prefix / sizeof *prefix, L"音字-%d-", getpid());
  scratch_folder = _wtempnam(NULL, prefix);
  return scratch_folder && _wmkdir(scratch_folder) == 0 && _wchdir(scratch_folder) == 0;
}

static inline void remove_tree(const wchar_t *path) {
  if (_wremove(path) == 0 || _wchdir(path) != 0) return;
  _WDIR *folder = _wopendir(L".");
  for (struct _wdirent *entry; folder && (entry = _wreaddir(folder));)
    if (wcscmp(entry->d_name, L".") && wcscmp(entry->d_name, L"..")) remove_tree(entry->d_name);
  if (folder) _wclosedir(folder);
  if (_wchdir(L"..") == 0) _wrmdir(path);
}

static inline void remove_scratch_folder(void) { remove_tree(scratch_folder); }

#else

#include <ftw.h>

typedef DIR Folder;

static char scratch_folder[PATH_UNITS];

static inline bool make_and_enter_scratch_folder(void) {
  const char *base = getenv("TMPDIR");
  snprintf(scratch_folder, sizeof scratch_folder, "%s/音字-XXXXXX", base ? base : "/tmp");
  return mkdtemp(scratch_folder) && chdir(scratch_folder) == 0;
}

static inline int remove_entry(const char *path, const struct stat *s, int type, struct FTW *at) {
  (void)s, (void)type, (void)at;
  return remove(path);
}

static inline void remove_scratch_folder(void) {
  nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#endif
#endif
