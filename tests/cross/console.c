/* The command shows and reads Chinese in a Windows console, whatever the code page.
 * The argument is the command's path. */
#include "check.h"

#include <windows.h>

enum { CELLS = 1 << 16, PATIENCE_MS = 60000, PAUSE_MS = 50 };

static const char *command;
static HANDLE input, screen;

static HANDLE open_console(const wchar_t *name) {
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
  HANDLE handle = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                              &inherited, OPEN_EXISTING, 0, NULL);
  CHECK(handle != INVALID_HANDLE_VALUE);
  return handle;
}

static HANDLE start(const char *program, const char *arguments, DWORD flags, STARTUPINFOW startup) {
  char line[PATH_UNITS];
  PROCESS_INFORMATION process;
  snprintf(line, sizeof line, "\"%s\" %s", program, arguments);
  startup.cb = sizeof startup;
  CHECK(CreateProcessW(NULL, WIDE(line), NULL, NULL, TRUE, flags, NULL, NULL, &startup, &process));
  return process.hProcess;
}

static DWORD exit_code(HANDLE process) {
  DWORD code;
  CHECK(WaitForSingleObject(process, 2 * PATIENCE_MS) == WAIT_OBJECT_0);
  CHECK(GetExitCodeProcess(process, &code));
  return code;
}

/* Starts the command on a blank screen. */
static HANDLE yinzi(const char *arguments) {
  DWORD count;
  CHECK(FillConsoleOutputCharacterW(screen, L' ', CELLS, (COORD){0, 0}, &count));
  CHECK(SetConsoleCursorPosition(screen, (COORD){0, 0}));
  STARTUPINFOW startup = {.dwFlags = STARTF_USESTDHANDLES, .hStdInput = input,
                          .hStdOutput = screen, .hStdError = screen};
  return start(command, arguments, 0, startup);
}

/* Waits for `text` to be on the screen. */
static bool shows(const char *text) {
  static wchar_t cells[CELLS + 1];
  for (int waited = 0; waited < PATIENCE_MS; waited += PAUSE_MS, Sleep(PAUSE_MS)) {
    DWORD count;
    CHECK(ReadConsoleOutputCharacterW(screen, cells, CELLS, (COORD){0, 0}, &count));
    cells[count] = 0;
    if (wcsstr(cells, WIDE(text))) return true;
  }
  return false;
}

static void press(WORD key, wchar_t character) {
  for (int is_down = 1; is_down >= 0; is_down--) {
    DWORD count;
    INPUT_RECORD record = {KEY_EVENT, {{is_down, 1, key, 0, {character}, 0}}};
    CHECK(WriteConsoleInputW(input, &record, 1, &count));
  }
}

static void type(const wchar_t *text) {
  for (; *text; text++) press(*text < 128 ? LOBYTE(VkKeyScanW(*text)) : 0, *text);
}

static void answers_and_errors_are_shown(void) {
  CHECK(exit_code(yinzi("convert jintiantianqihenhao")) == 0 && shows("今天天气很好"));
  CHECK(exit_code(yinzi("pinyin 绿色")) == 0 && shows("lǜ sè"));
  CHECK(exit_code(yinzi("convert --model 没有这个 ni")) == 1 && shows("没有这个"));
}

static void typed_lines_are_read(void) {
  HANDLE process = yinzi("pinyin");
  type(L"银行\r");
  CHECK(shows("yín háng"));
  /* Control+Z ends the input. */
  press('Z', 0x1A);
  type(L"\r");
  CHECK(exit_code(process) == 0);
}

static void try_types(void) {
  HANDLE process = yinzi("try --no-reranker");
  CHECK(shows("Esc quits"));
  type(L"xiexie nihao ");
  CHECK(shows("谢谢你好"));
  /* The first closes the list of next words. */
  press(VK_ESCAPE, 0x1B);
  press(VK_ESCAPE, 0x1B);
  CHECK(exit_code(process) == 0);
}

int main(int argc, char **argv) {
  CHECK(argc > 1);
  command = argv[1];
  if (argc == 2) {
    /* Again, in a console of its own that needs no display. */
    char arguments[PATH_UNITS];
    snprintf(arguments, sizeof arguments, "\"%s\" again", command);
    STARTUPINFOW startup = {.dwFlags = STARTF_USESTDHANDLES,
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    return (int)exit_code(start(argv[0], arguments, CREATE_NO_WINDOW, startup));
  }
  input = open_console(L"CONIN$");
  screen = open_console(L"CONOUT$");
  const UINT code_pages[] = {437 /* The United States */, 936 /* GBK */};
  for (size_t i = 0; i < COUNT(code_pages); i++) {
    CHECK(SetConsoleCP(code_pages[i]) && SetConsoleOutputCP(code_pages[i]));
    answers_and_errors_are_shown();
    typed_lines_are_read();
    try_types();
  }
  return 0;
}
