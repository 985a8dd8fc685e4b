import { inject, injectable } from 'tsyringe'
import type { Reason } from '../../shared/reason.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { Clock } from '../system/clock.ts'
import type { FileSystem } from '../system/file-system.ts'
import { Machine } from '../system/machine.ts'
import type { ProgramResult, Programs } from '../system/programs.ts'
import { Tokens } from '../tokens.ts'

export type ProbeAnswer = { ok: true; lines: string[]; ms: number } | { ok: false; reason: Reason }

/** A bash that crashes at start can exit 0 in silence, so only this word counts as an answer. */
const KNOWN_WORD = 'shell-switch-ok'
/** Long enough for WSL to boot. */
const TIMEOUT_MS = 20_000
const MAX_CAUSE_LENGTH = 300
/** Each of these makes bash run code of someone else's before ours, and a probe is not confined. */
const NO_START_UP_CODE = { BASH_ENV: undefined, ENV: undefined, SHELLOPTS: undefined, BASHOPTS: undefined }

/** Runs a fixed line of our own in a shell, started as it is for the model's commands. */
@injectable()
export class ShellProbe {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(Tokens.programs) private readonly programs: Programs,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  /** `script` travels in argv, so it has no backslashes and nothing that came from outside. */
  async ask(shell: Shell, script: string): Promise<ProbeAnswer> {
    const kind = SHELL_KINDS[shell.kind]
    const env = {
      ...kind.environment?.(shell, this.machine, this.files),
      ...NO_START_UP_CODE,
      ...(kind.runtime === 'cygwin' && { LC_ALL: 'C.UTF-8' }),
    }
    const start = this.clock.now()
    const argv = kind.argv(shell, `echo ${KNOWN_WORD}; ${script}`)
    const result = await this.programs.run(argv, { timeoutMs: TIMEOUT_MS, env })
    const lines = result.stdout.toString().trimEnd().split(/\r?\n/)
    if (result.exitCode !== 0 || !lines.includes(KNOWN_WORD)) return { ok: false, reason: noAnswer(shell, result) }
    return { ok: true, lines: lines.slice(lines.indexOf(KNOWN_WORD) + 1), ms: this.clock.now() - start }
  }
}

function noAnswer(shell: Shell, { exitCode, failure, stdout, stderr }: ProgramResult): Reason {
  // wsl.exe complains on stdout.
  const said = `${stderr.toString()} ${stdout.toString()}`.replace(/[\s\p{Cc}]+/gu, ' ').trim()
  const cause = [failure ?? `exit code ${exitCode}`, said.slice(0, MAX_CAUSE_LENGTH)].filter(Boolean).join(': ')
  const name = `${SHELL_LABELS[shell.kind]} (${shell.distribution ?? shell.path})`
  return {
    code: 'no-answer',
    en: `${name} did not answer a test command (${cause}).`,
    zh: `${name} 没有响应测试命令（${cause}）。`,
  }
}
