import { execFile } from 'node:child_process'
import { dirname } from 'node:path'
import type { Environment } from './machine.ts'

export interface ProgramOptions {
  timeoutMs: number
  /** Laid over this process's environment; `undefined` removes a name. */
  env?: Environment
  input?: string
}

export interface ProgramResult {
  /** `null` if the program could not start, timed out or was killed; `failure` then says which. */
  exitCode: number | null
  failure?: string
  stdout: Buffer
  stderr: Buffer
}

/** Runs our own fixed probes, outside any sandbox. Only `ProcessGate` calls it. */
export interface Programs {
  run(argv: readonly string[], options: ProgramOptions): Promise<ProgramResult>
}

export const systemPrograms: Programs = {
  run: ([program = '', ...args], { timeoutMs, env, input }) =>
    new Promise<ProgramResult>((resolve) => {
      const child = execFile(
        program,
        args,
        // Not in DSH's directory, which may be a workspace: Windows looks there for libraries.
        {
          cwd: dirname(program),
          env: { ...process.env, ...env },
          timeout: timeoutMs,
          windowsHide: true,
          encoding: 'buffer',
        },
        (error, stdout, stderr) => {
          if (!error || typeof error.code === 'number') resolve({ exitCode: Number(error?.code ?? 0), stdout, stderr })
          else
            resolve({
              exitCode: null,
              failure: error.killed ? `no answer in ${timeoutMs} ms` : String(error.code ?? error.signal),
              stdout,
              stderr,
            })
        },
      )
      child.stdin?.on('error', () => {}).end(input)
    }).catch((error: unknown) => ({
      exitCode: null,
      failure: String(error),
      stdout: Buffer.alloc(0),
      stderr: Buffer.alloc(0),
    })),
}
