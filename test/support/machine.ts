import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { baseEnvironment, type Environment } from './environment.ts'
import { SCRATCH } from './folders.ts'
import { DSH_SCRIPT, installedHost } from './install/host.ts'

/** Where DSH runs: this computer, or the Wine lab. A "local" path is one that the test process can open. */
export interface Machine {
  /** The local folder that holds scratch homes and workspaces. */
  scratch: string
  /** Node's arguments that start the `dsh` command. */
  dshArguments: string[]
  /** `cwd` is a local path. `env` adds to the machine's environment, and `undefined` removes a name. */
  spawnNode(args: string[], options?: { cwd?: string; env?: Environment }): ChildProcessWithoutNullStreams
  /** A local path as programs on the machine spell it. */
  path(localPath: string): string
  fileUrl(localPath: string): string
  localPath(path: string): string
}

export async function nativeMachine(): Promise<Machine> {
  return {
    scratch: SCRATCH,
    dshArguments: [join(await installedHost(), DSH_SCRIPT)],
    spawnNode: (args, { cwd, env } = {}) =>
      spawn(process.execPath, args, { cwd, env: { ...baseEnvironment(), ...env } }),
    path: (localPath) => localPath,
    fileUrl: (localPath) => pathToFileURL(localPath).href,
    localPath: (path) => path,
  }
}
