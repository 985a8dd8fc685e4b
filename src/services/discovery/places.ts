// The leads that files alone give.
import { join, win32 } from 'node:path'
import { isFullPath, type Machine } from '../../base/machine.ts'
import type { ShellSource } from './candidate.ts'

/** A file or folder that may lead to a shell. */
export interface Lead {
  path: string
  source: ShellSource
}

/** Searched after PATH, which is short when a desktop starts DSH. */
const POSIX_FOLDERS = ['/bin', '/usr/bin', '/usr/local/bin']

export function posixLeads(machine: Machine, name: string): Lead[] {
  const usual = POSIX_FOLDERS.map((folder) => `${folder}/${name}`)
  return [...leads('PATH', onPath(machine, name)), ...leads('known-folder', existing(machine, usual))]
}

export function windowsLeads(machine: Machine): Lead[] {
  const variable = (name: string): string | undefined => machine.variable(name)
  const drive = `${variable('SystemDrive') ?? 'C:'}\\`
  const programFolders = [
    ...['ProgramW6432', 'ProgramFiles', 'ProgramFiles(x86)'].map(variable),
    ...under([drive], 'Program Files'),
    ...under([variable('LOCALAPPDATA')], 'Programs'),
  ]
  const scoops = scoopFolders(machine)
  // Chocolatey installs into `tools`.
  const tops = [drive, ...under([drive], 'tools')]
  const found = (source: ShellSource, ...paths: string[][]): Lead[] => leads(source, existing(machine, paths.flat()))
  return [
    ...leads('git', onPath(machine, 'git.exe')),
    ...found('known-folder', under(programFolders, 'Git')),
    ...found('scoop', under([variable('GIT_INSTALL_ROOT')], '.'), under(scoops, 'apps\\git\\current')),
    ...found('msys2', under(tops, 'msys64'), under(scoops, 'apps\\msys2\\current')),
    ...found('cygwin', under(tops, 'cygwin64'), under(tops, 'cygwin')),
    ...leads('PATH', onPath(machine, 'bash.exe')),
    ...found('github-desktop', gitHubDesktopGits(machine)),
  ]
}

/** Where Install BusyBox puts it. */
export function installedBusybox({ stateFolder }: Machine): string {
  return join(stateFolder, 'bin', 'busybox.exe')
}

/** Ours comes first. On PATH it may have the name that its author gives the Unicode build for x64 or arm64. */
export function busyboxLeads(machine: Machine): Lead[] {
  const others = ['busybox64u.exe', 'busybox64a.exe', 'busybox.exe'].flatMap((name) => onPath(machine, name))
  return [...leads('known-folder', existing(machine, [installedBusybox(machine)])), ...leads('PATH', others)]
}

function scoopFolders(machine: Machine): (string | undefined)[] {
  const usual = under([machine.home, machine.variable('ProgramData')], 'scoop')
  return [machine.variable('SCOOP'), machine.variable('SCOOP_GLOBAL'), ...usual]
}

/** A relative entry depends on the workspace, and a share that is offline would block DSH for many seconds. */
function onPath(machine: Machine, fileName: string): string[] {
  const folders = (machine.variable('PATH') ?? '')
    .split(machine.path.delimiter)
    .map((entry) => (machine.isWindows ? entry.replaceAll('"', '').trim() : entry))
    .filter((entry) => isFullPath(entry, machine) && !(machine.isWindows && /^[\\/]/.test(entry)))
  return existing(
    machine,
    folders.map((folder) => machine.path.join(folder, fileName)),
  )
}

/** Newest first. */
function gitHubDesktopGits(machine: Machine): string[] {
  return under([machine.variable('LOCALAPPDATA')], 'GitHubDesktop').flatMap((folder) =>
    (machine.files.list(folder) ?? [])
      .filter((name) => name.startsWith('app-'))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => win32.join(folder, name, 'resources\\app\\git')),
  )
}

function existing(machine: Machine, paths: string[]): string[] {
  return [...new Set(paths)].filter((path) => isFullPath(path, machine) && machine.files.stat(path))
}

function leads(source: ShellSource, paths: string[]): Lead[] {
  return paths.map((path) => ({ path, source }))
}

function under(folders: (string | undefined)[], name: string): string[] {
  return folders.flatMap((folder) => (folder ? [win32.join(folder, name)] : []))
}
