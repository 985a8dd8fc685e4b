// One call of a tool, read as GNU's version reads it, and what may take its place.
import type { CommandArgument } from 'unbash'
import { quote } from '../script.ts'
import { exactly, literalOf } from '../words.ts'
import { fromByte, RAW_BYTE, withCharacters } from './characters.ts'
import { isFileOption, optionsOf, TOOLS } from './table.ts'

/** It is read on DSH's only thread. */
const MAX_SCRIPT_LENGTH = 20_000

/** The call cannot give GNU's result. The message says what to write instead. */
export class Refusal extends Error {}
/** A refusal of a search that ripgrep could do. */
export class BeyondBusybox extends Refusal {}
/** A word that matters is known only at run time. */
export class NotYetKnown extends Error {
  constructor(readonly value: Value) {
    super()
  }
}

export interface Value {
  /** Absent if it is known only at run time. */
  text?: string
  /** Absent for a value of our own. */
  word?: CommandArgument
  /** Where it starts in that word, as after `--file=`. */
  offset?: number
  /** Shell code for a value of our own, where its text alone will not do. */
  code?: string
  /** Set if it stands for any number of words. */
  isMany?: boolean
}

export interface Option {
  /** The letter, or the long name where there is none. Empty for an operand of our own. */
  name: string
  value?: Value
}

export interface ToolCall {
  tool: string
  options: Option[]
  operands: Value[]
  /** The words of the options, as they are written. */
  written: string[]
  /** Whether BusyBox would not understand the options as they are written. */
  isRespelt: boolean
  /** An option that GNU's tool lacks too, or that is known only at run time. */
  strange?: Value
}

/** What the text around a call tells of it. */
export interface Circumstances {
  isOnWindows: boolean
  /** Whether its output reaches a file or a checksum, where line ends count. */
  isKept: boolean
  /** Whether its output goes into a pipe, whose reader may leave early. */
  isPiped: boolean
  /** Set if a later command may read the rest of its stdin: `evidently` if a group or a loop around it opens a file. */
  sharesInput?: 'perhaps' | 'evidently'
  /** Set if its output goes straight to a file, which __dsh_output names when it runs. The text is that file's name. */
  output?: Value
  /** Whether it runs in the C locale. */
  isBytewise: boolean
  /** Whether the shell is waiting to run it, so that the present time is its own. */
  isLate: boolean
  zone?: Value
}

/** What changes in a call. The operands stay in their places in the text, so some may go but none can come. */
export interface Fit {
  tool?: string
  options?: Option[]
  operands?: Value[]
  /** Shell code in the place of some operands. */
  respelt?: Map<Value, string>
  /** Shell code around the call, which is given without its operands. Those are in "$@". */
  around?(call: string): string
  /** A function of ours to put in front. */
  wrapper?: string
  /** Set if it cannot read a pipe by name, or reads its operands twice. A pipe is then saved to a file first. */
  needsFiles?: boolean
  /** Set if its code must be told which file the call writes to. */
  needsOutput?: boolean
}

export type Fitter = (call: ToolCall, circumstances: Circumstances) => Fit | undefined

export function valueOf(word: CommandArgument): Value {
  const text = word.text.startsWith('~') ? undefined : literalOf(word)
  // The parser gives a character for each escape, where the shell gives a byte.
  const hasBytes = text !== undefined && /\$'.*\\(?:x[89a-f]|[23][0-7]{2})/is.test(word.text)
  const asByte = (character: string): string => fromByte(character.charCodeAt(0))
  return { word, text: hasBytes ? withCharacters(text.replace(/[\x80-\xff]/g, asByte)) : text }
}

export function textOf(value: Value | undefined): string {
  if (value && value.text === undefined) throw new NotYetKnown(value)
  return value?.text ?? ''
}

/** The shell function that has a call fitted at run time. */
export function lateFunction(isKept: boolean): string {
  return isKept ? '__dsh_late_kept' : '__dsh_late'
}

export function option(name: string, text?: string): Option {
  return { name, value: text === undefined ? undefined : { text } }
}

/** `names` has spaces between them. */
export function given({ options }: Pick<ToolCall, 'options'>, names: string): Option[] {
  return options.filter(({ name }) => names.split(' ').includes(name))
}

export function has(call: ToolCall, names: string): boolean {
  return given(call, names).length > 0
}

export function except(call: ToolCall, names: string): Option[] {
  return call.options.filter((each) => !given(call, names).includes(each))
}

/** The patterns or the script that -e or the first operand gives, and the other operands. */
export function scriptOf(call: ToolCall): { texts: string[]; files: Value[] } {
  const isInline = !has(call, 'e f')
  const sources = isInline ? call.operands.slice(0, 1) : given(call, 'e').map(({ value }) => value)
  const texts = sources.map(textOf)
  if (texts.join('').length > MAX_SCRIPT_LENGTH)
    throw new Refusal('this pattern or script is too long to be checked. Split it, or use `grep -F -f FILE` or Python')
  return { texts, files: afterScript(call) }
}

/** The operands that are not the pattern or the script. */
export function afterScript(call: ToolCall): Value[] {
  return call.operands.slice(Number(!has(call, 'e f')))
}

