import { appendFile, mkdir, readFile, stat, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { DisposerStack } from './disposers.ts'
import { inject, perPlugin, type Named } from './injection.ts'
import { Machine } from './machine.ts'
import { messageOf } from './unknown.ts'

/** Where warnings go besides the file: DSH's log, or the terminal. */
export const WARNING_SINK: Named<WarningSink> = 'warning sink'
export type WarningSink = (message: string) => void

export const MAX_LOG_BYTES = 256 * 1024
const MAX_TEXT_LENGTH = 2000

/** One JSON object a line, `{time, event, …}`. It never holds a command, its output or a variable's value. */
@perPlugin
export class DiagnosticLog {
  readonly path: string
  private pending = ''
  private writing: Promise<void> = Promise.resolve()
  private hasFailed = false

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(WARNING_SINK) private readonly sink: WarningSink,
  ) {
    const chosen = machine
      .variable('DSH_GIT_BASH_DIAG_FILE')
      ?.trim()
      .replace(/^(["'])(.*)\1$/, '$2')
      .replace(/^~(?=[\\/])/, () => machine.home)
    this.path = chosen ? resolve(chosen) : join(machine.stateFolder, 'diagnostics.log')
  }

  record(event: string, details: object): void {
    const entry = { time: new Date(this.machine.clock.now()).toISOString(), event, ...details }
    if (!this.pending) this.writing = this.writing.then(() => this.write())
    this.pending += `${JSON.stringify(entry, shortenText)}\n`
  }

  warn(event: string, message: string, details: object = {}): void {
    this.sink(message)
    this.record(event, { message, ...details })
  }

  /** A stack whose failed steps are logged. */
  newStack(): DisposerStack {
    return new DisposerStack((error) => this.warn('undo', `a step was not undone: ${messageOf(error)}`))
  }

  /** Resolves when everything recorded so far is on disk. */
  flush(): Promise<void> {
    return this.writing
  }

  private async write(): Promise<void> {
    const lines = this.pending
    this.pending = ''
    try {
      await mkdir(dirname(this.path), { recursive: true })
      await appendFile(this.path, lines, { mode: 0o600 })
      if ((await stat(this.path)).size > MAX_LOG_BYTES) await this.dropOlderHalf()
    } catch (error) {
      if (!this.hasFailed) this.sink(`cannot write the diagnostic log: ${messageOf(error)}`)
      this.hasFailed = true
    }
  }

  private async dropOlderHalf(): Promise<void> {
    const newer = (await readFile(this.path)).subarray(-MAX_LOG_BYTES / 2)
    await writeFile(this.path, newer.subarray(newer.indexOf('\n') + 1))
  }
}

function shortenText(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.slice(0, MAX_TEXT_LENGTH) : value
}
