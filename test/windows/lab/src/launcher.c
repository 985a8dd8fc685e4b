// Stands in for Git for Windows' bin\bash.exe: sets PATH and MSYSTEM, starts usr\bin\bash.exe and waits for it.
#include <windows.h>
#include <shlwapi.h>
#include <stdio.h>

#define MAX_TEXT 65535

int wmain(void) {
  static wchar_t root[MAX_PATH], path[MAX_TEXT + 1], command_line[MAX_TEXT + 1];
  GetModuleFileNameW(NULL, root, MAX_PATH);
  PathRemoveFileSpecW(root);
  PathRemoveFileSpecW(root);

  const wchar_t *inherited = _wgetenv(L"PATH");
  _snwprintf(path, MAX_TEXT, L"PATH=%ls\\mingw64\\bin;%ls\\usr\\bin;%ls", root, root, inherited ? inherited : L"");
  _wputenv(path);
  _wputenv(L"MSYSTEM=MINGW64");

  STARTUPINFOW startup = {.cb = sizeof startup};
  PROCESS_INFORMATION bash;
  _snwprintf(command_line, MAX_TEXT, L"\"%ls\\usr\\bin\\bash.exe\" %ls", root, PathGetArgsW(GetCommandLineW()));
  if (!CreateProcessW(NULL, command_line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &bash)) return 127;

  DWORD exit_code;
  WaitForSingleObject(bash.hProcess, INFINITE);
  GetExitCodeProcess(bash.hProcess, &exit_code);
  return exit_code;
}
