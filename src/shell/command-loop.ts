import type { Clock } from '../base/clock.ts'
import type { ProcessExit } from '../host/types.ts'
import type { Language } from './kinds/language.ts'
import type { Run } from './execution.ts'
import { START_LIMIT_MS } from './fresh-shell.ts'
import { epilogue, Marker, persistentRequest, readState, STATE_FIELD_COUNT, type ShellState } from './protocol.ts'
import type { ShellProcess } from './shell-process.ts'

/** How long an interrupted command may take to end before the whole shell is killed. */
const INTERRUPT_LIMIT_MS = 1000
const ANSWER_LIMIT_MS = 10_000
/** What bash exits with after an error in an expansion, such as `${x:?}`. */
const FATAL_ERROR_EXIT_CODE = 127

const TRAP_REMOVED =
  'this shell outlasts the call, so the EXIT trap was removed and has not run; clean up yourself, or put such commands in ( … )'

/** One process of a persistent shell, which runs command after command. */
export class CommandLoop {
  state: ShellState | undefined
  /** Once a trap was named, any call may reach a function that sets it. */
  private hasNamedTrap = false
  private readonly relayed = new Set<1 | 2>()

  constructor(
    readonly process: ShellProcess,
    private readonly language: Language,
    private readonly clock: Clock,
  ) {}

  /** `undefined` if the command never ran, and the shell is then gone. */
  async run(
    { launch, request, sinks, signal, onBegin }: Run,
    onSent: () => void,
  ): Promise<(ProcessExit & { notes: string[] }) | undefined> {
    const { process, language } = this
    const [acknowledgement, completion] = [new Marker(), new Marker()]
    const relayed = request.relayed?.filter((descriptor) => !this.relayed.has(descriptor)) ?? []
    for (const descriptor of relayed) this.relayed.add(descriptor)
    process.isRelayed = this.relayed.size > 0

    const exitTrap = request.exitTrap ?? (this.hasNamedTrap ? 'possible' : undefined)
    this.hasNamedTrap ||= exitTrap === 'named'
    const frames = persistentRequest(
      language,
      process.withChannel({ ...request, relayed, exitTrap }),
      [acknowledgement, completion],
      this.state,
    )
    const acknowledged = process.request(launch.rights, frames, acknowledgement, sinks)
    // A shell that is renewed starts again.
    const limitMs = this.state && !this.state.isLeaving ? ANSWER_LIMIT_MS : START_LIMIT_MS
    void acknowledged.then(this.clock.after(limitMs, () => void process.kill()))
    const completed = process.untilMarker(completion, STATE_FIELD_COUNT, 'ends there')
    void acknowledged.then((hasBegun) => hasBegun && onBegin?.(process))
    onSent()

    let interrupting: Promise<void> | undefined
    const interrupt = (): void => void (interrupting = this.interrupt(acknowledged, completed))
    signal.addEventListener('abort', interrupt)
    const [hasRun, fields] = await Promise.all([acknowledged, completed])
    signal.removeEventListener('abort', interrupt)
    // Or the helper could still signal the next command.
    await interrupting

    if (!hasRun) return undefined
    if (!fields) return process.channel.report(await process.exited)
    this.state = readState(fields, this.state)
    const { isLeaving, exitCode } = this.state
    if (isLeaving && !interrupting && request.mayExit && exitCode !== FATAL_ERROR_EXIT_CODE) {
      process.endInput()
      await process.exited
    }
    if (this.state.hasExitTrap && process.takesInput) await this.removeExitTrap()
    return process.channel.report(interrupting ? { exitCode: null, signal: 'SIGTERM' } : { exitCode, signal: null })
  }

  /** Not in a shell that has gone to a job: that ends with its command, so the trap fires in its time. */
  private async removeExitTrap(): Promise<void> {
    const { process, language, state } = this
    const marker = new Marker()
    const removed = process.untilMarker(marker, STATE_FIELD_COUNT, 'ends there')
    process.send(epilogue(language, marker, state))
    void removed.then(this.clock.after(ANSWER_LIMIT_MS, () => void process.kill()))
    if (await removed) process.channel.note(TRAP_REMOVED)
  }

  private async interrupt(acknowledged: Promise<boolean>, completed: Promise<unknown>): Promise<void> {
    const { process } = this
    // A shell that is still starting has no state to keep.
    if (process.innerPid === undefined || !(await acknowledged)) return process.kill()
    await process.interrupt(this.state?.backgroundPids ?? [])
    const cancelTimer = this.clock.after(INTERRUPT_LIMIT_MS, () => void process.kill())
    await completed
    cancelTimer()
    if (process.hasExited) await process.kill()
  }
}
