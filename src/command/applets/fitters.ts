// Which tool has which fitter, and those that are short.
import { awk } from './awk.ts'
import {
  except,
  given,
  has,
  lateFunction,
  option,
  Refusal,
  shellWord,
  textOf,
  type Circumstances,
  type Fit,
  type Fitter,
  type Option,
  type ToolCall,
} from './call.ts'
import { complement, LAST_CHARACTER, only, union } from './characters.ts'
import { date, touch } from './date.ts'
import { grep } from './grep.ts'
import { pathWord } from './paths.ts'
import { sed } from './sed.ts'
import { isFileOption, optionsOf } from './table.ts'

export const FITTERS: Record<string, Fitter | undefined> = {
  awk: withScriptFile(awk),
  cat: (call, circumstances) => withStandIn(call) ?? (has(call, 'n b') ? keepingCr(call, circumstances) : undefined),
  column,
  comm: losingCr,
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
  grep: withScriptFile(grep),
  gunzip: gzip,
  gzip,
  head,
  join: losingCr,
  md5sum: checksum,
  mktemp: withStandIn,
  nc,
  nl: keepingCr,
  numfmt,
  paste: losingCr,
  patch,
  ps: withStandIn,
  readlink: withStandIn,
  // BusyBox's takes `--` for a file.
  realpath: standIn,
  sed: withScriptFile(sed),
  seq: withStandIn,
  sha1sum: checksum,
  sha256sum: checksum,
  sha512sum: checksum,
  shuf: (call, circumstances) => (has(call, 'e i') ? undefined : keepingCr(call, circumstances)),
  sort: keepingCr,
  split: withStandIn,
  stat: withStandIn,
  tar,
  timeout: () => ({ wrapper: '__dsh_tree' }),
  touch,
  tr,
  uniq: (call, circumstances) =>
    withStandIn(call) ?? (call.operands.length > 1 ? undefined : keepingCr(call, circumstances)),
  wc,
  wget: (call) => (call.operands.every(({ text }) => /^[!-~]+$/.test(text ?? '')) ? undefined : standIn(call)),
  xargs,
  zcat: gzip,
}

/** Hands the call to its tool's function in stand-ins.sh, with each option in a variable. */
function standIn(call: ToolCall): Fit {
  const own = call.options.filter((each) => !isFitted(call, each))
  const settings = [...Map.groupBy(call.options, ({ name }) => name)].map(([name, options]) => {
    const text = options.map(({ value }) => (value ? textOf(value) : '1')).join('\n')
    return `__dsh_opt_${name.replaceAll('-', '_')}=${(isFileOption(call.tool, name) ? pathWord : shellWord)(text)} `
  })
  return { options: own, around: (code) => `${settings.join('')}__dsh_for_${call.tool} ${shellWord(code)} "$@"` }
}

/** Only for a call with an option that BusyBox lacks. */
function withStandIn(call: ToolCall): Fit | undefined {
  return call.options.some((each) => isFitted(call, each)) ? standIn(call) : undefined
}

function isFitted({ tool }: ToolCall, { name }: Option): boolean {
  return optionsOf(tool).get(name.length > 1 ? `--${name}` : `-${name}`)?.support === 'fitted'
}

function column(call: ToolCall): Fit {
  if (!has(call, 't')) throw new Refusal('here column makes only tables. Add -t, or write `paste - - -`')
  return standIn(call)
}

function numfmt(call: ToolCall): Fit {
  const [unit, field] = ['to', 'field'].map((name) => textOf(given(call, name).at(-1)?.value))
  if (!/^(?:si|iec|iec-i):(?:[1-9]\d*)?$/.test(`${unit}:${field}`))
    throw new Refusal('here numfmt has only --to=si, iec or iec-i, for one field. For more, use awk')
  return standIn(call)
}

function nc(call: ToolCall): Fit | undefined {
  if (has(call, 'w') && !has(call, 'z')) throw new Refusal('here nc has -w only with -z. Write `timeout 3 nc …`')
  return withStandIn(call)
}

/** What -f names can be read only at run time. Fixed strings need no fitting. */
function withScriptFile(fitter: Fitter): Fitter {
  return (call, circumstances) => {
    const [file, ...others] = given(call, 'f e')
    if (
      file?.name !== 'f' ||
      others.length > 0 ||
      (call.tool === 'grep' && has(call, 'F')) ||
      !circumstances.isOnWindows
    )
      return fitter(call, circumstances)
    const reader = `__dsh_from_file ${lateFunction(circumstances.isKept)} ${pathWord(textOf(file.value))}`
    return { options: except(call, 'f'), wrapper: reader }
  }
}

/** BusyBox's tools drop the CR of each line that they read. */
function keepingCr(call: ToolCall, { isKept }: Circumstances): Fit | undefined {
  if ((!isKept && !has(call, 'o')) || has(call, 'z')) return undefined
  return { around: (code) => `__dsh_with_cr ${shellWord(code)} "$@"` }
}

/** Those that read several files side by side cannot be given a second CR. */
function losingCr(_: ToolCall, { isKept }: Circumstances): Fit | undefined {
  return isKept ? { around: (code) => `__dsh_losing_cr ${shellWord(code)} "$@"` } : undefined
}

function cut(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const separator = given(call, 'd').at(-1)?.value?.text ?? ''
  if (/\P{ASCII}/u.test(separator))
    throw new Refusal(`cut takes one byte for -d. Write \`awk -F'${separator}' '{ print $1 }'\``)
  if (!has(call, 'complement')) return keepingCr(call, circumstances)
  const options = except(call, 'complement').map((each) =>
    /^[bcf]$/.test(each.name) ? option(each.name, otherNumbers(textOf(each.value))) : each,
  )
  return { options, ...keepingCr(call, circumstances) }
}

