import { inject, injectable } from 'tsyringe'
import type { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import { SettingsService } from '../settings/settings-service.ts'
import type { Clock } from '../system/clock.ts'
import type { FileSystem } from '../system/file-system.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import { ShellLauncher, type Launch } from './shell-launcher.ts'
import type { ShellProcess } from './shell-process.ts'

export const MAX_WAITING_SHELLS = 4
export const IDLE_LIMIT_MS = 3 * 60_000

interface WaitingShell {
  key: string
  /** `undefined` if it could not start. The next call then starts its own, and reports why. */
  process: Promise<ShellProcess | undefined>
  cancelExpiry: () => void
}

/** Shells that have started and wait for their one command: at most one for an agent, oldest first. */
@injectable()
export class PrestartPool implements Feature {
  private readonly waiting = new Map<string, WaitingShell>()
  private isOpen = false

  constructor(
    @inject(ShellLauncher) private readonly launcher: ShellLauncher,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(Tokens.clock) private readonly clock: Clock,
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
    const [oldest] = this.waiting.keys()
    if (oldest !== undefined && this.waiting.size >= MAX_WAITING_SHELLS) this.discard(oldest)
    this.waiting.set(agentId, {
      key,
      process: this.launcher.startFresh(launch).catch(() => undefined),
      cancelExpiry: this.clock.after(IDLE_LIMIT_MS, () => this.discard(agentId)),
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
  private keyOf(launch: Launch): string {
    const workspace = launch.policy && this.files.stat(launch.policy.workspaceRoot)?.identity
    return JSON.stringify([launch, workspace, this.files.stat(launch.shell.path)?.identity, this.machine.environment])
  }
}
