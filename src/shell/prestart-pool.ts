import type { DisposerStack } from '../base/disposers.ts'
import { inject, perPlugin, type Feature } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { ShellLauncher, type Launch } from './launcher.ts'
import type { ShellProcess } from './shell-process.ts'

export const MAX_WAITING_SHELLS = 4
export const IDLE_LIMIT_MS = 3 * 60_000
/** On Windows, DSH 0.2 keeps a runner beside each shell that polls a hundred times a second. */
const WINDOWS_LIMITS = { count: 2, idleMs: 60_000 }

interface WaitingShell {
  key: string
  /** `undefined` if it could not start. The next call then starts its own, and reports why. */
  process: Promise<ShellProcess | undefined>
  cancelExpiry: () => void
}

/** Shells that have started and wait for their one command: at most one for an agent, oldest first. */
@perPlugin
export class PrestartPool implements Feature {
  private readonly waiting = new Map<string, WaitingShell>()
  private isOpen = false

  constructor(
    @inject(ShellLauncher) private readonly launcher: ShellLauncher,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  attach(steps: DisposerStack): void {
    const discardAll = (): void => this.waiting.forEach((_, agentId) => this.discard(agentId))
    this.isOpen = true
    steps.push(() => {
      this.isOpen = false
      discardAll()
    })
    steps.push(this.settings.changed.subscribe(() => this.isEnabled || discardAll()))
  }

  get isEnabled(): boolean {
    return this.isOpen && this.settings.current.prestart
  }

  prestart(agentId: string, launch: Launch): void {
    const key = this.keyOf(launch)
    if (!this.isEnabled || this.waiting.get(agentId)?.key === key) return
    this.discard(agentId)
    const { count, idleMs } = this.machine.isWindows
      ? WINDOWS_LIMITS
      : { count: MAX_WAITING_SHELLS, idleMs: IDLE_LIMIT_MS }
    const [oldest] = this.waiting.keys()
    if (oldest !== undefined && this.waiting.size >= count) this.discard(oldest)
    this.waiting.set(agentId, {
      key,
      process: this.launcher.start(launch, 'fresh_shell').catch(() => undefined),
      cancelExpiry: this.machine.clock.after(idleMs, () => this.discard(agentId)),
    })
  }

  async take(agentId: string, launch: Launch): Promise<ShellProcess | undefined> {
    const waiting = this.waiting.get(agentId)
    if (waiting && waiting.key === this.keyOf(launch)) return this.remove(agentId)?.process
    this.discard(agentId)
    return undefined
  }

  discard(agentId: string): void {
    void this.remove(agentId)?.process.then((process) => process?.kill())
  }

  private remove(agentId: string): WaitingShell | undefined {
    const waiting = this.waiting.get(agentId)
    this.waiting.delete(agentId)
    waiting?.cancelExpiry()
    return waiting
  }

  /** All that a shell takes in as it starts. A sandbox holds on to the workspace folder itself, not to its name. */
  private keyOf({ shell, rights: { policy }, variables, passed }: Launch): string {
    const { files, environment } = this.machine
    const identities = [shell.path, policy?.workspaceRoot].map((path) => path && files.stat(path)?.identity)
    return JSON.stringify([shell, policy, variables, passed, identities, environment])
  }
}