/** Whether it stays one word, whatever the shell finds. */
export function isOneWord({ word, isMany }: Value): boolean {
  if (isMany) return false
  const parts = (word?.type === 'Word' && word.parts) || []
  return parts.every(
    ({ type, text }) =>
      /^(?:Literal|ProcessSubstitution)$/.test(type) || (type.endsWith('Quoted') && !/\$\{?@|\[@\]/.test(text)),
  )
}

export function mayBeOption({ word, text }: Value): boolean {
  return text === undefined && /^"?\$/.test(word?.text ?? '')
}

export function isPipe({ word }: Value): boolean {
  return /^(?:-$|<\(|\/dev\/stdin$)/.test(word?.text ?? '')
}

/** One word for the shell, which may hold raw bytes. */
export function shellWord(text: string): string {
  if (/^[\w+,./:=@%-]+$/.test(text)) return text
  if (/^[ -&(-~]*$/.test(text)) return `'${text}'`
  const spell = (run: string): string =>
    RAW_BYTE.test(run) ? `\\x${(run.charCodeAt(0) & 0xff).toString(16)}` : quote(run).slice(2, -1)
  return `$'${text.replace(/[\udc80-\udcff]|[^ -&(-[\]-~\udc80-\udcff]+/gu, spell)}'`
}

/** `appended` is what a launcher puts after the words. Throws a refusal for an option that BusyBox lacks. */
export function readCall(tool: string, args: readonly CommandArgument[], appended?: Value): ToolCall {
  const { stopsAtOperand, takesNegatives, number, means, sizes, advice, takes, lacks = '' } = TOOLS[tool] ?? {}
  const known = optionsOf(tool)
  const call: ToolCall = { tool, options: [], operands: [], written: [], isRespelt: false }
  const rest = [...args.map(valueOf), ...(appended ? [appended] : [])]

  function add(spelling: string, attached: Value | undefined): void {
    const spec = known.get(spelling)
    const hint = advice?.[spelling] ? `. ${advice[spelling]}` : `. It has ${listOptions(tool)}`
    if (!spec) throw new Refusal(`this shell's ${tool} is BusyBox's, which has no ${spelling}${hint}`)
    if (attached && !spec.value) throw new Refusal(`here ${spelling} takes no value`)
    const detached = !attached && spec.value === 'required' ? rest.shift() : undefined
    // Only the shell knows the file that a glob stands for.
    const isGlob = detached?.word && isFileOption(tool, spec.name) && exactly(detached.word) === undefined
    const written = attached ?? (isGlob ? { word: detached.word } : detached)
    const value = sizes?.split(' ').includes(spec.name) ? withoutUnit(written) : written
    const shape = takes?.[spec.name]
    if (shape && value?.text !== undefined && !shape.pattern.test(value.text))
      throw new Refusal(`${tool}'s ${spelling} takes ${shape.name}`)
    call.isRespelt ||=
      value !== written ||
      spec.support === 'idle' ||
      spelling !== (spec.name.length > 1 ? `--${spec.name}` : `-${spec.name}`)
    if (spec.support !== 'idle') call.options.push({ name: spec.name, value })
  }

  for (let next; (next = rest.shift());) {
    const { text, word } = next
    const spelt = text ?? (word?.type === 'Word' ? word.value : '')
    const from = (offset: number): Value => ({ word, offset, text: text?.slice(offset) })
    const isBundle = tool === 'tar' && word === args[0] && /^[a-zA-Z]+$/.test(spelt)
    const meant = spelt.startsWith('-') ? means?.[spelt] : undefined
    call.isRespelt ||= meant !== undefined
    if (meant) rest.unshift(...meant.split(' ').map((each) => ({ text: each })))
    else if (spelt === '--') call.operands.push(...rest.splice(0))
    else if ((!/^-./s.test(spelt) && !isBundle) || (takesNegatives && /^-[\d.]/.test(spelt)))
      call.operands.push(next, ...(stopsAtOperand ? rest.splice(0) : []))
    else if (/^--(?:help|version)$/.test(spelt) || /^--[\w-]*[^\w=-]/.test(spelt)) call.strange = next
    else if (spelt.startsWith('--')) {
      const [name = ''] = spelt.split('=', 1)
      add(name, name === spelt ? undefined : from(name.length + 1))
    } else
      for (let index = Number(!isBundle); index < spelt.length; index++) {
        if (number && /^\d+$/.test(spelt.slice(index))) {
          call.options.push({ name: number, value: from(index) })
          // BusyBox's head and tail read a number that stands alone.
          call.isRespelt ||= number !== 'n' || index > 1
          break
        }
        const letter = spelt.charAt(index)
        const spec = known.get(`-${letter}`)
        const hasValue = spec?.value && !isBundle && index + 1 < spelt.length
        if (spec || lacks.includes(letter)) add(`-${letter}`, hasValue ? from(index + 1) : undefined)
        else call.strange = next
        if (hasValue || !spec) break
      }
  }
  const operands = new Set(call.operands.map(({ word }) => word))
  call.written = args.filter((word) => !operands.has(word)).map((word) => literalOf(word) ?? word.text)
  return call
}

/** `K` and `KiB` are 1024, and `KB` is 1000. */
function withoutUnit(size: Value | undefined): Value | undefined {
  const [, sign = '', count, unit = '', base] = /^([-+]?)(\d+)([kKmMG])(B|iB)?$/.exec(size?.text ?? '') ?? []
  if (!count) return size
  const factor = (base === 'B' ? 1000 : 1024) ** ('KMG'.indexOf(unit.toUpperCase()) + 1)
  return { text: sign + Number(count) * factor }
}

function listOptions(tool: string): string {
  const names = [...optionsOf(tool)].filter(([spelling, { name }]) => spelling.length === 2 || name.length > 1)
  return names.map(([spelling]) => spelling).join(' ') || 'no options'
}
