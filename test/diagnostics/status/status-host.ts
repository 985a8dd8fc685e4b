import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { createPlugin } from '../../../src/index.ts'
import { systemFileSystem } from '../../../src/base/file-system.ts'
import { FETCH_TRANSPORT, RPC_CHANNEL, type Operation } from '../../../src/shared/routes.ts'
import { createFakeHost, type HostOptions } from '../../doubles/index.ts'

export const GIT_BASH = 'C:\\Program Files\\Git\\usr\\bin\\bash.exe'
export const MSYS2_BASH = 'C:\\msys64\\usr\\bin\\bash.exe'
const WSL = 'C:\\Windows\\System32\\wsl.exe'

interface Options extends HostOptions {
  config?: object
  bashes?: string[]
}

/** The plugin in a fake DSH on a fake Windows, which has WSL and these bashes. */
export async function statusHost({ config, bashes = [GIT_BASH, MSYS2_BASH], ...options }: Options = {}) {
  const home = mkdtempSync(join(tmpdir(), 'status-'))
  const host = await createFakeHost({ platform: 'win32', spawn: 'record', ...options })
  onTestFinished(async () => {
    await host.dispose()
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  })

  const windows = {
    bashes,
    distributions: ['Ubuntu', 'Debian'],
    /** The shells that were started. */
    started: [] as string[],
    shellsCrash: false,
  }

  async function run([program, ...args]: readonly string[]) {
    const printed = (stdout: Buffer, stderr = '') => ({ exitCode: 0, stdout, stderr: Buffer.from(stderr) })
    if (args.includes('-l') && program === WSL)
      return printed(Buffer.from(windows.distributions.join('\r\n'), 'utf16le'))
    if (program !== WSL && program.includes('System32')) return printed(Buffer.alloc(0))
    windows.started.push(program)
    if (windows.shellsCrash) return printed(Buffer.alloc(0), 'fatal error - CreateFileMapping')
    return printed(Buffer.from('shell-switch-ok\n5.2.37(1)-release\n'))
  }

  const files = () => [
    WSL,
    ...windows.bashes.flatMap((bash) => [
      bash,
      bash.replace('bash.exe', 'msys-2.0.dll'),
      bash.replace('usr\\bin\\bash.exe', bash === GIT_BASH ? 'cmd\\git.exe' : 'msys2.exe'),
    ]),
  ]
  const plugin = createPlugin({
    platform: 'win32',
    environment: {
      DSH_HOME: home,
      DSH_GIT_BASH_DIAG_FILE: join(home, 'log'),
      USERPROFILE: 'C:\\Users\\me',
      TEMP: 'C:\\Temp',
    },
    fileSystem: fakeFiles(files, home),
    programs: { run },
  })
  const unload = await host.load(plugin, config)

  function ask(operation: Operation, request: object = {}): Promise<any> {
    if (host.generation === '0.1') return host.rpc(RPC_CHANNEL, operation, request)
    const init = { method: 'POST', body: JSON.stringify(request) }
    return host.fetch(FETCH_TRANSPORT.path(operation), init).then((response) => response.json())
  }

  /** Gives DSH a Claude Code hook with this matcher. */
  function addHook(matcher: string) {
    const configPath = join(home, 'hooks.json')
    const row = { id: 'hooks', name: '@deepseek-ai/dsh-hooks-claude-code', config: { configPath } }
    writeFileSync(configPath, JSON.stringify({ PreToolUse: [{ matcher }] }))
    writeFileSync(join(home, 'cordis.patch.yml'), JSON.stringify([{ insert: [row] }]))
  }

  return { host, windows, unload, ask, addHook }
}

/** Only DSH's home is on the real disk. */
function fakeFiles(files: () => string[], home: string) {
  function stat(path: string) {
    if (path.startsWith(home)) return systemFileSystem.stat(path)
    const isDirectory = files().some((file) => file.startsWith(`${path}\\`))
    return isDirectory || files().includes(path) ? { isDirectory, isExecutable: true, identity: path } : undefined
  }
  return {
    stat,
    realPath: (path: string) => stat(path) && path,
    list: () => undefined,
    read(path: string) {
      if (path.startsWith(home)) return systemFileSystem.read(path)
      return stat(path) && Buffer.from(path.endsWith('bash.exe') ? 'GNU bash' : '')
    },
  }
}
