// A name that means another program in this shell, or none.
import type { Ended, Hint } from './hint.ts'
import { calling } from './reading.ts'

const when = ({ windows }: Ended): boolean => windows !== undefined

export const WRONG_PROGRAMS: readonly Hint[] = [
  {
    when,
    output: /: (?:python3?|pip3?): (?:command )?not found/,
    advice:
      "no Python is on PATH, or only the Microsoft Store's stub: use `uv` or `conda` if there is one, or ask the user to install it",
  },
  {
    when,
    output: /\b(?:env|xargs|find): [^\n]{0,20}python3['’]?: No such file/,
    advice: 'Windows has no `python3` for a `#!` line or another program to start: write `python`, as in `python x.py`',
  },
  {
    when,
    call: calling(/^python3?$/),
    advice: (_, { exitCode, stdout, stderr }) =>
      (exitCode === 49 || exitCode === 9009) && !(stdout + stderr).trim()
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
    call: calling(/^(?:npm|pnpm|yarn)$/),
    output: /['"](?:bash|sh|rm|cp|cat|export|\.|[A-Z_]{3,40})[ ='"][^\n]{0,120}(?:is not recognized|内部或外部命令)/,
    advice:
      "a package's scripts run in cmd.exe, which has no bash: run that script's line here; its tools are in node_modules/.bin",
  },
  {
    when,
    call: calling(/^tar$/, /\.zip$/i),
    output: /\btar: This does not look like a tar archive/,
    advice: "this is GNU tar, which reads no zip files: use `unzip`, or Windows' own `C:/Windows/System32/tar.exe`",
  },
  {
    when,
    call: calling(/^patch$/),
    output: /^Hunk \d+ FAILED \d/m,
    advice:
      "BusyBox's patch has no fuzz: a hunk's context must match exactly, with as many lines after the change as before it. Or use the edit tool",
  },
  {
    when,
    call: calling(/^unzip$/),
    output: /\bunzip: can't open '[^\n']{0,200}\P{ASCII}[^\n'/]{0,100}\//u,
    advice: "BusyBox's unzip cannot make a folder with a non-ASCII name by itself: extract with `tar -xf FILE.zip`",
  },
  {
    when,
    output: /(?:ENOENT|No such file or directory|Cannot find module)[^\n]{0,60}['"](?:[A-Z]:\\{1,2}tmp\\|\/tmp\/)/,
    call: calling(/^(?:node|python[\d.]*|py)$/),
    advice:
      "to a Windows program, `/tmp` in its code is `C:\\tmp`, and not this shell's temp folder: pass the path as an argument, or read the variable TMPDIR",
  },
]
