import { randomBytes } from 'node:crypto'
import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { PACKAGE_NAME } from '../../../shared/names.ts'
import { MAX_OUTPUT_BYTES } from './output-window.ts'

export const MAX_SPILL_BYTES = 64 * 1024 * 1024

const FILE_NAME = new RegExp(`^${PACKAGE_NAME}-(\\d+)-[0-9a-f]{16}-std(?:out|err)\\.log$`)

/** A whole stream, for when a result cannot hold it. It stays in memory until it is too long or its path is asked for. */
export class SpillFile {
  private unwritten: Buffer[] = []
  private totalBytes = 0
  private file: { path: string; descriptor: number | undefined } | undefined
  private isComplete = false
  private isLost = false

  constructor(
    private readonly streamName: 'stdout' | 'stderr',
    private readonly onCreated: (file: SpillFile) => void,
  ) {}

  write(utf8: Buffer): void {
    if (this.isComplete || this.isLost) return
    const room = MAX_SPILL_BYTES - this.totalBytes
    this.totalBytes += utf8.length
    this.unwritten.push(utf8.subarray(0, room))
    if (utf8.length > room) {
      this.unwritten.push(Buffer.from(`\n[this file stops here: it keeps the first ${MAX_SPILL_BYTES} bytes]\n`))
      this.isComplete = true
    }
    if (this.file || this.totalBytes > MAX_OUTPUT_BYTES) this.flush()
    else this.unwritten.splice(-1, 1, Buffer.from(utf8))
  }

  /** `undefined` if the file could not be written, or is gone. */
  path(): string | undefined {
    if (!this.file && !this.isLost) this.flush()
    return this.file && !this.isLost && existsSync(this.file.path) ? this.file.path : undefined
  }

  end(): void {
    this.isComplete = true
    this.close()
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
      if (this.isComplete) this.close()
    } catch {
      // A full disk must not fail the command. The result calls the file unavailable.
      this.remove()
    }
  }

  private create(): number {
    const path = join(
      tmpdir(),
      `${PACKAGE_NAME}-${process.pid}-${randomBytes(8).toString('hex')}-${this.streamName}.log`,
    )
    mkdirSync(tmpdir(), { recursive: true })
    const descriptor = openSync(path, 'wx', 0o600)
    this.file = { path, descriptor }
    this.onCreated(this)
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

/** Removes the files of a DSH that was killed before it could. */
export async function sweepOrphanedSpillFiles(): Promise<void> {
  const orphans = (await readdir(tmpdir()).catch(() => [])).filter((name) => {
    const owner = FILE_NAME.exec(name)?.[1]
    return owner !== undefined && !isRunning(Number(owner))
  })
  await Promise.allSettled(orphans.map((name) => rm(join(tmpdir(), name))))
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH'
  }
}
