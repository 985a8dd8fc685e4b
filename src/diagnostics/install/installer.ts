import { createHash, randomUUID } from 'node:crypto'
import { mkdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { isRecord, messageOf } from '../../base/unknown.ts'
import { DiscoveryService } from '../../services/discovery/discovery-service.ts'
import { installedBusybox } from '../../services/discovery/places.ts'
import { Trust } from '../../services/validation/trust.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import type { BusyboxOffer, BusyboxRelease, InstallOutcome, InstallProgress } from '../../shared/busybox.ts'
import type { Reason } from '../../shared/reason.ts'
import { cancelled, diskFull, noRelease, notWritten, removed, wrongHash, wrongSize } from './reasons.ts'
import { PinnedBusybox } from './release.ts'

/** A virus scanner holds a new program open for a moment, and Windows cannot rename it meanwhile. */
const RENAME_PAUSES_MS = [50, 200, 750, 2000]

/** Installs the pinned BusyBox, when the user asks for it. */
@perPlugin
export class BusyboxInstaller {
  private progress: InstallProgress = { step: 'idle' }
  private running?: { outcome: Promise<InstallOutcome>; controller: AbortController }

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(Trust) private readonly trust: Trust,
    @inject(PinnedBusybox) private readonly pinned: PinnedBusybox,
  ) {}

  get path(): string {
    return installedBusybox(this.machine)
  }

  /** What would be fetched, whether that would help, and how far it has come. */
  offer(): BusyboxOffer | undefined {
    const { release } = this.pinned
    if (!release) return undefined
    const isNeeded = !this.discovery.choose({ ...this.settings.current, dialect: 'busybox' }).ok
    const isGone = this.isGone() && ['idle', 'installed'].includes(this.progress.step)
    return { release, isNeeded, progress: isGone ? { step: 'failed', reason: removed(this.path) } : this.progress }
  }

  /** Downloads it, unless the user gives the `file`. A second request joins the one that is under way. Never rejects. */
  install(file?: Buffer): Promise<InstallOutcome> {
    if (this.running) return this.running.outcome
    const controller = new AbortController()
    this.progress = { step: 'downloading', receivedBytes: 0 }
    const outcome = this.attempt(file, controller.signal)
      .catch((error: unknown) => notWritten(this.path, messageOf(error)))
      .then((reason): InstallOutcome => {
        this.running = undefined
        return (this.progress = reason ? { step: 'failed', reason } : { step: 'installed', path: this.path })
      })
    this.running = { outcome, controller }
    return outcome
  }

  async cancel(): Promise<void> {
    this.running?.controller.abort()
    await this.running?.outcome
  }

  private async attempt(file: Buffer | undefined, signal: AbortSignal): Promise<Reason | undefined> {
    const { release } = this.pinned
    if (!release) return noRelease
    // Discovery announces only a difference, so it must have seen the file go before it can see it come back.
    if (this.isGone()) this.lookAgain()
    const content = file ?? (await this.installed(release)) ?? (await this.download(release, signal))
    if (signal.aborted) return cancelled
    if (!Buffer.isBuffer(content)) return content
    const failure = mismatch(content, release) ?? (await this.land(content, release))
    if (failure) return failure
    this.lookAgain()
    return this.trust.objection(this.path)
  }

  private async download(release: BusyboxRelease, signal: AbortSignal): Promise<Buffer | Reason> {
    // Loaded here, so that DSH's start does not pay for it.
    const { download } = await import('./download.ts')
    return download(release, this.machine, signal, (receivedBytes) => {
      this.progress = { step: 'downloading', receivedBytes }
    })
  }

  /** The program appears whole or not at all. One that is already right is left alone, since it may be running. */
  private async land(content: Buffer, release: BusyboxRelease): Promise<Reason | undefined> {
    if (await this.installed(release)) return undefined
    const { path } = this
    const part = `${path}.${randomUUID()}.part`
    let code: unknown = 'ENOENT'
    try {
      await mkdir(dirname(path), { recursive: true })
      await writeFile(part, content, { flag: 'wx', mode: 0o755, flush: true })
      await renameWhenFree(part, path)
    } catch (error) {
      code = codeOf(error)
    }
    await rm(part, { force: true }).catch(() => {})
    // Read back, because a scanner may have taken it, and another process may have installed it.
    if (await this.installed(release)) return undefined
    await rmdir(dirname(path)).catch(() => {})
    if (code === 'ENOSPC' || code === 'EDQUOT') return diskFull(dirname(path))
    return code === 'ENOENT' ? removed(path) : notWritten(path, String(code))
  }

  private async installed(release: BusyboxRelease): Promise<Buffer | undefined> {
    const content = await readFile(this.path).catch(() => undefined)
    return content && !mismatch(content, release) ? content : undefined
  }

  /** Only an install that succeeded leaves the folder. */
  private isGone(): boolean {
    const { files } = this.machine
    return files.stat(dirname(this.path))?.isDirectory === true && !files.stat(this.path)
  }

  /** The files are looked at before `refresh` returns. Its slow probes are for bash, and nothing here waits for them. */
  private lookAgain(): void {
    this.discovery.refresh().catch(() => {})
  }
}

function mismatch(content: Buffer, release: BusyboxRelease): Reason | undefined {
  if (content.length !== release.bytes) return wrongSize(content.length, release)
  const sha256 = createHash('sha256').update(content).digest('hex')
  return sha256 === release.sha256 ? undefined : wrongHash(sha256, release)
}

async function renameWhenFree(from: string, to: string): Promise<void> {
  for (const pauseMs of RENAME_PAUSES_MS) {
    try {
      return await rename(from, to)
    } catch (error) {
      if (!['EPERM', 'EBUSY', 'EACCES'].includes(codeOf(error))) throw error
      await setTimeout(pauseMs)
    }
  }
  await rename(from, to)
}

function codeOf(error: unknown): string {
  return isRecord(error) && typeof error.code === 'string' ? error.code : messageOf(error)
}
