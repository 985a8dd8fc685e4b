import type { ProcessExit } from '../../host/types.ts'
import { START_LIMIT_MS, type Run } from '../run/fresh-shells.ts'
import { Marker, type Language } from '../run/protocol.ts'
import type { Launch, ShellLauncher } from '../run/shell-launcher.ts'
import type { ShellProcess } from '../run/shell-process.ts'
import { interruptScript } from '../run/signal-scripts.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { Clock } from '../system/clock.ts'
import { epilogue, persistentRequest, readState, STATE_FIELD_COUNT, type ShellState } from './protocol.ts'

/** How long an interrupted command may take to end before the whole shell is killed. */
const INTERRUPT_LIMIT_MS = 1000
const ANSWER_LIMIT_MS = 10_000

/** One process that runs command after command. */
export class LiveShell {
  state: ShellState | undefined
  private readonly language: Language
  private readonly relayed = new Set<1 | 2>()

  constructor(
    readonly process: ShellProcess,
    readonly launch: Launch,
    private readonly launcher: ShellLauncher,
    private readonly clock: Clock,
  ) {
    this.language = SHELL_KINDS[launch.shell.kind].language
  }

  /** `undefined` if the command never ran, and the shell is then gone. */
  async run({ request, sinks, signal }: Run, onSent: () => void): Promise<ProcessExit | undefined> {
    const { process, language } = this
    const [acknowledgement, completion] = [new Marker(), new Marker()]
    const relayed = request.relayed?.filter((descriptor) => !this.relayed.has(descriptor)) ?? []
    for (const descriptor of relayed) this.relayed.add(descriptor)
    process.isRelayed = this.relayed.size > 0

    const frames =
      persistentRequest(language, { ...request, relayed }, acknowledgement, this.state) +
      epilogue(language, completion, this.state)
    const cancelTimer = this.clock.after(this.state ? ANSWER_LIMIT_MS : START_LIMIT_MS, () => void process.kill())
    const acknowledged = process.request(frames, acknowledgement, sinks).finally(cancelTimer)
    const completed = process.untilMarker(completion, STATE_FIELD_COUNT)
    onSent()

    let interrupting: Promise<void> | undefined
    const interrupt = (): void => void (interrupting = this.interrupt(acknowledged, completed))
    signal.addEventListener('abort', interrupt)
    const [hasRun, fields] = await Promise.all([acknowledged, completed])
    signal.removeEventListener('abort', interrupt)
    // Or the helper could still signal the next command.
    await interrupting

    if (!hasRun) return undefined
    if (!fields) return process.exited
    this.state = readState(fields, this.state)
    return interrupting ? { exitCode: null, signal: 'SIGTERM' } : { exitCode: this.state.exitCode, signal: null }
  }

  private async interrupt(acknowledged: Promise<boolean>, completed: Promise<unknown>): Promise<void> {
    const { process } = this
    // A shell that is still starting has no state to keep.
    if (process.innerPid === undefined || !(await acknowledged)) return process.kill()
    await this.launcher.runHelper(this.launch, interruptScript(process.innerPid, this.state?.backgroundPids ?? []))
    const cancelTimer = this.clock.after(INTERRUPT_LIMIT_MS, () => void process.kill())
    await completed
    cancelTimer()
    if (process.hasExited) await process.kill()
  }
}
