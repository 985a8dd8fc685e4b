// A name that means another program under Git Bash, or none.
import type { Failure, Hint } from './hint.ts'

const when = ({ isOnWindows }: Failure): boolean => isOnWindows

export const WRONG_PROGRAMS: readonly Hint[] = [
  {
    when,
    output: /: (?:python3?|pip3?): (?:command )?not found/,
    advice:
      "no Python is on PATH, or only the Microsoft Store's stub: use `uv` or `conda` if there is one, or ask the user to install it",
  },
  {
    when,
    command: /\bpython3?\b/,
    advice: (_, { exitCode, output }) =>
      (exitCode === 49 || exitCode === 9009) && !output.trim()
        ? "this may have been the Microsoft Store's stub of Python, which runs nothing: call `python` directly, or `py`"
        : undefined,
  },
  {
    when,
    output: /\blink(?:\.exe)?: (?:extra operand|missing operand|cannot create link)/,
    advice:
      "this `link` is the shell's own and not MSVC's linker: give the linker's full path, or build with `cmd /c 'vcvars64.bat && …'`",
  },
  {
    when,
    command: /\.zip\b/i,
    output: /\btar: This does not look like a tar archive/,
    advice: "this is GNU tar, which reads no zip files: use `unzip`, or Windows' own `C:/Windows/System32/tar.exe`",
  },
]
