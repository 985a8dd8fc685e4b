// What only memory knows of a command: that it runs, and its latest output.
import type { HostAgent } from '../host/agent.ts'
import type { CallFacts } from '../shared/call-facts.ts'
import type { LatestOutput, LiveCall } from '../shared/live.ts'
import { isConfined } from '../shared/modes.ts'
import { SHELL_LABELS } from '../shared/shell.ts'
import type { Execution } from '../shell/execution.ts'

/** Of each stream. It bounds every update of a card, however much is printed. */
const LATEST_BYTES = 4000
const LABEL_LENGTH = 200
const MAX_ENDED = 200
/** The model reads it. */
const STOP_REASON = 'by the user'

/** The output is read when a page asks for it, so a flood costs no more than a trickle. */
export class FollowedCommand {
  private job: CallFacts = {}
  private readonly label: string
  /** An ended command's buffers are let go. */
  private state: { execution: Execution } | { execution?: undefined; facts: CallFacts; latest: LatestOutput }

  constructor(
    execution: Execution,
    private readonly startedAt: number,
    onEnd: () => void,
  ) {
    this.state = { execution }
    this.label = execution.plan.command.slice(0, LABEL_LENGTH).toWellFormed()
    const end = (facts: CallFacts): void => {
      this.state = { facts, latest: latestOf(execution) }
      onEnd()
    }
    execution.finished.then(
      ({ exitCode, signal }) =>
        end({ ...whereOf(execution), exitCode, signal, ...(execution.isStopped && { stopped: true }) }),
      () => end({ cwd: whereOf(execution).cwd, unsandboxed: false, exitCode: null, signal: null }),
    )
  }

  get isRunning(): boolean {
    return this.state.execution !== undefined
  }

  /** All that may be saved. */
  get facts(): CallFacts {
    return { ...(this.state.execution ? whereOf(this.state.execution) : this.state.facts), ...this.job }
  }

  now(): LiveCall {
    const { state, label, facts } = this
    if (!state.execution) return { ...facts, label, latest: state.latest }
    const { execution } = state
    return {
      ...facts,
      label,
      latest: latestOf(execution),
      runningSince: this.startedAt,
      isStopping: execution.isStopped,
    }
  }

  becomeJob(facts: CallFacts): void {
    this.job = facts
  }

  stop(): boolean {
    this.state.execution?.stop(STOP_REASON)
    return this.isRunning
  }
}

/** One agent's running commands, and the latest of its jobs that have ended, by their call. */
export class FollowedCommands extends Map<string, FollowedCommand> {
  add(callId: string, command: FollowedCommand): void {
    this.delete(callId)
    this.set(callId, command)
    if (this.size <= MAX_ENDED) return
    const oldest = [...this].find(([, { isRunning }]) => !isRunning)
    if (oldest) this.delete(oldest[0])
  }

  callOfJob(jobId: string): string | undefined {
    return [...this].find(([, { facts }]) => facts.jobId === jobId)?.[0]
  }
}

/** Not in the container, because a job outlives a reload of the plugin. */
const BY_AGENT = new Map<string, FollowedCommands>()

export function commandsOf(agent: HostAgent): FollowedCommands {
  const known = BY_AGENT.get(agent.id)
  if (known) return known
  const commands = new FollowedCommands()
  agent.onEnd(() => BY_AGENT.delete(agent.id))
  BY_AGENT.set(agent.id, commands)
  return commands
}

/** The plan is made anew if the mode changes before the start. */
function whereOf({ plan: { folder, shell, rights } }: Execution): CallFacts {
  return { cwd: folder.onHost, shell: SHELL_LABELS[shell.kind], unsandboxed: !isConfined(rights.policy) }
}

function latestOf({ output }: Execution): LatestOutput {
  const [stdout, stderr] = [output.stdout.latest(LATEST_BYTES), output.stderr.latest(LATEST_BYTES)]
  return { stdout: stdout.text, stderr: stderr.text, ...((stdout.isCut || stderr.isCut) && { isCut: true }) }
}