/** `1,4-` for `2-3`. */
function otherNumbers(list: string): string {
  const ranges = list.split(',').map((range) => {
    const [first = '', last = first] = range.split('-')
    return [Number(first || 1), Number(last || LAST_CHARACTER)] as const
  })
  const others = complement(union(only(0), ranges))
  return (
    others.map(([first, last]) => `${first}-${last === LAST_CHARACTER ? '' : last}`).join(',') || `${LAST_CHARACTER}`
  )
}

function tr({ operands }: ToolCall): undefined {
  if (operands.some(({ text = '' }) => /[^\0-\x7f\udc80-\udcff]/u.test(text)))
    throw new Refusal(
      "tr works on bytes, and would damage other characters. Write `sed 's/[“”]//g'` or `sed 'y/，。/,./'`",
    )
}

function expr({ operands }: ToolCall): undefined {
  const readsText = operands.some(({ text = '' }) => /^(?:length|substr|index|match|:)$/.test(text))
  if (readsText && operands.some((operand) => /\P{ASCII}/u.test(textOf(operand))))
    throw new Refusal('here expr counts bytes. Write `${#x}`, `${x:1:2}` or `[[ $x =~ … ]]`')
}

/** BusyBox's takes options only in front. */
function head({ options, operands }: ToolCall): Fit | undefined {
  const firstOperand = operands[0]?.word?.pos ?? Infinity
  return options.some(({ value }) => (value?.word?.pos ?? 0) > firstOperand) ? {} : undefined
}

/** BusyBox's gives a new file the present time, and its -f does not let a plain file through. */
function gzip(call: ToolCall): Fit | undefined {
  if (call.operands.length === 0 || has(call, 't')) return undefined
  const unpacks = call.tool !== 'gzip' || has(call, 'd')
  if (call.tool !== 'zcat' && !has(call, 'c'))
    return { around: (code) => `__dsh_keeping_time ${unpacks ? 'unpack' : 'pack'} ${shellWord(code)} "$@"` }
  return unpacks && has(call, 'f') ? { around: () => '__dsh_unpack_or_copy "$@"' } : undefined
}

function checksum(call: ToolCall): Fit | undefined {
  if (!has(call, 'quiet')) return undefined
  return { options: except(call, 'quiet'), around: (code) => `${code} -- "$@" | sed '/: OK$/d'` }
}

/** BusyBox's ignores a CR, prints only the unified format, and cannot leave files out. */
function diff(call: ToolCall): Fit {
  const context = given(call, 'unified').map(({ value }) => (value ? option('U', textOf(value)) : option('u')))
  const options = [...except(call, 'unified strip-trailing-cr binary x'), ...context]
  if (!has(call, 'strip-trailing-cr')) options.push(option('binary'))
  const isNormal = !has(call, 'u U q unified')
  if (isNormal) options.push(option('U', '0'))
  const excluded = given(call, 'x').map(({ value }) => textOf(value))
  if (!isNormal && excluded.length === 0) return { options }
  if (excluded.length > 0 && !has(call, 'r')) throw new Refusal('here `diff -x` needs -r')
  const heading = has(call, 'r') ? ['diff -r', ...excluded.map((name) => `-x ${shellWord(name)}`)].join(' ') : ''
  const forPair = (code: string): string =>
    `${code} -- "$@"${isNormal ? ` | __dsh_normal_diff ${shellWord(heading)}` : ''}`
  const settings = [excluded.join('\n'), has(call, 'N') ? 'new' : ''].map(shellWord).join(' ')
  const forTrees = (code: string): string => `__dsh_diff_trees ${settings} ${shellWord(forPair(code))} "$@"`
  return { options, around: excluded.length > 0 ? forTrees : forPair }
}

function patch(call: ToolCall): Fit | undefined {
  if (has(call, 'dry-run')) return undefined
  const [strip, input] = ['p', 'i'].map((name) => given(call, name).at(-1)?.value)
  const options = except(call, 'i')
  return {
    options,
    around: (code) =>
      `__dsh_patch ${shellWord(textOf(strip) || '99')} ${shellWord(code)} "\${1-}" ${input ? pathWord(textOf(input)) : '"${2:--}"'}`,
  }
}

/** BusyBox's would write a plain tar under that name. */
function tar(call: ToolCall): Fit | undefined {
  const archive = given(call, 'f').at(-1)?.value
  const isZip = /\.zip["']?$/i.test(archive?.text ?? archive?.word?.text ?? '')
  return isZip && (has(call, 'a') || !has(call, 'c')) ? { tool: '__dsh_windows_tar' } : undefined
}

/** BusyBox's counts no word that has only characters outside ASCII. */
function wc(call: ToolCall): Fit | undefined {
  if (has(call, 'L') && call.options.length > 1) throw new Refusal('here `wc -L` takes no other option')
  if (call.options.length > 0 && !has(call, 'w')) return withStandIn(call)
  if (has(call, 'm')) throw new Refusal('here wc cannot count words and characters at once. Run `wc -w` and `wc -m`')
  const columns = ['l', 'w', 'c'].filter((name) => call.options.length === 0 || has(call, name))
  return { tool: `__dsh_count_words ${columns.join('')}`, options: [] }
}

function xargs(call: ToolCall): Fit | undefined {
  if (!has(call, 'd')) return undefined
  if (!/^(?:\\n|\n)$/.test(textOf(given(call, 'd').at(-1)?.value)) || has(call, 'a'))
    throw new Refusal("here xargs has only `-d '\\n'`. Write `tr ',' '\\0' | xargs -0`")
  return { options: [...except(call, 'd'), option('0')], wrapper: '__dsh_by_lines' }
}
