import type { Machine } from '../base/machine.ts'
import { kindOf } from './kinds/kinds.ts'
import { CHILD_STILL_RUNNING, type Ending, type Run } from './execution.ts'
import type { ShellLauncher } from './launcher.ts'
import { watchNewProcesses } from './linux-processes.ts'
import { freshRequest, Marker } from './protocol.ts'
import type { ShellProcess } from './shell-process.ts'
import { notStartedError } from './start-failures.ts'

/** Generous, because WSL may have a virtual machine to boot. */
export const START_LIMIT_MS = 60_000
/** A prestarted shell that takes longer is stale. */
const ANSWER_LIMIT_MS = 5000

/** Runs a command in a process of its own: the prestarted one, or a new one if that does not answer. */
export async function runInFreshShell(launcher: ShellLauncher, run: Run, prestarted?: ShellProcess): Promise<Ending> {
  const { machine } = launcher
  const ending = prestarted && (await runIn(prestarted, run, machine, ANSWER_LIMIT_MS))
  if (ending) return ending
  const process = await launcher.start(run.launch, 'fresh_shell', run.signal)
  const coldEnding = await runIn(process, run, machine, START_LIMIT_MS)
  if (coldEnding) return coldEnding
  run.signal.throwIfAborted()
  throw await notStartedError(process, run.launch.shell)
}

/** `undefined` if the command never ran. */
async function runIn(process: ShellProcess, run: Run, machine: Machine, limitMs: number): Promise<Ending | undefined> {
  const { launch, request, sinks, signal } = run
  run.adopt(process)
  const { language } = kindOf(launch.shell)
  const plain = language.scripts.run_and_report && request.plain
  if (signal.aborted) return void (await process.kill())

  const [acknowledgement, completion] = [new Marker(), new Marker()]
  const frames = freshRequest(language, process.withChannel(request), acknowledgement, plain && completion)
  // Windows' sandbox ends every child with the shell.
  const mayLeaveChild = plain?.startsProgram && !(machine.isWindows && process.sandbox.confinement)
  const leftNoChild = mayLeaveChild ? watchNewProcesses(machine) : () => true
  process.isRelayed = Boolean(request.relayed?.length)
  const acknowledged = process.request(launch.rights, frames, acknowledgement, sinks)
  const kill = (): void => void process.kill()
  void acknowledged.then(machine.clock.after(limitMs, kill))
  void acknowledged.then((hasBegun) => hasBegun && run.onBegin?.(process))
  signal.addEventListener('abort', kill)
  const [hasRun, fields] = await Promise.all([acknowledged, plain && process.untilMarker(completion, 1, 'goes on')])
  // Otherwise only the shell's exit shows whether a child holds the pipes.
  const isOver = fields && !signal.aborted && leftNoChild()
  if (isOver) process.endOutput()
  const exit = isOver ? { exitCode: Number(fields[0]), signal: null } : await process.exited
  signal.removeEventListener('abort', kill)
  if (signal.aborted) await process.kill()
  if (!hasRun) return undefined
  const ending = process.channel.report(exit)
  if (process.hasExited && process.holdsPipes) ending.notes.push(CHILD_STILL_RUNNING)
  return { ...ending, confinement: process.sandbox.confinement }
}
