import { spawn } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, relative, resolve, win32 } from 'node:path'
import { pathToFileURL } from 'node:url'
import { baseEnvironment, type Environment } from '../../support/environment.ts'
import { CACHE, privateFolder, removeFolder, SCRATCH } from '../../support/folders.ts'
import { DSH_SCRIPT, HOST_NAME, installHostFor } from '../../support/install/host.ts'
import type { Machine, MachineOptions } from '../../support/machine.ts'
import { mustRun } from '../../support/run.ts'

const LAB = resolve(process.env.DSH_TEST_LAB ?? join(CACHE, 'windows-lab'))
const DRIVE_C = join(LAB, 'drive_c')
const HOST = join(DRIVE_C, 'dsh', HOST_NAME)
const WINE = join(import.meta.dirname, 'wine.sh')
const FOR_POWERSHELL = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off', LAB_CONSOLE: '1' }

let building: Promise<void> | undefined

/** Builds what is missing or out of date: minutes the first time, a moment afterwards. */
export function buildLab(): Promise<void> {
  return (building ??= build())
}

/** A Wine of its own, with its own processes, registry and temp folder. Only the other files on drive C: are shared. */
export async function openLabSession({ codePage, node = 24, powershell }: MachineOptions): Promise<Machine> {
  await buildLab()
  const prefix = createPrefix()
  const folder = privateFolder(join(HOST, 'scratch'))
  // Process ids repeat from one Wine to the next, so files named after them would collide in a shared folder.
  const temp = join(folder, 'Temp')
  mkdirSync(temp)
  if (powershell) moveLocalAppData(prefix, join(folder, 'Local'))
  const defaults = {
    DSH_TELEMETRY_DISABLED: '1',
    TEMP: windowsPath(temp),
    TMP: windowsPath(temp),
    ...(powershell && FOR_POWERSHELL),
  }
  const wineEnvironment = {
    LAB,
    LAB_LOCALE: codePage === 936 ? 'zh_CN.UTF-8' : undefined,
    LAB_DOTNET: powershell ? '1' : undefined,
    WINEPREFIX: prefix,
    WINEPATH: `C:\\node${node};C:\\python${powershell ? ';C:\\powershell' : ''}`,
    HOME: process.env.HOME,
    PATH: process.env.PATH,
  }
  const preload = windowsPath(join(import.meta.dirname, 'preload.cjs'))
  const nodeCommand = ['run', 'C:\\relay.exe', `C:\\node${node}\\node.exe`, '--require', preload]

  return {
    folder,
    dshArguments: [windowsPath(join(HOST, DSH_SCRIPT))],
    spawnNode: (args, { cwd = folder, env } = {}) =>
      spawn(WINE, [...nodeCommand, ...args], {
        cwd,
        env: { ...wineEnvironment, LAB_ENV: forPreload({ ...defaults, ...env }) },
      }),
    path: windowsPath,
    fileUrl: (path) => pathToFileURL(windowsPath(path), { windows: true }).href,
    localPath,
    async close() {
      await mustRun(WINE, ['stop'], { env: wineEnvironment })
      removeFolder(prefix)
      removeFolder(folder)
    },
  }
}

async function build(): Promise<void> {
  if (process.platform !== 'linux') throw new Error('The Windows tests run on Windows, or under Wine on Debian 12')
  await mustRun(join(import.meta.dirname, 'build.sh'), [LAB], { env: baseEnvironment() })
  await installHostFor({ os: ['win32'], cpu: ['x64'] }, HOST)
}

function createPrefix(): string {
  const prefix = privateFolder(SCRATCH)
  cpSync(join(LAB, 'registry'), prefix, { recursive: true })
  mkdirSync(join(prefix, 'dosdevices'))
  symlinkSync(DRIVE_C, join(prefix, 'drive_c'))
  symlinkSync(DRIVE_C, join(prefix, 'dosdevices', 'c:'))
  symlinkSync('/', join(prefix, 'dosdevices', 'z:'))
  return prefix
}

/** PowerShell keeps its caches there, and finds the folder through the registry. */
function moveLocalAppData(prefix: string, folder: string): void {
  mkdirSync(folder)
  const file = join(prefix, 'user.reg')
  const value = JSON.stringify(windowsPath(folder))
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^("Local ?AppData"=(?:str\(2\):)?).*/gim, `$1${value}`))
}

function forPreload(env: Environment): string {
  return JSON.stringify(env, (_name, value) => value ?? null)
}

function windowsPath(path: string): string {
  const onDriveC = relative(DRIVE_C, path)
  return onDriveC.startsWith('..') ? win32.join('Z:\\', resolve(path)) : win32.join('C:\\', onDriveC)
}

function localPath(path: string): string {
  const root = { C: DRIVE_C, Z: '/' }[/^([a-z]):[\\/]/i.exec(path)?.[1].toUpperCase()]
  if (!root) throw new Error(`${path} is not an absolute path on the lab's drive C: or Z:`)
  return join(root, path.slice(2).replaceAll('\\', '/'))
}
