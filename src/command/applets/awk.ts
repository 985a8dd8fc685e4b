import { readScripts } from '../script.ts'
import charactersFile from './awk.sh'
import {
  except,
  given,
  has,
  option,
  Refusal,
  scriptOf,
  shellWord,
  textOf,
  type Circumstances,
  type Fit,
  type Option,
  type ToolCall,
} from './call.ts'
import { withoutMacros } from './date.ts'
import { readRegex, withHighBytes } from './regex-reader.ts'
import { writeRegex } from './regex-writer.ts'
import { NAMES_CR } from './sed.ts'

/** One call or bracket that is open, or the arguments of a `printf` without brackets. */
interface Frame {
  name: string
  commas: number
  isBare?: boolean
  /** For each argument after a format, the other arguments of `__dsh_field`, if its conversion counts characters. */
  fields?: (string | undefined)[]
}

const TOKEN = /"(?:\\[^]|[^"\\\n])*"|#.*|[A-Za-z_]\w*|\+\+|--|[ \t]+|[^]/y
const PATTERN_PIECE = /\\[^]|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\\n]){0,500}\]|[^/\\\n]/y
/** After these a slash divides. */
const ENDS_VALUE = /^(?!(?:print|printf|return|else|do|in)$)(?:[\w")\]]|\+\+|--|\/.)/
const CONVERSION = /%[-+ #0']*[\d.]*[^]/g
const COUNTED_FIELD = /^%(-?)(\d*)(?:\.(\d*))?s$/
/** What ends the arguments of a `printf` without brackets. */
const ENDS_STATEMENT = /^[;}>|\n]$/
/** A statement that only deletes, which is as good where BusyBox has dropped the CR already. */
const DELETION = /(?<=[{;)\n] *)g?sub\(\/[^/]*\/, *""/g
const GAWK_ONLY: Record<string, string | undefined> = Object.assign(Object.create(null), {
  asort: 'Pipe the output through sort',
  asorti: 'Pipe the output through sort',
  PROCINFO: 'Pipe the output through sort',
  patsplit: 'Loop with match()',
  FPAT: 'Loop with match(), or use Python',
  FIELDWIDTHS: 'Use substr()',
  strtonum: 'Add 0',
  BEGINFILE: 'Test `FNR == 1`',
  ENDFILE: 'Test `FNR == 1`',
  switch: 'Use `if`',
})
/** Which argument of each function is a pattern. */
const PATTERN_ARGUMENT: Record<string, number | undefined> = { sub: 0, gsub: 0, gensub: 0, match: 1, split: 2 }
const COUNTING = withHighBytes(readScripts<'counting'>(charactersFile).counting.slice(1, -1).join('\n'))

/** A rule in front of a program that is given each CR. The fields then lack it, and `print` writes it. */
export const KEEP_LINE_END = '{ ORS = sub(/\\r$/, "") ? "\\r\\n" : "\\n" }; '

/** Whether a program prints whole lines, and leaves their ends to awk. */
export function copiesLines(source: string): boolean {
  const printsLine = /\bprint\s*(?:[;}>|\n]|\$0)/.test(source) || /[^\s};]\s*;?\s*$/.test(source)
  return printsLine && readsInput(source) && !NAMES_CR.test(source) && !/\b(?:O?RS|getline)\b/.test(source)
}

export function awk(call: ToolCall, { isOnWindows, isKept, isBytewise }: Circumstances): Fit | undefined {
  if (has(call, 'f E')) return undefined
  const { texts, files: operands } = scriptOf(call)
  const source = texts.join('\n')
  const endsLikeInput = isOnWindows && isKept && copiesLines(source)
  const program = (endsLikeInput ? KEEP_LINE_END : '') + (isBytewise ? source : rewrite(source, isOnWindows))
  const separators = given(call, 'F').filter(
    ({ value }) => !isBytewise && value?.text && inString(value.text) !== value.text,
  )
  // The names and the counts of several files would be lost in a pipe.
  const opensFiles = /\b(?:FILENAME|FNR|ARG[CV]|nextfile)\b/.test(source)
  const needsCr = NAMES_CR.test(opensFiles ? source.replace(DELETION, '') : source)
  const keepsCr = endsLikeInput || (isOnWindows && needsCr && readsInput(source))
  const reader = opensFiles ? '__dsh_losing_cr' : '__dsh_with_cr'
  if (program === source && separators.length === 0 && !keepsCr) return undefined
  const fitted = (each: Option): Option =>
    separators.includes(each) ? option('F', inString(textOf(each.value))) : each
  const options = [...except(call, 'e').map(fitted), option('e', program)]
  return { options, operands, around: keepsCr ? (head) => `${reader} ${shellWord(head)} "$@"` : undefined }
}

/** Makes patterns match characters, and length, substr, index, match and printf count them. */
function rewrite(source: string, isOnWindows: boolean): string {
  const frames: Frame[] = []
  let [text, previous, beforePrevious, counts] = ['', '', '', false]
  for (let index = 0; index < source.length;) {
    TOKEN.lastIndex = index
    const pattern = source[index] === '/' && !ENDS_VALUE.test(previous) ? patternAt(source, index + 1) : undefined
    const token = pattern ? `/${pattern}/` : (TOKEN.exec(source)?.[0] ?? '')
    index += token.length
    const next = source.slice(index, index + 200)
    const isContinued =
      (token === '\n' && /^[,\\&|?:]$/.test(previous)) || (token === '|' && /\|/.test(previous + next[0]))
    if (frames.at(-1)?.isBare && !isContinued && (ENDS_STATEMENT.test(token) || token.startsWith('#')))
      text += endOfField(frames.pop())
    const frame = frames.at(-1)
    let spelt = token

    if (GAWK_ONLY[token]) throw new Refusal(`this shell's awk is BusyBox's, which has no ${token}. ${GAWK_ONLY[token]}`)
    if (pattern) spelt = inRegex(pattern, /\bgensub\b/.test(source)) ?? token
    else if (token.startsWith('"') && token.length > 1) {
      const isPattern =
        previous === '~' ||
        (previous === '=' && beforePrevious === 'FS') ||
        (frame && PATTERN_ARGUMENT[frame.name] === frame.commas)
      if (isPattern && token === '""' && previous !== '~')
        throw new Refusal('here awk would split into bytes. Loop with substr()')
      if (isPattern) spelt = `"${inString(token.slice(1, -1))}"`
      else if (isOnWindows && /^[<>]$/.test(previous) && token.startsWith('"/tmp/'))
        spelt = `(ENVIRON["TMPDIR"] "${token.slice(5)})`
      else if (isOnWindows && frame?.name === 'strftime') spelt = withoutMacros(token)
      else if (
        /^\s*,/.test(next) &&
        (previous === 'printf' || (previous === '(' && /^s?printf$/.test(beforePrevious)))
      ) {
        const { format, fields } = readFormat(token)
        if (frame && previous === '(') frame.fields = fields
        else frames.push({ name: previous, commas: 0, isBare: true, fields })
        spelt = format
      }
    } else if (token === '(' || token === '[') {
      frames.push({ name: token === '(' ? previous : '', commas: 0 })
      if (token === '(' && previous === 'match') spelt = '(__dsh_text = ('
    } else if (token === ',' && frame) {
      if (frame.name === 'match' && frame.commas > 0)
        throw new Refusal("here awk's match() fills no array. Use `substr(s, RSTART, RLENGTH)`, or sed -E")
      if (frame.name === 'match') spelt = '),'
      else spelt = `${endOfField(frame)},${frame.fields?.[frame.commas] ? '__dsh_field(' : ''}`
      frame.commas++
    } else if (token === ')' || token === ']') {
      frames.pop()
      spelt = frame?.name === 'match' ? '))' : endOfField(frame) + token
    } else if (token === 'match') spelt = '__dsh_matched(match'
    else if (token === 'substr' || token === 'index') spelt = `__dsh_${token}`
    else if (token === 'length' && !mayBeArray(/^\s*\(\s*(\w+)\s*\)/.exec(next)?.[1], source)) {
      const [opening = ''] = /^\s*\((?:\s*\))?/.exec(next) ?? []
      const isBare = !opening.endsWith('(')
      index += opening.length - Number(!isBare)
      spelt = isBare ? '__dsh_length($0)' : '__dsh_length'
    }
    counts ||= spelt !== token && spelt.includes('__dsh_')
    text += spelt
    if (!/^[ \t#]/.test(token)) [beforePrevious, previous] = [previous, token]
  }
  return counts ? `${text}\n${COUNTING}` : text
}

/** Leaves the width and the precision of each `%s` to a function of ours. */
function readFormat(token: string): { format: string; fields: (string | undefined)[] } {
  const fields: (string | undefined)[] = []
  if (/%[-+ #0'\d.]*[*$]/.test(token)) return { format: token, fields }
  const format = token.replace(CONVERSION, (conversion) => {
    if (conversion === '%%') return conversion
    const [, left, width, precision] = COUNTED_FIELD.exec(conversion) ?? []
    const isCounted = Boolean(width) || precision !== undefined
    fields.push(isCounted ? `"${left}", ${Number(width)}, ${Number(precision ?? -1)}` : undefined)
    return isCounted ? '%s' : conversion
  })
  return { format, fields }
}

function endOfField(frame: Frame | undefined): string {
  const field = frame?.fields?.[frame.commas - 1]
  return field ? `, ${field})` : ''
}

function patternAt(source: string, start: number): string | undefined {
  let end = (PATTERN_PIECE.lastIndex = start)
  while (PATTERN_PIECE.test(source)) end = PATTERN_PIECE.lastIndex
  return source[end] === '/' ? source.slice(start, end) : undefined
}

function readsInput(source: string): boolean {
  let outline = source
  for (let depth = 0; depth < 8; depth++) outline = outline.replace(/\{[^{}]*\}/g, '…')
  return !/^(?:[\s;]|(?:BEGIN|function \w+\([^)]*\))\s*…)*$/.test(outline)
}

function mayBeArray(name: string | undefined, source: string): boolean {
  const uses = String.raw`\b${name}\s*\[|\b(?:in|delete)\s+${name}\b|\bsplit\s*\([^;\n]*,\s*${name}\s*[,)]`
  return name !== undefined && new RegExp(uses).test(source)
}

function inRegex(pattern: string, needsGroups: boolean): string | undefined {
  const regex = readRegex(pattern, { syntax: 'extended', escapes: 'awk' })
  const written = regex && writeRegex(regex, { isExtended: true, escapes: 'awk' })
  if (!written?.isNeeded) return undefined
  if (needsGroups && written.groups.some((number, index) => number !== index))
    throw new Refusal("here awk's gensub() cannot number groups around text outside ASCII. Use sed -E")
  return `/${written.text}/`
}

/** For a pattern that awk unescapes first. One character stands for itself, even `.`. */
function inString(text: string): string {
  if ([...text].length < 2 || !/\P{ASCII}/u.test(text)) return text
  const regex = readRegex(text.replace(/\\([\\"])/g, '$1'), { syntax: 'extended', escapes: 'awk' })
  const written = regex && writeRegex(regex, { isExtended: true, escapes: 'sed' })
  return written?.isNeeded ? written.text.replace(/\\(?!n)|"/g, '\\$&') : text
}
