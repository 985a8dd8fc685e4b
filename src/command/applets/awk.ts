// How a call of awk is fitted. awk-program.ts rewrites the program's text.
import { inString, refuseGawkOnly, rewriteProgram } from './awk-program.ts'
import {
  except,
  has,
  option,
  scriptOf,
  shellWord,
  textOf,
  type Circumstances,
  type Fit,
  type Option,
  type ToolCall,
} from './call.ts'
import { NAMES_CR } from './characters.ts'

/** A statement that only deletes, which is as good where BusyBox has dropped the CR already. */
const DELETION = /(?<=[{;)\n] *)g?sub\(\/[^/]*\/, *""/g
/** A text that ends in a CRLF is one that the program writes. */
const WRITTEN_CRLF = /\\r\\n"/g

export const SAVES_LINE = /\bprint\s*(?:\$0\s*)?>(?!>?\s*"\/dev\/)/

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
  const endsLikeInput = isOnWindows && (isKept || SAVES_LINE.test(source)) && copiesLines(source)
  const program = (endsLikeInput ? KEEP_LINE_END : '') + (isBytewise ? source : rewriteProgram(source, isOnWindows))
  const others = except(call, 'e')
  const fitted = isBytewise ? others : others.map(withFittedSeparator)
  // The names and the counts of several files would be lost in a pipe.
  const opensFiles = /\b(?:FILENAME|FNR|ARG[CV]|nextfile)\b/.test(source)
  const needsCr = NAMES_CR.test(opensFiles ? source.replace(DELETION, '').replace(WRITTEN_CRLF, '') : source)
  const keepsCr = endsLikeInput || (isOnWindows && needsCr && readsInput(source))
  const reader = opensFiles ? '__dsh_losing_cr' : '__dsh_with_cr'
  if (program === source && fitted.every((each, index) => each === others[index]) && !keepsCr) return undefined
  const options = [...fitted, option('e', program)]
  return { options, operands, around: keepsCr ? (head) => `${reader} ${shellWord(head)} "$@"` : undefined }
}

/** For `-F` and `-v FS=`. */
function withFittedSeparator(given: Option): Option {
  const prefix = given.name === 'v' ? 'FS=' : ''
  const spelt = given.value?.text ?? given.value?.word?.text.slice(given.value.offset).replace(/^["']/, '')
  if (given.name === 'v') refuseGawkOnly(spelt?.split('=')[0] ?? '')
  if (!/^[Fv]$/.test(given.name) || !spelt?.startsWith(prefix)) return given
  const text = textOf(given.value)
  const fitted = prefix + inString(text.slice(prefix.length), 'separator')
  return fitted === text ? given : option(given.name, fitted)
}

function readsInput(source: string): boolean {
  let outline = source
  for (let depth = 0; depth < 8; depth++) outline = outline.replace(/\{[^{}]*\}/g, '…')
  return !/^(?:[\s;]|(?:BEGIN|function \w+\([^)]*\))\s*…)*$/.test(outline)
}
