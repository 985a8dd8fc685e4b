import 'reflect-metadata'
import { posix, win32 } from 'node:path'
import type { FileSystem } from '../../src/base/file-system.ts'
import type { ProgramOptions, ProgramResult } from '../../src/base/programs.ts'

export const GIT = 'C:\\Program Files\\Git'
export const GIT_BASH = `${GIT}\\usr\\bin\\bash.exe`
export const WSL = 'C:\\Windows\\System32\\wsl.exe'
export const HOME = 'C:\\Users\\me'
export const TEMP = `${HOME}\\AppData\\Local\\Temp`

export const BASH = 'binary GNU bash, version %s'
export const ZSH = 'binary ZSH_VERSION'
/** The build that is supported on Windows. */
export const BUSYBOX = 'binary BusyBox v1.39.0 UTF-8</activeCodePage>'
const GIT_FSTAB = 'none / cygdrive binary,posix=0,noacl,user 0 0\nnone /tmp usertemp binary,posix=0,noacl 0 0\n'

type Reply = { exitCode?: number | null; failure?: string; stdout?: string | Buffer; stderr?: string }
type Program = (args: string[], options: ProgramOptions) => Reply | Promise<Reply>

/** A Windows with nothing installed. Chain `installGit()` and the like, and give `overrides` to `createPlugin`. */
export function fakeWindows(environment: Record<string, string | undefined> = {}): FakeMachine {
  return new FakeMachine('win32', {
    SystemDrive: 'C:',
    SystemRoot: 'C:\\Windows',
    ProgramFiles: 'C:\\Program Files',
    'ProgramFiles(x86)': 'C:\\Program Files (x86)',
    ProgramData: 'C:\\ProgramData',
    USERNAME: 'me',
    USERPROFILE: HOME,
    LOCALAPPDATA: `${HOME}\\AppData\\Local`,
    TEMP,
    TMP: TEMP,
    Path: 'C:\\Windows\\System32',
    // The log is a real file. Pass DSH_HOME too if the test starts a conversation, whose record is one as well.
    DSH_GIT_BASH_DIAG_FILE: process.platform === 'win32' ? '\\\\.\\nul' : '/dev/null',
    ...environment,
  }).folder(TEMP)
}

export function fakeLinux(environment: Record<string, string | undefined> = {}): FakeMachine {
  return new FakeMachine('linux', {
    HOME: '/home/me',
    TMPDIR: '/tmp',
    PATH: '/usr/bin',
    DSH_GIT_BASH_DIAG_FILE: '/dev/null',
    ...environment,
  })
}

export class FakeMachine {
  /** Every program that was started. */
  readonly runs: string[][] = []
  /** Every look at the disk, as `stat <path>`. */
  readonly looks: string[] = []
  readonly registry: Record<string, Record<string, string>> = {}
  codePage = 437
  readonly overrides
  readonly environment: Record<string, string | undefined>
  readonly #path: typeof posix
  readonly #entries = new Map<
    string,
    { path: string; text?: string; target?: string; version: number; isExecutable?: boolean }
  >()
  readonly #programs = new Map<string, Program>()
  #version = 0

