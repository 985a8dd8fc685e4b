import type { Clock } from '../../base/clock.ts'
import { kindOf } from '../kinds/kinds.ts'
import { CHILD_STILL_RUNNING, type Ending, type Run } from './execution.ts'
import type { ShellLauncher } from './launcher.ts'
import { freshRequest, Marker } from './protocol.ts'
import type { ShellProcess } from './shell-process.ts'
import { notStartedError } from './start-failures.ts'

/** Generous, because WSL may have a virtual machine to boot. */
export const START_LIMIT_MS = 60_000
/** A prestarted shell that takes longer is stale. */
const ANSWER_LIMIT_MS = 5000

/** Runs a command in a process of its own: the prestarted one, or a new one if that does not answer. */
export async function runInFreshShell(launcher: ShellLauncher, run: Run, prestarted?: ShellProcess): Promise<Ending> {
  const { clock } = launcher.machine
  const ending = prestarted && (await runIn(prestarted, run, clock, ANSWER_LIMIT_MS))
  if (ending) return ending
  const process = await launcher.start(run.launch, 'fresh_shell', run.signal)
  const coldEnding = await runIn(process, run, clock, START_LIMIT_MS)
  if (coldEnding) return coldEnding
  run.signal.throwIfAborted()
  throw await notStartedError(process, run.launch.shell)
}

/** `undefined` if the command never ran. */
async function runIn(process: ShellProcess, run: Run, clock: Clock, limitMs: number): Promise<Ending | undefined> {
  const { launch, request, sinks, signal } = run
  run.adopt(process)
  if (signal.aborted) return void (await process.kill())
  const acknowledgement = new Marker()
  // Where no child can hold the pipes, the result need not wait while the shell and its sandbox are torn down.
  const completion = request.startsNoProcess ? new Marker() : undefined
  const frames = freshRequest(kindOf(launch.shell).language, request, acknowledgement, completion)
  process.isRelayed = Boolean(request.relayed?.length)
  const acknowledged = process.request(launch.rights, frames, acknowledgement, sinks)
  const kill = (): void => void process.kill()
  void acknowledged.then(clock.after(limitMs, kill))
  void acknowledged.then((hasBegun) => hasBegun && run.onBegin?.(process))
  signal.addEventListener('abort', kill)
  const [hasRun, fields] = await Promise.all([acknowledged, completion && process.untilMarker(completion, 1)])
  const exit = fields && !signal.aborted ? { exitCode: Number(fields[0]), signal: null } : await process.exited
  signal.removeEventListener('abort', kill)
  if (signal.aborted) await process.kill()
  if (!hasRun) return undefined
  const notes = process.hasExited && process.holdsPipes ? [CHILD_STILL_RUNNING] : []
  return { ...exit, notes, confinement: process.sandbox.confinement }
}
