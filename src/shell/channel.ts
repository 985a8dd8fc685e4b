// The plugin's end of command/channel.sh.
import { isUtf8 } from 'node:buffer'
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '../base/unknown.ts'
import type { RunTimeFitter } from '../command/fit.ts'
import { singleQuote } from '../command/script.ts'
import type { ProcessExit } from '../host/types.ts'
import { Marker } from './protocol.ts'

/** A shell's code for a command that it found and did not run. */
const REFUSED_EXIT_CODE = 126
const MAX_NOTES = 8
/** For all the questions that are open at once. */
const MAX_CODE_LENGTH = 4 * 1024 * 1024
/** A DSH that was killed leaves its folders behind. */
const STALE_MS = 24 * 60 * 60 * 1000
const EXPOSED =
  "code that is known only at run time was not run: this shell has no sandbox, and would get it through DSH's home folder, which a sandboxed command can write to; write the code into the command itself"
const ID = /^[\d-]{1,40}$/
const ESCAPE = '\x1d'

/** What our code in one shell has said, through a copy of that shell's stderr which the command does not redirect. */
export class Channel {
  static readonly FIELD_COUNT = 3
  readonly marker = new Marker()
  private fitter: RunTimeFitter | undefined
  private folder: string | undefined
  private hasFolder = false
  private isTrusted = false
  private isClosed = false
  private readonly notes = new Set<string>()
  private refusal: string | undefined
  private readonly questions = new Map<string, string>()
  private openLength = 0

  /** `mayTrust` tells whether the shell may run what it finds in a folder. */
  constructor(private readonly mayTrust: (folder: string) => boolean) {}

  /** Returns what the request tells the shell. */
  open(fitter: RunTimeFitter | undefined): { marker: string; answers: string } {
    this.fitter = fitter ?? this.fitter
    this.folder ??= fitter && join(fitter.folder, this.marker.nonce)
    this.isTrusted = this.folder !== undefined && this.mayTrust(this.folder)
    return { marker: this.marker.nonce, answers: (this.isTrusted && this.folder?.replaceAll('\\', '/')) || '' }
  }

  hear([kind, id = '', field = '']: string[]): void {
    const text = field.replaceAll(`${ESCAPE}n`, '\n').replaceAll(`${ESCAPE}m`, ESCAPE)
    if (kind === 'note') this.note(Buffer.from(text, 'latin1').toString())
    else if (kind === 'refusal') this.refusal ??= Buffer.from(text, 'latin1').toString()
    else if (!ID.test(id)) return
    else if (kind === 'part') this.collect(id, text)
    else if (kind === 'fit') void this.answer(id, text)
    else if (kind === 'taken' && this.folder) void rm(join(this.folder, id), { force: true }).catch(() => {})
  }

  /** How a command ended, with all that was said since the last one. */
  report(exit: ProcessExit): ProcessExit & { notes: string[] } {
    const [refusal, notes] = [this.refusal, [...this.notes]]
    this.refusal = undefined
    this.notes.clear()
    return refusal ? { exitCode: REFUSED_EXIT_CODE, signal: null, notes: [refusal, ...notes] } : { ...exit, notes }
  }

  async close(): Promise<void> {
    this.isClosed = true
    if (this.folder && this.hasFolder) await rm(this.folder, { recursive: true, force: true }).catch(() => {})
  }

  note(text: string): void {
    if (this.notes.size < MAX_NOTES) this.notes.add(text)
    else if (!this.notes.has(text)) this.notes.add('further notes were left out')
  }

  private collect(id: string, text: string): void {
    this.openLength += text.length
    if (this.openLength <= MAX_CODE_LENGTH) this.questions.set(id, (this.questions.get(id) ?? '') + text)
  }

  private async answer(id: string, origin: string): Promise<void> {
    const { fitter, folder } = this
    const [text = '', isWhole] = [this.questions.get(id), this.openLength <= MAX_CODE_LENGTH]
    this.questions.delete(id)
    if (this.questions.size === 0) this.openLength = 0
    else if (isWhole) this.openLength -= text.length
    if (!fitter || !folder || !this.isTrusted) return this.note(EXPOSED)
    // ash cuts a text between any two bytes. A script in a code page keeps its bytes too.
    const bytes = Buffer.from(text, 'latin1')
    const encoding = isUtf8(bytes) ? 'utf8' : 'latin1'
    let answer: string
    try {
      if (!isWhole) throw new Error('the code is too large to be checked, so it was not run')
      const { code, notes } = await fitter.fit(origin, bytes.toString(encoding))
      for (const note of notes) this.note(note)
      answer = `__dsh_code=${singleQuote(code)}\n`
    } catch (error) {
      this.note(messageOf(error))
      answer = `__dsh_code='not run: see the note'\nreturn 1\n`
    }
    if (!this.isClosed) this.publish(join(folder, id), Buffer.from(answer, encoding))
  }

  /** At once, because the shell is waiting, and under its name only when it is whole. */
  private publish(file: string, answer: Buffer): void {
    try {
      if (!this.hasFolder) void sweep(join(file, '../..')).catch(() => {})
      mkdirSync(join(file, '..'), { recursive: true, mode: 0o700 })
      this.hasFolder = true
      writeFileSync(`${file}.part`, answer, { flag: 'wx' })
      renameSync(`${file}.part`, file)
    } catch (error) {
      this.note(`the plugin could not answer the shell: ${messageOf(error)}`)
    }
  }
}

async function sweep(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const folder = join(parent, name)
    if (/^[\da-f-]{36}$/.test(name) && Date.now() - (await stat(folder)).mtimeMs > STALE_MS)
      await rm(folder, { recursive: true })
  }
}
