// No version or document says whether a shell works inside this machine's sandbox, so it is tried there.
import { randomUUID } from 'node:crypto'
import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { inject, perPlugin } from '../base/injection.ts'
import { messageOf } from '../base/unknown.ts'
import { fill } from '../command/script.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import type { Reason } from '../shared/reason.ts'
import { describeShell, type Shell } from '../shared/shell.ts'
import { runInFreshShell, START_LIMIT_MS } from './fresh-shell.ts'
import type { Rights } from './gate.ts'
import { kindOf } from './kinds/kinds.ts'
import { ShellLauncher } from './launcher.ts'
import { Backlog } from './output/backlog.ts'
import { StartFailures } from './start-failures.ts'

const MAX_OUTPUT_BYTES = 4096
const MAX_CAUSE_LENGTH = 300

/** Runs a line of our own in the confined shell. */
export type ConfinedRun = (script: string) => Promise<{ stdout: string; stderr: string; exitCode: number | null }>

/** Remembers, for each sandbox mode, whether a shell has started in it. A failure goes to `StartFailures`. */
@perPlugin
export class SandboxProbe {
  private readonly asked = new Set<string>()
  private readonly running = new Set<string>()

  constructor(
    @inject(ShellLauncher) private readonly launcher: ShellLauncher,
    @inject(StartFailures) private readonly failures: StartFailures,
  ) {}

  appliesTo(shell: Shell, mode: string | undefined): mode is string {
    return this.launcher.machine.isWindows && kindOf(shell).canBeConfined && mode !== undefined && mode !== FULL_ACCESS
  }

  /** Tries the shell in the background: once for each mode, or `again` while it is failing. */
  ask(shell: Shell, mode: string, again: boolean): void {
    const key = `${mode} ${shell.path}`
    const isDue = !this.asked.has(key) || (again && this.failures.causeOf(shell, mode) !== undefined)
    if (!isDue || this.running.has(key)) return
    this.asked.add(key)
    this.running.add(key)
    void inScratchWorkspace((workspace) => whyNotStarted(shell, this.runUnder(shell, mode, workspace)))
      .then((cause) => this.note(shell, mode, cause))
      .catch(() => this.asked.delete(key))
      .finally(() => this.running.delete(key))
  }

  /** Tries now, on any platform, a shell that would be confined in this mode. */
  async whyNotConfined(shell: Shell, mode: string): Promise<Reason | undefined> {
    if (mode === FULL_ACCESS || !kindOf(shell).canBeConfined) return undefined
    const cause = await inScratchWorkspace((workspace) => whyNotStarted(shell, this.runUnder(shell, mode, workspace)))
    if (cause === undefined) return undefined
    // Only Windows tries a failure in one mode again. Elsewhere each turn tries one that has no mode.
    this.failures.noteFailure(shell, cause, this.appliesTo(shell, mode) ? mode : undefined)
    return notInSandbox(shell, cause)
  }

  /** For a shell that starts in this mode. */
  async whyUnprotected(shell: Shell, mode: string): Promise<Reason | undefined> {
    if (mode === FULL_ACCESS || !kindOf(shell).language.scripts.write_outside) return undefined
    return inScratchWorkspace((workspace) => whyNotDenied(shell, this.runUnder(shell, mode, workspace)))
  }

  private note(shell: Shell, mode: string, cause: string | undefined): void {
    if (cause === undefined) this.failures.noteStart(shell, mode)
    else this.failures.noteFailure(shell, cause, mode)
  }

  private runUnder(shell: Shell, mode: string, workspaceRoot: string): ConfinedRun {
    const rights: Rights = { policy: { mode, workspaceRoot }, isEscalated: false, confirm() {} }
    return async (text) => {
      const sinks = { stdout: new Backlog(MAX_OUTPUT_BYTES), stderr: new Backlog(MAX_OUTPUT_BYTES) }
      const stop = new AbortController()
      const cancelTimer = this.launcher.machine.clock.after(START_LIMIT_MS, () => stop.abort(new Error('no answer')))
      const { exitCode } = await runInFreshShell(this.launcher, {
        launch: { shell, rights, variables: {} },
        request: { variables: {}, prelude: '', text },
        sinks,
        signal: stop.signal,
        adopt: (process) => void process.exited.then(() => process.release()),
      }).finally(cancelTimer)
      return { exitCode, stdout: sinks.stdout.bytes().toString(), stderr: sinks.stderr.bytes().toString() }
    }
  }
}

/** Starts the shell in an empty workspace, and has it write outside. */
export function examineSandbox(
  shell: Shell,
  confinedTo: (workspace: string) => ConfinedRun,
): Promise<Reason | undefined> {
  return inScratchWorkspace(async (workspace) => {
    const run = confinedTo(workspace)
    const cause = await whyNotStarted(shell, run)
    return cause === undefined ? whyNotDenied(shell, run) : notInSandbox(shell, cause)
  })
}

async function whyNotDenied(shell: Shell, run: ConfinedRun): Promise<Reason | undefined> {
  const MARKER = randomUUID()
  const { stdout } = await run(fill(kindOf(shell).language.scripts.write_outside ?? [], { MARKER }))
  return stdout.includes(`${MARKER} denied`) ? undefined : writeNotDenied(shell)
}

/** Never the user's: to confine a workspace, Windows' sandbox first sets rights on every file in it, and DSH stands still. */
async function inScratchWorkspace<Result>(use: (workspace: string) => Promise<Result>): Promise<Result> {
  const workspace = realpathSync.native(mkdtempSync(join(tmpdir(), 'shell-switch-probe-')))
  try {
    return await use(workspace)
  } finally {
    void rm(workspace, { recursive: true, force: true, maxRetries: 3 }).catch(() => {})
  }
}

/** A program that the sandbox breaks can exit 0 in silence, so only the marker counts. */
async function whyNotStarted(shell: Shell, run: ConfinedRun): Promise<string | undefined> {
  const MARKER = randomUUID()
  try {
    const script = kindOf(shell).language.scripts.probe_sandbox
    const { stdout, stderr, exitCode } = await run(script ? fill(script, { MARKER }) : `echo ${MARKER} started`)
    return stdout.includes(`${MARKER} started`) ? undefined : oneLine(`exit code ${exitCode} ${stderr}`)
  } catch (error) {
    return oneLine(messageOf(error))
  }
}

function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, MAX_CAUSE_LENGTH)
}

export function notInSandbox(shell: Shell, cause: string): Reason {
  return {
    code: 'not-in-sandbox',
    en: `${describeShell(shell)} did not start inside DSH's sandbox: ${cause}`,
    zh: `${describeShell(shell)} 未能在 DSH 的沙箱内启动：${cause}`,
  }
}

function writeNotDenied(shell: Shell): Reason {
  return {
    code: 'write-not-denied',
    en: `${describeShell(shell)} starts inside DSH's sandbox, but its write to the home folder was not denied. The sandbox does not protect files on this machine.`,
    zh: `${describeShell(shell)} 能在 DSH 的沙箱内启动，但它对主目录的写入没有被拒绝。沙箱在这台机器上不能保护文件。`,
  }
}
