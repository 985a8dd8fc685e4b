import { spawn, type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'

export interface Finished {
  exitCode: number | null
  stdout: string
  stderr: string
}

/** Runs a set-up step, and throws with its output if it fails. */
export async function mustRun(program: string, args: string[], options: SpawnOptionsWithoutStdio = {}) {
  const { exitCode, stdout, stderr } = await finished(spawn(program, args, options))
  if (exitCode !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${exitCode}\n${stdout}${stderr}`)
  return stdout
}

export async function finished(child: ChildProcessWithoutNullStreams): Promise<Finished> {
  child.stdin.end()
  const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return { exitCode, stdout, stderr }
}
