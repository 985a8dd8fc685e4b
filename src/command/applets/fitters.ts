// Which tool has which fitter, and those that are short.
import { gzip, tar, zgrep } from './archives.ts'
import { awk } from './awk.ts'
import {
  except,
  given,
  has,
  isPipe,
  lateFunction,
  option,
  Refusal,
  shellWord,
  textOf,
  type Circumstances,
  type Fit,
  type Fitter,
  type ToolCall,
} from './call.ts'
import { CLASSES, complement, LAST_CHARACTER, only, union } from './characters.ts'
import { date, touch } from './date.ts'
import { diff, patch } from './diff.ts'
import { grep } from './grep.ts'
import { pathWord } from './paths.ts'
import { readRegex } from './regex-reader.ts'
import { writeRegex } from './regex-writer.ts'
import { sed } from './sed.ts'
import { inOrder, sort } from './sort.ts'
import { butOutput, keepingCr, losingCr, mayReadOutput, standIn, takingOnly, withStandIn } from './stand-ins.ts'

export const FITTERS: Record<string, Fitter | undefined> = {
  awk: withScriptFile(awk),
  base32: decoder,
  base64: decoder,
  cat,
  column: standIn,
  comm: inOrder,
  cp: (call) => (has(call, 'parents') ? { ...standIn(call), options: except(call, 'parents t') } : undefined),
  csplit,
  cut,
  date,
  diff,
  // The C library's may read UTF-8 in the code page, and then answers `.`.
  dirname: () => ({ tool: '__dsh_dirname' }),
  du: withStandIn,
  egrep: withScriptFile(grep),
  envsubst: standIn,
  expr,
  fgrep: grep,
  file: unlessInstalled,
  gawk: (call, circumstances) => ({ ...withScriptFile(awk)(call, circumstances), tool: 'awk' }),
  grep: withScriptFile(grep),
  gunzip: gzip,
  gzip,
  head,
  install: (call) => (has(call, 'D') ? standIn(call) : undefined),
  join: inOrder,
  ls,
  md5sum: checksum,
  mktemp: (call) =>
    call.operands.every(({ word }) => /X{6}["']?$/.test(word?.text ?? '')) ? withStandIn(call) : standIn(call),
  mv: standIn,
  nc,
  nl: keepingCr,
  numfmt,
  paste,
  patch,
  ps: withStandIn,
  readlink: withStandIn,
  // BusyBox's takes `--` for a file.
  realpath: standIn,
  rmdir: withStandIn,
  sed: withScriptFile(sed),
  seq,
  sha1sum: checksum,
  sha256sum: checksum,
  sha512sum: checksum,
  shuf: (call, circumstances) => (has(call, 'e i') ? undefined : keepingCr(call, circumstances)),
  sort,
  split: withStandIn,
  stat: withStandIn,
  // BusyBox's would go back to the start of a file that has been read in part.
  tail: (call, { sharesInput }) =>
    sharesInput && call.operands.length === 0 && !has(call, 'f F') ? { around: (code) => `cat | ${code}` } : undefined,
  tar,
  tee: (call, { isPiped }) => (isPiped ? standIn(call) : undefined),
  timeout: () => ({ wrapper: '__dsh_tree' }),
  touch,
  tr,
  tree: unlessInstalled,
  truncate: (call) => (/^[-+][1-9]\d*$/.test(textOf(given(call, 's').at(-1)?.value)) ? standIn(call) : undefined),
  unexpand,
  uniq,
  wc,
  wget: (call) => (call.operands.every(({ text }) => /^[!-~]+$/.test(text ?? '')) ? undefined : standIn(call)),
  xargs,
  zcat: gzip,
  zgrep,
}

/** BusyBox's passes over what is not in its alphabet, such as the `-` and `_` of a token, and decodes the rest wrongly. */
function decoder(call: ToolCall): Fit | undefined {
  if (!has(call, 'd') || has(call, 'i')) return undefined
  const alphabet = call.tool === 'base64' ? 'A-Za-z0-9+/' : 'A-Z2-7'
  return { around: (code) => `__dsh_up_to_stranger ${call.tool} ${alphabet} "$@" | ${code}` }
}

function cat(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const fit = withStandIn(call) ?? (has(call, 'n b') ? keepingCr(call, circumstances) : undefined)
  if (!mayReadOutput(call.operands, circumstances)) return fit
  return { ...fit, needsOutput: true, around: (code) => butOutput('cat', fit?.around?.(code) ?? `${code} -- "$@"`) }
}

function ls(call: ToolCall): Fit | undefined {
  if (!has(call, 'time-style'))
    return has(call, 't') && except(call, 't 1 r a A d').length === 0 ? standIn(call) : undefined
  const options = except(call, 'time-style')
  if (!has(call, 'l g n')) return { options }
  const isShort = textOf(given(call, 'time-style').at(-1)?.value) === 'long-iso'
  const shorten = String.raw`sed -E 's/( [0-9-]{10} [0-9]{2}:[0-9]{2}):[0-9]{2} [-+][0-9]{4} /\1 /'`
  return {
    options: [...options, option('full-time')],
    around: isShort ? (code) => `${code} -- "$@" | ${shorten}` : undefined,
  }
}

function csplit(call: ToolCall): Fit {
  const [file, ...places] = call.operands
  const [start = '', repeat, ...others] = places.map(textOf)
  const [, pattern] = /^\/(.+)\/$/s.exec(start) ?? []
  const regex = pattern === undefined ? undefined : readRegex(pattern, { syntax: 'basic' })
  if (!file || !regex || (repeat ?? '{*}') !== '{*}' || others.length > 0)
    throw new Refusal("here csplit takes only a file, one `/pattern/` and `'{*}'`. For more, use awk")
  const { text } = writeRegex(regex, { isExtended: true, escapes: 'sed', isTest: true })
  const { around } = standIn({
    ...call,
    options: [...call.options, option('pattern', text), option('again', repeat ?? '')],
  })
  return { options: [], operands: [file], around, needsFiles: true }
}

function numfmt(call: ToolCall): Fit {
  const [unit, field] = ['to', 'field'].map((name) => textOf(given(call, name).at(-1)?.value))
  if (!/^(?:si|iec|iec-i):(?:[1-9]\d*)?$/.test(`${unit}:${field}`))
    throw new Refusal('here numfmt has only --to=si, iec or iec-i, for one field. For more, use awk')
  return standIn(call)
}

function seq(call: ToolCall): Fit | undefined {
  if (call.operands.some(({ text = '' }) => /\d{16}/.test(text)))
    throw new Refusal('here seq counts to 15 digits. Write `for ((n = FIRST; n <= LAST; n++))`')
  // BusyBox's takes its digits after the point from the last number too, and its width from the step.
  const mayDiffer = has(call, 'w') || call.operands.some(({ text = '.' }) => text.includes('.'))
  return call.operands.length === 3 && mayDiffer ? standIn(call) : withStandIn(call)
}

function nc(call: ToolCall): Fit | undefined {
  if (has(call, 'w') && !has(call, 'z')) throw new Refusal('here nc has -w only with -z. Write `timeout 3 nc …`')
  return withStandIn(call)
}

/** What -f names can be read only at run time. Fixed strings need no fitting. */
function withScriptFile(fitter: Fitter): Fitter {
  return (call, circumstances) => {
    // Its text goes in front, and only for grep does the order not count.
    const [file] = given(call, call.tool.endsWith('grep') ? 'f' : 'f e')
    if (file?.name !== 'f' || (call.tool === 'grep' && has(call, 'F')) || !circumstances.isOnWindows)
      return fitter(call, circumstances)
    const reader = `__dsh_from_file ${lateFunction(circumstances.isKept)} ${pathWord(textOf(file.value))}`
    return { options: call.options.filter((each) => each !== file), wrapper: reader }
  }
}

function cut(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const options = except(call, 'complement').map((each) =>
    /^[bcf]$/.test(each.name) ? option(each.name, cutList(textOf(each.value), has(call, 'complement'))) : each,
  )
  // BusyBox's writes a separator too many for fields that are named twice.
  const isChanged = has(call, 'complement') || given(call, 'f').some(({ value }) => namesTwice(value?.text ?? ''))
  return isChanged ? { options, ...keepingCr(call, circumstances) } : keepingCr(call, circumstances)
}

function rangesIn(list: string): (readonly [number, number])[] {
  return list.split(',').map((range) => {
    const [first = '', last = first] = range.split('-')
    return [Number(first || 1), Number(last || LAST_CHARACTER)] as const
  })
}

function namesTwice(list: string): boolean {
  const ranges = rangesIn(list).toSorted(([a], [b]) => a - b)
  return ranges.some(([first], index) => first <= (ranges[index - 1]?.[1] ?? -1))
}

/** With no overlap. The others of `2-3` are `1,4-`. */
function cutList(list: string, wantsOthers: boolean): string {
  const others = complement(union(only(0), rangesIn(list)))
  const chosen = wantsOthers ? others : complement(union(only(0), others))
  return (
    chosen.map(([first, last]) => `${first}-${last === LAST_CHARACTER ? '' : last}`).join(',') || `${LAST_CHARACTER}`
  )
}

/** BusyBox's takes `\0` for no separator, and not an empty list. */
function paste(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const fit = losingCr(call, circumstances)
  return given(call, 'd').at(-1)?.value?.text === ''
    ? { ...fit, options: [...except(call, 'd'), option('d', '\\0')] }
    : fit
}

/** BusyBox's also makes a tab of the one space between two words. */
function unexpand(call: ToolCall): Fit {
  if (!given(call, 't').every(({ value }, index) => index === 0 && /^[1-9]\d*$/.test(textOf(value))))
    throw new Refusal('here unexpand takes one width for -t')
  return standIn(call)
}

function uniq(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const fit = withStandIn(call) ?? (call.operands.length > 1 ? undefined : keepingCr(call, circumstances))
  // On Windows BusyBox's cannot open a pipe.
  return circumstances.isOnWindows && call.operands.some(isPipe) ? { ...fit, needsFiles: true } : fit
}

function tr(call: ToolCall): undefined {
  const { operands } = call
  // BusyBox's would pass over the file, read nothing and succeed.
  if (operands.length > (has(call, 'd') && !has(call, 's') ? 1 : 2))
    throw new Refusal('tr reads no file by name. Write `< FILE`')
  if (operands.some(({ text = '' }) => hasBadSet(text)))
    throw new Refusal("tr's set has a range that runs backwards, or an unknown class. Put a plain `-` last")
  if (operands.some(({ text = '' }) => /[^\0-\x7f\udc80-\udcff]/u.test(text)))
    throw new Refusal(
      "tr works on bytes, and would damage other characters. Write `sed 's/[“”]//g'` or `sed 'y/，。/,./'`",
    )
}

function hasBadSet(set: string): boolean {
  return [...set.matchAll(/\[:(\w+):\]|\\(?:[0-7]{1,3}|.)(?:-\\?.)?|(.)-([^\\])|./gs)].some(
    ([, name, first = '', last = '']) => (name ? !CLASSES[name] : first > last),
  )
}

function expr({ operands }: ToolCall): undefined {
  const readsText = operands.some(({ text = '' }) => /^(?:length|substr|index|match|:)$/.test(text))
  if (readsText && operands.some((operand) => /\P{ASCII}/u.test(textOf(operand))))
    throw new Refusal('here expr counts bytes. Write `${#x}`, `${x:1:2}` or `[[ $x =~ … ]]`')
}

function head(call: ToolCall, { sharesInput }: Circumstances): Fit | undefined {
  const { options, operands } = call
  if (sharesInput && operands.length === 0 && !has(call, 'v')) {
    const { name, value } = given(call, 'c n').at(-1) ?? option('n', '10')
    if (/^\d+$/.test(textOf(value))) return takingOnly(Number(textOf(value)), name === 'c' ? 'bytes' : 'lines')
  }
  // BusyBox's takes options only in front.
  const firstOperand = operands[0]?.word?.pos ?? Infinity
  return options.some(({ value }) => (value?.word?.pos ?? 0) > firstOperand) ? {} : undefined
}

function checksum(call: ToolCall): Fit | undefined {
  if (!has(call, 'quiet tag ignore-missing')) return undefined
  const tag = `s/^([^ ]+) .(.*)/${call.tool.slice(0, -3).toUpperCase()} (\\2) = \\1/`
  const filter = has(call, 'quiet') ? " | sed '/: OK$/d'" : has(call, 'tag') ? ` | sed -E '${tag}'` : ''
  const run = (code: string): string =>
    has(call, 'ignore-missing') ? `__dsh_sums_of_present "$@" | ${code}` : `${code} -- "$@"`
  return { options: except(call, 'quiet tag ignore-missing'), around: (code) => run(code) + filter }
}

/** BusyBox's counts no word that has only characters outside ASCII. */
function wc(call: ToolCall): Fit | undefined {
  if (has(call, 'L') || (has(call, 'w') && has(call, 'm'))) return { ...standIn(call), needsFiles: true }
  if (call.options.length > 0 && !has(call, 'w')) return undefined
  const columns = ['l', 'w', 'c'].filter((name) => call.options.length === 0 || has(call, name))
  return { tool: `__dsh_count_words ${columns.join('')}`, options: [], needsFiles: true }
}

function xargs(call: ToolCall): Fit | undefined {
  if (!has(call, 'd L')) return undefined
  const [separator = '', lines = '', file] = ['d', 'L', 'a'].map((name) => textOf(given(call, name).at(-1)?.value))
  if (lines && has(call, 'n I i E e')) throw new Refusal('here `xargs -L` takes no -n, -I or -E')
  const options = except(call, 'd L a')
  const input = pathWord(file || '-')
  if (lines && !has(call, 'd 0')) return { options, wrapper: `__dsh_by_lines ${lines} ${input}` }
  options.push(option('0'), ...(lines ? [option('n', lines)] : []))
  return { options, wrapper: `__dsh_split_at ${shellWord(separator.replace('\n', '\\n') || '\\0')} ${input}` }
}

/** For a tool that BusyBox lacks, but that the user may have installed. Windows' own tree is another program. */
function unlessInstalled(call: ToolCall): Fit | undefined {
  if (call.operands.some(({ text = '' }) => /^\/[af]$/i.test(text))) return undefined
  const { around } = standIn(call)
  const real = [`${call.tool}.exe`, ...call.written.map(shellWord), '"$@"'].join(' ')
  return {
    options: [],
    around: (code) => `if command -v ${call.tool}.exe >/dev/null; then ${real}; else ${around?.(code)}; fi`,
  }
}
