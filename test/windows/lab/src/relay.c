// relay.exe PROGRAM [ARG...]: runs a program with Windows pipes as its stdio, and copies to and from its own.
// node.exe cannot open a Linux pipe (EBADF).
#include <windows.h>
#include <shlwapi.h>

typedef struct {
  HANDLE from, to, pipe;
} Stream;

static DWORD WINAPI copy(void *argument) {
  Stream *stream = argument;
  char buffer[16384];
  DWORD count, written;
  while (ReadFile(stream->from, buffer, sizeof buffer, &count, NULL) && count > 0) {
    if (!WriteFile(stream->to, buffer, count, &written, NULL)) break;
  }
  return CloseHandle(stream->pipe);
}

// Puts a pipe behind one standard handle. Gives the program's end of it, and returns the copying thread.
static HANDLE relay(DWORD which, Stream *stream, HANDLE *program_end) {
  HANDLE own = GetStdHandle(which), read_end, write_end;
  CreatePipe(&read_end, &write_end, NULL, 0);
  if (which == STD_INPUT_HANDLE) {
    *stream = (Stream){.from = own, .to = write_end, .pipe = write_end};
    *program_end = read_end;
  } else {
    *stream = (Stream){.from = read_end, .to = own, .pipe = read_end};
    *program_end = write_end;
  }
  SetHandleInformation(own, HANDLE_FLAG_INHERIT, 0);
  SetHandleInformation(*program_end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return CreateThread(NULL, 0, copy, stream, 0, NULL);
}

// The program dies with the relay. Its children do not, just as when it is killed on Windows.
static void tie_to_relay(HANDLE process) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
  HANDLE job = CreateJobObjectW(NULL, NULL);
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, process);
}

int wmain(void) {
  static Stream input, output, errors;
  STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
  relay(STD_INPUT_HANDLE, &input, &startup.hStdInput);
  HANDLE writers[] = {relay(STD_OUTPUT_HANDLE, &output, &startup.hStdOutput),
                      relay(STD_ERROR_HANDLE, &errors, &startup.hStdError)};

  PROCESS_INFORMATION program;
  wchar_t *command_line = PathGetArgsW(GetCommandLineW());
  if (!CreateProcessW(NULL, command_line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &program)) return 127;
  tie_to_relay(program.hProcess);
  CloseHandle(startup.hStdInput);
  CloseHandle(startup.hStdOutput);
  CloseHandle(startup.hStdError);

  DWORD exit_code;
  WaitForSingleObject(program.hProcess, INFINITE);
  // Bounded, because a surviving child may hold the pipes open.
  WaitForMultipleObjects(2, writers, TRUE, 2000);
  GetExitCodeProcess(program.hProcess, &exit_code);
  return exit_code;
}
