import { randomBytes } from 'node:crypto'
import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { OutputLimits } from '../../host/limits.ts'
import { PACKAGE_NAME } from '../../shared/names.ts'

const FILE_NAME = new RegExp(`^${PACKAGE_NAME}-(\\d+)-[0-9a-f]{16}-std(?:out|err)\\.log$`)

export interface SpillOptions {
  /** The first that can be written to is used. */
  folders: string[]
  /** A file's path as the model is given it. */
  spell(path: string): string
  onSpill(file: SpillFile): void
}

/** A whole stream, for when a result cannot hold it. It stays in memory until it is too long or its path is asked for. */
export class SpillFile {
  /** In the file, or on their way to it. */
  keptBytes = 0
  /** Whether the stream was longer than a file may be. */
  isCut = false
  hasEnded = false
  private unwritten: Buffer[] = []
  private file: { path: string; descriptor: number | undefined } | undefined
  private isLost = false

  constructor(
    private readonly streamName: 'stdout' | 'stderr',
    private readonly options: SpillOptions,
    private readonly limits: OutputLimits,
  ) {}

  write(utf8: Buffer): void {
    if (this.isCut || this.hasEnded || this.isLost) return
    const { fileBytes, streamBytes } = this.limits
    const kept = utf8.subarray(0, fileBytes - this.keptBytes)
    this.keptBytes += kept.length
    const isWritten = this.file || this.keptBytes > streamBytes
    this.unwritten.push(isWritten ? kept : Buffer.from(kept))
    if (kept.length < utf8.length) {
      this.unwritten.push(Buffer.from(`\n[this file stops here: it keeps the first ${fileBytes} bytes]\n`))
      this.isCut = true
    }
    if (isWritten) this.flush()
  }

  /** `undefined` if the file could not be written, or is gone. */
  path(): string | undefined {
    if (!this.file && !this.isLost) this.flush()
    return this.file && !this.isLost && existsSync(this.file.path) ? this.file.path : undefined
  }

  end(): void {
    this.hasEnded = true
    this.close()
  }

  /** Its path will not be asked for, so what is only in memory can go. */
  forgetUnwritten(): void {
    if (!this.file) this.remove()
  }

  remove(): void {
    this.isLost = true
    this.unwritten = []
    this.close()
    try {
      if (this.file) rmSync(this.file.path, { force: true })
    } catch {
      // Windows refuses while a reader has it open. A later sweep takes it.
    }
  }

  private flush(): void {
    try {
      const descriptor = this.file?.descriptor ?? this.create()
      for (const chunk of this.unwritten.splice(0)) writeFileSync(descriptor, chunk)
      if (this.isCut || this.hasEnded) this.close()
    } catch {
      // A full disk must not fail the command. The result calls the file unavailable.
      this.remove()
    }
  }

  private create([folder = '', ...others] = this.options.folders): number {
    const path = join(folder, `${PACKAGE_NAME}-${process.pid}-${randomBytes(8).toString('hex')}-${this.streamName}.log`)
    let descriptor: number
    try {
      mkdirSync(folder, { recursive: true })
      descriptor = openSync(path, 'wx', 0o600)
    } catch (error) {
      if (others.length === 0) throw error
      return this.create(others)
    }
    this.file = { path, descriptor }
    this.options.onSpill(this)
    return descriptor
  }

  private close(): void {
    const descriptor = this.file?.descriptor
    if (!this.file || descriptor === undefined) return
    this.file.descriptor = undefined
    try {
      closeSync(descriptor)
    } catch {
      // Some file systems report a failed write only now.
      this.isLost = true
    }
  }
}

/** Whether the file of this name, as a result gave it, is still in one of the folders. `undefined` for any other name. */
export function spillFileExists(folders: readonly string[], name: string): boolean | undefined {
  return FILE_NAME.test(name) ? folders.some((folder) => existsSync(join(folder, name))) : undefined
}

/** Where spill files go. The temp folder comes second, because a sandbox may put a private one in its place. */
export function spillFolders(stateFolder: string): string[] {
  return [join(stateFolder, 'output'), tmpdir()]
}

/** Removes the files of a DSH that was killed before it could. */
export async function sweepOrphanedSpillFiles(folder: string): Promise<void> {
  const orphans = (await readdir(folder).catch(() => [])).filter((name) => {
    const owner = FILE_NAME.exec(name)?.[1]
    return owner !== undefined && !isRunning(Number(owner))
  })
  await Promise.allSettled(orphans.map((name) => rm(join(folder, name))))
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH'
  }
}
