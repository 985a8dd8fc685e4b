import { inject, injectable } from 'tsyringe'
import type { ByteSink, Streams } from '../output/command-output.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { Clock } from '../system/clock.ts'
import { Tokens } from '../tokens.ts'
import type { Ending } from './execution.ts'
import { notStartedError } from './launch-errors.ts'
import { freshRequest, Marker, type ShellRequest } from './protocol.ts'
import { ShellLauncher, type Launch } from './shell-launcher.ts'
import type { ShellProcess } from './shell-process.ts'

/** Generous, because WSL may have a virtual machine to boot. */
export const START_LIMIT_MS = 60_000
/** A prestarted shell that takes longer is stale. */
const ANSWER_LIMIT_MS = 5000

export interface Run {
  launch: Launch
  request: ShellRequest
  sinks: Streams<ByteSink>
  /** Stops the command. */
  signal: AbortSignal
  /** Is given the process, and answers for ending it should it or a child outlast the command. */
  adopt(process: ShellProcess): void
}

/** Runs each command in a process of its own. */
@injectable()
export class FreshShells {
  constructor(
    @inject(ShellLauncher) private readonly launcher: ShellLauncher,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  async run(run: Run, prestarted?: ShellProcess): Promise<Ending> {
    const ending = prestarted && (await this.runIn(prestarted, run, ANSWER_LIMIT_MS))
    if (ending) return ending
    const process = await this.launcher.startFresh(run.launch, run.signal)
    const coldEnding = await this.runIn(process, run, START_LIMIT_MS)
    if (coldEnding) return coldEnding
    run.signal.throwIfAborted()
    throw notStartedError(process, await process.exited, run.launch)
  }

  /** `undefined` if the command never ran. */
  private async runIn(process: ShellProcess, run: Run, answerLimitMs: number): Promise<Ending | undefined> {
    const { launch, request, sinks, signal } = run
    run.adopt(process)
    if (signal.aborted) return void (await process.kill())
    const kill = (): void => void process.kill()
    const cancelTimer = this.clock.after(answerLimitMs, kill)
    signal.addEventListener('abort', kill)
    const acknowledgement = new Marker()
    // Where no child can hold the pipes, the result need not wait while the shell and its sandbox are torn down.
    const completion = request.startsNoProcess ? new Marker() : undefined
    const frames = freshRequest(SHELL_KINDS[launch.shell.kind].language, request, acknowledgement, completion)
    process.isRelayed = Boolean(request.relayed?.length)
    const acknowledged = process.request(frames, acknowledgement, sinks).finally(cancelTimer)
    const [hasRun, fields] = await Promise.all([acknowledged, completion && process.untilMarker(completion, 1)])
    const exit = fields && !signal.aborted ? { exitCode: Number(fields[0]), signal: null } : await process.exited
    signal.removeEventListener('abort', kill)
    if (signal.aborted) await process.kill()
    if (!hasRun) return undefined
    const notes = process.hasExited && process.holdsPipes ? [CHILD_STILL_RUNNING] : []
    return { ...exit, notes, confinement: process.confinement }
  }
}

export const CHILD_STILL_RUNNING =
  'a child process is still running; its further output is not shown, and it ends with this agent'
