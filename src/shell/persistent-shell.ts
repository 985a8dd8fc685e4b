import { isDeepStrictEqual } from 'node:util'
import { inject, perAgent } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import { CommandLoop } from './command-loop.ts'
import { DIRECTORY_MEMORY, mayInherit, notRunError, type DirectoryMemory } from './directory-memory.ts'
import { CHILD_STILL_RUNNING, type Ending, type Run } from './execution.ts'
import { kindOf } from './kinds/kinds.ts'
import { ShellLauncher, type Launch } from './launcher.ts'
import type { PersistentTurn } from './plan.ts'
import { NO_DIRECTORY_EXIT_CODE } from './protocol.ts'
import { notStartedError } from './start-failures.ts'

const NEXT_CALL = 'the next call gets a new shell in the last directory, without the old variables and functions'
const NOTES = {
  ended: `the shell has ended; ${NEXT_CALL}`,
  reset: `the shell had to be reset to stop the command; ${NEXT_CALL}`,
  handedOver: `the shell went to the job with this command; ${NEXT_CALL}`,
  ownShell: 'the job runs in a new shell of its own, without the variables and functions from earlier calls',
  replaced: 'this is a new shell: variables and functions from earlier calls are gone',
}

/** One agent's lasting shell, and its successors. */
@perAgent
export class PersistentShell {
  private live: CommandLoop | undefined
  /** What `sandboxOf` gave for the last command. */
  private sandbox: unknown
  /** Whether the model may count on state that it has not been told is lost. */
  private isStateExpected: boolean
  /** Whether a shell was replaced, and no result has said so yet. */
  private isLossUntold = false
  private queue: Promise<unknown> = Promise.resolve()
  private isBusy = false
  /** Counts the calls of `close`. A command from before one keeps no shell after it. */
  private era = 0

  constructor(
    @inject(HostAgent) agent: HostAgent,
    @inject(ShellLauncher) private readonly launcher: ShellLauncher,
    @inject(DIRECTORY_MEMORY) private readonly memory: DirectoryMemory,
  ) {
    this.isStateExpected = agent.hasHistory
  }

  /** Commands take turns. The next may go once this one has been ended or handed over. */
  takeTurn(): Turn {
    const turn = new Turn(this.era, this.queue)
    this.queue = Promise.all([this.queue, turn.ended]).then(() => {})
    return turn
  }

  /** A command that goes to a job takes its shell along. Returns a note for the model. */
  handOver(turn: Turn): string {
    turn.isHandedOver = true
    turn.end()
    if (turn.shell) this.giveUp(turn.shell)
    return turn.shell ? NOTES.handedOver : NOTES.ownShell
  }

  close(): void {
    this.era++
    this.retire()
  }

  /** Ends the present process. A command that is running is left to finish first, also if it moves to a job meanwhile. */
  retire(): void {
    if (!this.isBusy) void this.live?.process.kill()
    this.live = undefined
  }

  async run(run: Run, { base, staysPut }: PersistentTurn, turn: Turn): Promise<Ending> {
    const { request } = run
    run.signal.throwIfAborted()
    // Outdated rights would otherwise cost the shell that is ready under the present ones.
    run.launch.rights.confirm()
    const last = staysPut ? this.memory.read() : undefined
    const lastPath = last && mayInherit(last, run.launch.rights.policy?.mode) ? last.path : undefined
    const runAt = (directory: string | undefined): Run => ({ ...run, request: { ...request, directory } })
    // A turn that became a job while it queued must not take the shell that later calls are using.
    if (!turn.isHandedOver) {
      const sandbox = this.sandboxOf(run.launch)
      if (!isDeepStrictEqual(this.sandbox, sandbox)) this.retire()
      this.sandbox = sandbox
      const ending =
        this.live && (await this.runIn(this.live, runAt(lastPath ? undefined : request.directory), base, turn))
      if (ending) return ending
      if (!this.live) this.isLossUntold ||= this.isStateExpected
    }
    const process = await this.launcher.start(run.launch, 'persistent_shell', run.signal)
    run.adopt(process)
    const shell = new CommandLoop(process, kindOf(run.launch.shell).language, this.launcher.machine.clock)
    const ending = await this.runIn(shell, runAt(lastPath ?? request.directory), base, turn)
    if (ending) return ending
    run.signal.throwIfAborted()
    const error = await notStartedError(process, run.launch.shell)
    if (!lastPath || (await process.exited).exitCode !== NO_DIRECTORY_EXIT_CODE) throw error
    this.memory.write(undefined)
    throw notRunError(
      `a new shell cannot enter the last directory, ${lastPath} (${process.startUpText.split(': ').at(-1)}), so the next one starts in ${base}`,
    )
  }

  private async runIn(shell: CommandLoop, run: Run, base: string, turn: Turn): Promise<Ending | undefined> {
    const { process } = shell
    if (run.signal.aborted) return void (shell.state ?? (await process.kill()))
    if (!turn.isHandedOver) {
      this.live = turn.shell = shell
      this.isBusy = true
    }
    // A job's shell has no state worth an interrupt.
    run.signal.addEventListener('abort', () => turn.isHandedOver && void process.kill())
    const exit = await shell
      .run(run, () => turn.isHandedOver && process.endInput())
      .finally(() => {
        turn.shell = undefined
        if (!turn.isHandedOver) this.isBusy = false
      })
    const { confinement } = process.sandbox

    if (turn.isHandedOver) {
      await process.exited
      return (
        exit && { ...exit, notes: [...exit.notes, ...(process.holdsPipes ? [CHILD_STILL_RUNNING] : [])], confinement }
      )
    }
    const isRetired = turn.era !== this.era || this.live !== shell
    if (isRetired) void process.kill()
    if (isRetired || process.hasExited) this.live = undefined
    if (!exit) return undefined
    const path = shell.state?.directory
    if (path) this.memory.write({ path, base, mode: run.launch.rights.policy?.mode })
    const notes = [...exit.notes, ...(this.isLossUntold ? [NOTES.replaced] : [])]
    // A cancelled call has no result to carry the news, so the next one does.
    this.isLossUntold &&= run.signal.aborted
    this.isStateExpected = !process.hasExited || run.signal.aborted
    if (process.hasExited) notes.push(run.signal.aborted ? NOTES.reset : NOTES.ended)
    if (process.hasExited && process.holdsPipes) notes.push(CHILD_STILL_RUNNING)
    return { ...exit, notes, confinement }
  }

  /** What a shell must not outlive. A sandbox holds on to the workspace folder itself, not to its name. */
  private sandboxOf({ shell, rights: { policy }, passed }: Launch): unknown {
    return [
      shell,
      policy,
      passed,
      policy && policy.mode !== FULL_ACCESS && this.launcher.machine.files.stat(policy.workspaceRoot)?.identity,
    ]
  }

  private giveUp(shell: CommandLoop): void {
    if (this.live === shell) this.live = undefined
    this.isBusy = this.isStateExpected = this.isLossUntold = false
    // It then exits by itself after the command.
    shell.process.endInput()
  }
}

export class Turn {
  /** Set while the command runs in the agent's shell. */
  shell: CommandLoop | undefined
  isHandedOver = false
  private readonly event = Promise.withResolvers<void>()
  readonly ended = this.event.promise
  readonly end = this.event.resolve

  constructor(
    readonly era: number,
    readonly earlierTurns: Promise<unknown>,
  ) {}
}
