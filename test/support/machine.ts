import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { openLabSession } from '../windows/lab/session.ts'
import { baseEnvironment, type Environment } from './environment.ts'
import { privateFolder, removeFolder, SCRATCH } from './folders.ts'
import { DSH_SCRIPT, installedHost } from './install/host.ts'
import { finished, type Finished } from './run.ts'

/** Whether `platform: 'windows'` means the Wine lab on this computer. */
export const USES_WINE = process.platform !== 'win32'

export interface MachineOptions {
  platform?: 'native' | 'windows'
  /** The lab's code page, in place of its usual 1252 and 437. */
  codePage?: 936
  /** The lab's Node. The default is 24. */
  node?: 22 | 24
  /** Puts real PowerShell on the lab's PATH, in place of the quick stand-in. */
  powershell?: boolean
}

/** Where DSH runs: this computer, or the Wine lab. A "local" path is one that the test process can open. */
export interface Machine {
  /** A local scratch folder, deleted by `close`. */
  folder: string
  /** Node's arguments that start the `dsh` command. */
  dshArguments: string[]
  /** `cwd` is a local path. `env` adds to the machine's environment, and `undefined` removes a name. */
  spawnNode(args: string[], options?: { cwd?: string; env?: Environment }): ChildProcessWithoutNullStreams
  /** A local path as programs on the machine spell it. */
  path(localPath: string): string
  fileUrl(localPath: string): string
  localPath(path: string): string
  /** In the lab this also ends every process that was started there. */
  close(): Promise<void>
}

export async function openMachine(options: MachineOptions = {}): Promise<Machine> {
  if (options.platform === 'windows' && USES_WINE) return openLabSession(options)
  if (options.codePage || options.node) throw new Error('Only the Wine lab can choose its code page and Node')

  const host = await installedHost()
  const folder = privateFolder(SCRATCH)
  return {
    folder,
    dshArguments: [join(host, DSH_SCRIPT)],
    spawnNode: (args, { cwd = folder, env } = {}) =>
      spawn(process.execPath, args, { cwd, env: { ...baseEnvironment(), ...env } }),
    path: (localPath) => localPath,
    fileUrl: (localPath) => pathToFileURL(localPath).href,
    localPath: (path) => path,
    close: async () => removeFolder(folder),
  }
}

/** Runs the machine's Node to its end, without DSH. */
export function runNode(machine: Machine, ...command: Parameters<Machine['spawnNode']>): Promise<Finished> {
  return finished(machine.spawnNode(...command))
}
