import type { Machine } from '../../base/machine.ts'

/** What the guard keeps from harm. */
export interface Protection {
  pid: number
  parentPid: number
  /** As /proc gives it, to tell DSH from another process of its number. Empty where there is no /proc. */
  startTime: string
  /** What DSH's process may be called. */
  names: string[]
  commandLine: string
  /** The home folders, and every folder above them or above the workspace. */
  folders: string[]
  /** The workspace's, as `C:`. Empty unless on Windows. */
  drive: string
}

export type Harm = 'ends-dsh' | 'wipes-folder'

/** `homes` are those that a shell has besides the user's own. */
export function protectionOf(
  machine: Machine,
  workspace: string | string[] | undefined,
  homes: string[] = [],
): Protection {
  const { path, files, isWindows } = machine
  const workspaces = [workspace ?? []].flat()
  const withAncestors = (folder: string): string[] =>
    path.dirname(folder) === folder ? [folder] : [folder, ...withAncestors(path.dirname(folder))]
  const spellings = (folder: string): string[] => [path.resolve(folder), files.realPath(folder) ?? path.resolve(folder)]
  const folders = [
    ...[machine.home, ...homes].flatMap(spellings),
    ...workspaces.flatMap(spellings).map((folder) => path.dirname(folder)),
  ].flatMap(withAncestors)

  const [, name, status = ''] =
    /\((.*)\) (.*)/s.exec((!isWindows && files.read('/proc/self/stat')?.toString()) || '') ?? []
  const names = ['node', path.basename(process.execPath).replace(/\.exe$/i, ''), name ?? 'node']
  return {
    pid: process.pid,
    parentPid: process.ppid,
    startTime: status.split(' ')[19] ?? '',
    names: [...new Set(names.flatMap((stem) => (isWindows ? [stem, `${stem}.exe`] : stem)))],
    commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)].join(' '),
    folders: [...new Set(folders)],
    drive: isWindows ? (/^[a-z]:/i.exec(workspaces.at(-1) ?? '')?.[0] ?? 'C:') : '',
  }
}

/** Why it was refused, and what to do in its place. */
export function refusalOf(harm: Harm, { pid, drive }: Protection): string {
  if (harm === 'wipes-folder')
    return "it would recursively delete a drive's root, the home folder or a folder above the workspace, or everything in one. Check for an empty variable or a wrong directory, and name just what is to go."
  const byPort = drive
    ? '`netstat -ano` gives its id for `taskkill /F /T /PID <id>`'
    : '`kill $(lsof -ti tcp:<port> -sTCP:LISTEN)`'
  return `it would end DSH itself (node, process ${pid}), and with it every conversation. End just your own process: by its job, with job_kill, or by its port: ${byPort}.`
}
