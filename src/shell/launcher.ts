import { randomUUID } from 'node:crypto'
import { pythonFolder } from '../base/encoding.ts'
import { inject, perPlugin } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { offerRipgrep } from '../command/applets/ripgrep.ts'
import { spelt } from '../command/new-folders.ts'
import { fill, readScripts } from '../command/script.ts'
import { Host } from '../host/host.ts'
import { hostFunction } from '../host/modules.ts'
import { isConfined } from '../shared/modes.ts'
import type { Shell } from '../shared/shell.ts'
import { Channel } from './channel.ts'
import { GATE, type Gate, type Rights } from './gate.ts'
import { kindOf } from './kinds/kinds.ts'
import { processTreeOf } from './process-tree.ts'
import { frame, freshRequest, Marker } from './protocol.ts'
import setUpFile from './scripts/set-up.sh'
import { ShellProcess } from './shell-process.ts'

const HELPER_LIMIT_MS = 10_000
const RIPGREP_PACKAGES = ['@deepseek-ai/dsh-tool-fs-search']
const SET_UP = readScripts<'set_up' | 'set_up_on_windows' | 'edit_for_git'>(setUpFile)

/** All that is fixed when a shell starts. It holds nothing of any command. */
export interface Launch {
  shell: Shell
  rights: Rights
  /** What the login profile exported. */
  variables: Record<string, string>
  /** The secrets that `passEnv` allows. Only a shell for the model's commands gets them. */
  passed?: Record<string, string>
}

/** Starts a shell through the gate, and sets it up. */
@perPlugin
export class ShellLauncher {
  private ripgrep: Promise<string | undefined> | undefined

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(GATE) private readonly gate: Gate,
    @inject(Machine) readonly machine: Machine,
  ) {}

  async start(launch: Launch, role: 'fresh_shell' | 'persistent_shell', signal?: AbortSignal): Promise<ShellProcess> {
    const { shell, rights, variables, passed = {} } = launch
    const { isWindows, platform } = this.machine
    const kind = kindOf(shell)
    const tag = platform === 'linux' && isConfined(rights.policy) ? randomUUID() : undefined
    const signOfLife = kind.hasFragileStart ? 'echo; ' : ''
    const bootstrap = [signOfLife + fill(kind.language.scripts[role]), tag].filter(Boolean).join(' # ')
    const ripgrep = await this.ripgrepFor(launch)
    const { handle, confinement } = await this.gate.spawn(shell, bootstrap, rights, signal)
    const tree = processTreeOf(handle, kind, isWindows, (script) => this.runHelper(launch, script), tag)
    const python = kind.windows === 'msys' || kind.windows === 'native' ? pythonFolder() : undefined
    const setUp = fill(isWindows ? SET_UP.set_up_on_windows : SET_UP.set_up, {
      KIND_SET_UP: kind.setUp?.(shell),
      PROFILE_VARIABLES: variables,
      PASSED_VARIABLES: passed,
      PASSED_PREFIXES:
        Object.keys(passed)
          .map((name) => `${name}=`)
          .join(';') || undefined,
      EDIT_FOR_GIT: fill(SET_UP.edit_for_git),
      NO_EDITOR: isConfined(rights.policy) ? "'core.editor=:'" : undefined,
      PYTHON_FOLDER: python,
      PYTHON_FOLDER_IN_SHELL: kind.windows === 'msys' ? python?.replace(/^(\w):/, '/$1') : python,
      LOCALE: platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    })
    const channel = new Channel((folder) => this.mayRunFrom(folder, rights))
    return new ShellProcess(
      handle,
      tree,
      { policy: rights.policy, confinement },
      frame(kind.language, [setUp, ...ripgrep].join('; ')),
      channel,
      Boolean(signOfLife),
    )
  }

  /** A confined agent must not have prepared what an unconfined shell runs. */
  private mayRunFrom(path: string, { policy }: Rights): boolean {
    return isConfined(policy) || !this.gate.exposedFolderOf([path])
  }

  /** Models expect `rg`, and DSH has one. */
  private async ripgrepFor({ shell, rights }: Launch): Promise<string[]> {
    const { hasOwnFiles, windows } = kindOf(shell)
    this.ripgrep ??= hostFunction<() => Promise<string>>(this.host, RIPGREP_PACKAGES, 'resolveRgPath')
      .then((resolve) => resolve?.())
      .catch(() => undefined)
    const path = hasOwnFiles ? undefined : await this.ripgrep
    if (!path || !this.mayRunFrom(path, rights)) return []
    return [offerRipgrep(spelt(path, windows))]
  }

  /**
   * Signals the processes of the shell that `launch` started. The helper gets that shell's policy, whatever the
   * conversation has now: with less it could not end them, and with more a pid from inside could reach outside.
   */
  private async runHelper({ shell, rights }: Launch, script: string): Promise<void> {
    await this.runScript({ shell, rights: { ...rights, confirm() {} }, variables: {} }, script)
  }

  /** Runs a script of our own to its end, and tells whether the shell took it. Never rejects. */
  async runScript(launch: Launch, text: string): Promise<boolean> {
    try {
      const process = await this.start(launch, 'fresh_shell')
      const cancelTimer = this.machine.clock.after(HELPER_LIMIT_MS, () => void process.kill())
      const marker = new Marker()
      const frames = freshRequest(kindOf(launch.shell).language, { variables: {}, prelude: '', text }, marker)
      const ignored = { write() {} }
      const hasRun = process.request(launch.rights, frames, marker, { stdout: ignored, stderr: ignored })
      await process.exited
      cancelTimer()
      process.release()
      return await hasRun
    } catch {
      return false
    }
  }
}
