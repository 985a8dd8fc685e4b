import { inject, perPlugin } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import type { ProgramResult } from '../base/programs.ts'
import { fill } from '../command/script.ts'
import type { Reason } from '../shared/reason.ts'
import { describeShell, type Shell } from '../shared/shell.ts'
import { GATE, type Gate } from './gate.ts'
import { kindOf, startingEnvironment } from './kinds/kinds.ts'

export type ProbeAnswer = { ok: true; lines: string[]; ms: number } | { ok: false; reason: Reason }
export type Health = { ok: true; version: string; ms: number } | { ok: false; reason: Reason }

/** A bash that crashes at start can exit 0 in silence, so only this word counts as an answer. */
const KNOWN_WORD = 'shell-switch-ok'
/** Long enough for WSL to boot. */
const TIMEOUT_MS = 20_000
const MAX_CAUSE_LENGTH = 300

/** Asks a shell a fixed question, outside the sandbox. */
@perPlugin
export class ShellProbe {
  constructor(
    @inject(GATE) private readonly gate: Gate,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  /** The line travels in argv, so it has no backslashes and nothing that came from outside. */
  async ask(shell: Shell, script: string): Promise<ProbeAnswer> {
    const { machine } = this
    const env = { ...startingEnvironment(shell, machine), ...(machine.isWindows && { LC_ALL: 'C.UTF-8' }) }
    const start = machine.clock.now()
    const argv = kindOf(shell).argv(shell, `echo ${KNOWN_WORD}; ${script}`)
    const result = await this.gate.probe(argv, { timeoutMs: TIMEOUT_MS, env }, shell)
    if ('refusal' in result) return { ok: false, reason: result.refusal }
    const lines = result.stdout.toString().trimEnd().split(/\r?\n/)
    if (result.exitCode !== 0 || !lines.includes(KNOWN_WORD)) return { ok: false, reason: noAnswer(shell, result) }
    return { ok: true, lines: lines.slice(lines.indexOf(KNOWN_WORD) + 1), ms: machine.clock.now() - start }
  }

  /** Tells whether a shell that passed validation really starts. */
  async checkHealth(shell: Shell): Promise<Health> {
    const answer = await this.ask(shell, fill(kindOf(shell).language.scripts.print_version))
    return answer.ok ? { ok: true, version: answer.lines[0] ?? '', ms: answer.ms } : answer
  }
}

function noAnswer(shell: Shell, { exitCode, failure, stdout, stderr }: ProgramResult): Reason {
  // wsl.exe complains on stdout.
  const said = `${stderr.toString()} ${stdout.toString()}`.replace(/[\s\p{Cc}]+/gu, ' ').trim()
  const cause = [failure ?? `exit code ${exitCode}`, said.slice(0, MAX_CAUSE_LENGTH)].filter(Boolean).join(': ')
  const name = describeShell(shell)
  return {
    code: 'no-answer',
    en: `${name} did not answer a test command (${cause}).`,
    zh: `${name} 没有响应测试命令（${cause}）。`,
  }
}