  constructor(platform: NodeJS.Platform, environment: Record<string, string | undefined>) {
    this.environment = environment
    this.#path = platform === 'win32' ? win32 : posix
    const programs = { run: (argv: readonly string[], options: ProgramOptions) => this.#run([...argv], options) }
    const registry = { values: async (key: string) => this.#registryValues(key) }
    this.overrides = { platform, environment, fileSystem: this.#fileSystem(), programs, registry }
    if (platform === 'win32') this.file('C:\\Windows\\System32\\cmd.exe')
  }

  folder(path: string): this {
    const parent = this.#path.dirname(path)
    if (parent !== path) this.folder(parent)
    if (!this.#entries.has(this.#key(path))) this.#entries.set(this.#key(path), { path, version: this.#version++ })
    return this
  }

  file(path: string, text = 'binary', { isExecutable = true } = {}): this {
    this.folder(this.#path.dirname(path))
    this.#entries.set(this.#key(path), { path, text, isExecutable, version: this.#version++ })
    return this
  }

  link(path: string, target: string): this {
    this.folder(this.#path.dirname(path))
    this.#entries.set(this.#key(path), { path, target, version: this.#version++ })
    return this
  }

  remove(path: string): this {
    for (const key of this.#entries.keys()) if (key.startsWith(this.#key(path))) this.#entries.delete(key)
    return this
  }

  program(path: string, behaviour: Program, text?: string): this {
    this.#programs.set(this.#key(path), behaviour)
    return this.file(path, text)
  }

  installGit(root = GIT): this {
    for (const file of ['git-bash.exe', 'bin\\bash.exe', 'bin\\sh.exe']) this.file(`${root}\\${file}`)
    return this.installMinGit(root).#bash(`${root}\\usr\\bin\\bash.exe`)
  }

  installMinGit(root: string): this {
    for (const file of ['cmd\\git.exe', 'mingw64\\bin\\git.exe', 'usr\\bin\\msys-2.0.dll'])
      this.file(`${root}\\${file}`)
    this.folder(`${root}\\mingw64\\libexec\\git-core`).file(`${root}\\etc\\fstab`, GIT_FSTAB)
    return this.#bash(`${root}\\usr\\bin\\sh.exe`)
  }

  installMsys2(root = 'C:\\msys64'): this {
    this.file(`${root}\\msys2.exe`).file(`${root}\\usr\\bin\\msys-2.0.dll`)
    this.file(`${root}\\etc\\fstab`, 'none / cygdrive binary,posix=0,noacl,user 0 0\n')
    return this.#bash(`${root}\\usr\\bin\\bash.exe`)
  }

  installCygwin(root = 'C:\\cygwin64'): this {
    this.file(`${root}\\Cygwin.bat`).file(`${root}\\bin\\cygwin1.dll`)
    this.file(`${root}\\etc\\fstab`, 'none /cygdrive cygdrive binary,posix=0,user 0 0\n')
    return this.#bash(`${root}\\bin\\bash.exe`)
  }

  /** The first distribution is the default. */
  installWsl(distributions = ['Ubuntu'], drivePrefix = '/mnt/'): this {
    this.file('C:\\Windows\\System32\\bash.exe')
    return this.program(WSL, (args) => {
      if (args[0] === '-l') {
        const text = distributions.map((name) => `${name}\r\n`).join('') || 'There are no installed distributions.\r\n'
        return { exitCode: distributions.length > 0 ? 0 : 4294967295, stdout: Buffer.from(text, 'utf16le') }
      }
      const name = args[0] === '--distribution' ? args[1] : distributions[0]
      if (!distributions.includes(name)) return { exitCode: 1, stdout: 'There is no distribution with that name.' }
      return answerProbe(args, ['/home/me', name, `${drivePrefix}c/`])
    })
  }

  #bash(path: string): this {
    return this.program(path, (args) => answerProbe(args, ['/home/me', TEMP.replaceAll('\\', '/')]), BASH)
  }

  #registryValues(key: string): Record<string, string> {
    return key.endsWith('\\Nls\\CodePage') ? { OEMCP: String(this.codePage) } : (this.registry[key] ?? {})
  }

  async #run(argv: string[], options: ProgramOptions): Promise<ProgramResult> {
    this.runs.push(argv)
    const program = this.#programs.get(this.#key(this.#find(argv[0])?.path ?? argv[0]))
    const reply = program ? await program(argv.slice(1), options) : { exitCode: null, failure: 'ENOENT' }
    const { exitCode = 0, failure, stdout = '', stderr = '' } = reply as Reply
    return { exitCode, failure, stdout: Buffer.from(stdout), stderr: Buffer.from(stderr) }
  }

  #fileSystem(): FileSystem {
    const look = (how: string, path: string) => {
      this.looks.push(`${how} ${path}`)
      return this.#find(path)
    }
    return {
      stat(path) {
        const entry = look('stat', path)
        return (
          entry && {
            isDirectory: entry.text === undefined,
            isExecutable: entry.isExecutable ?? true,
            identity: String(entry.version),
          }
        )
      },
      realPath: (path) => look('realPath', path)?.path,
      read(path) {
        const text = look('read', path)?.text
        return text === undefined ? undefined : Buffer.from(text)
      },
      list: (path) => {
        const folder = look('list', path)
        if (!folder || folder.text !== undefined) return undefined
        const paths = [...this.#entries.values()].map((entry) => entry.path).filter((each) => each !== folder.path)
        return paths
          .filter((each) => this.#key(this.#path.dirname(each)) === this.#key(folder.path))
          .map((each) => this.#path.basename(each))
      },
    }
  }

  /** Follows links in every part of the path. */
  #find(path: string) {
    const parent = this.#path.dirname(path)
    const realParent = parent === path ? undefined : this.#find(parent)?.path
    const entry = this.#entries.get(
      this.#key(realParent ? this.#path.join(realParent, this.#path.basename(path)) : path),
    )
    return entry?.target ? this.#find(entry.target) : entry
  }

  #key(path: string): string {
    const key = this.#path.join(path, this.#path.sep)
    return this.#path === win32 ? key.toLowerCase() : key
  }
}

/** Plays a shell for the plugin's fixed probes: the known word, then its version or what it knows of its paths. */
function answerProbe(args: string[], pathFacts: string[]): Reply {
  const script = args[args.indexOf('-c') + 1]
  const lines = [/^echo (\S+);/.exec(script)[1], ...(script.includes('_VERSION') ? ['5.2.37(1)-release'] : pathFacts)]
  return { stdout: `${lines.join('\n')}\n` }
}
