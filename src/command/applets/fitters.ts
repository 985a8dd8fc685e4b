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
  comm: inOrder,
  cp: (call) => (has(call, 'parents') ? { ...standIn(call), options: except(call, 'parents t') } : undefined),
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
  join: inOrder,
  md5sum: checksum,
  mktemp: (call) =>
    call.operands.every(({ word }) => /X{6}["']?$/.test(word?.text ?? '')) ? withStandIn(call) : standIn(call),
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
  seq: (call) =>
    call.operands.length === 3 && call.operands.some(({ text = '.' }) => text.includes('.'))
      ? standIn(call)
      : withStandIn(call),
  sha1sum: checksum,
  sha256sum: checksum,
  sha512sum: checksum,
  shuf: (call, circumstances) => (has(call, 'e i') ? undefined : keepingCr(call, circumstances)),
  sort,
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
  const options = [...call.options.filter((each) => !isFitted(call, each) && each.name !== 'binary'), ...context]
  if (!has(call, 'strip-trailing-cr')) options.push(option('binary'))
  const width = shellWord(textOf(given(call, 'W').at(-1)?.value) || '130')
  const sides = `__dsh_side_by_side ${width} ${has(call, 'suppress-common-lines') ? "''" : 'all'} "$1"`
  const filter = has(call, 'u U q unified') ? '' : has(call, 'y') ? sides : '__dsh_normal_diff'
  if (filter) options.push(option('U', has(call, 'y') ? '9999999' : '0'))
  const forPair = (code: string): string => `${code} -- "$@"${filter && ` | ${filter}`}`
  if (has(call, 'x') && !has(call, 'r')) throw new Refusal('here `diff -x` needs -r')
  if (!has(call, 'r')) return { options, around: filter ? forPair : undefined }
  const settings = [
    given(call, 'x')
      .map(({ value }) => textOf(value))
      .join('\n'),
    given(call, 'N s')
      .map(({ name }) => name)
      .join(''),
    ['diff', ...call.written.map(shellWord)].join(' '),
  ]
  return { options, around: (code) => `__dsh_diff_trees ${[...settings, forPair(code)].map(shellWord).join(' ')} "$@"` }
}

/** BusyBox's -u keeps any line of those that are equal. Its -V is not GNU's, and it misplaces a key's last character. */
function sort(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const specs = given(call, 'k').map(({ value }) => textOf(value))
  const endsInField = specs.some((spec) => /,(?!1\.)\d+\.[1-9]/.test(spec))
  const canExtract = !has(call, 'o c z')
  if (endsInField && !canExtract) throw new Refusal('here a key that ends inside a field takes no -o, -c or -z')
  if (canExtract && (endsInField || has(call, 'V') || specs.join('').includes('V')))
    return sortByKeys(call, specs, circumstances)
  const needsOrder = has(call, 'u') && !has(call, 's c') && except(call, 'u r o z').length > 0
  const fit = keepingCr(call, circumstances)
  return needsOrder ? { ...fit, options: [...call.options, option('s')] } : fit
}

function sortByKeys(call: ToolCall, specs: string[], { isKept }: Circumstances): Fit {
  const shared = except(call, 'k t u s').map(({ name }) => name)
  const keys = (specs.length > 0 ? specs : ['1']).map((spec) => {
    const [, field = 1, from = 1, last = 0, to = 0] =
      /^(\d+)(?:\.(\d+))?[a-z]*(?:,(\d+)(?:\.(\d+))?)?/i.exec(spec) ?? []
    return { place: [field, from, last, to], letters: spec.replace(/[^a-z]/gi, '') || shared.join('') }
  })
  const orders = keys.map(({ letters }, index) => `-k${index + 1},${index + 1}${letters.replace(/[Vb]/g, '')}`)
  const ties = has(call, 'u') ? '-su' : has(call, 's') ? '-s' : `-k${keys.length + 1}${has(call, 'r') ? 'r' : ''}`
  const words = [
    keys.map(({ place, letters }) => [...place, letters].join()).join(' '),
    `sort -t $'\\001' ${orders.join(' ')} ${ties}`,
  ]
  const separator = shellWord(textOf(given(call, 't').at(-1)?.value))
  const code = `__dsh_opt_t=${separator} __dsh_sort_by ${words.map(shellWord).join(' ')}`
  return { options: [], around: () => (isKept ? `__dsh_with_cr ${shellWord(code)} "$@"` : `${code} "$@"`) }
}

/** GNU's comm and join say when their input is not sorted. */
function inOrder(call: ToolCall, circumstances: Circumstances): Fit {
  const last = (name: string): string => textOf(given(call, name).at(-1)?.value)
  const checks = ['1', '2'].map((side) => {
    const field = last(side) || '1'
    const key =
      call.tool === 'join'
        ? `${last('t') ? `-t ${shellWord(last('t'))}` : '-b'} -k ${shellWord(`${field},${field}`)}`
        : ''
    return `__dsh_check_order ${call.tool} "$${side}" ${key}; `
  })
  return { around: (code) => checks.join('') + (losingCr(call, circumstances)?.around?.(code) ?? `${code} -- "$@"`) }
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

/** BusyBox's would write a plain tar under the name of a zip file, and take every name from the folder of the last -C. */
function tar(call: ToolCall): Fit | undefined {
  const lastFolder = given(call, 'C').at(-1)?.value?.word?.pos ?? -1
  if (has(call, 'c') && call.operands.some(({ word }) => word && word.pos < lastFolder))
    throw new Refusal('here tar takes one -C, before all the names. Copy the files into one folder first')
  const archive = given(call, 'f').at(-1)?.value
  const isZip = /\.zip["']?$/i.test(archive?.text ?? archive?.word?.text ?? '')
  if (isZip && !has(call, 'c')) return { tool: '__dsh_windows_tar' }
  if (isZip && has(call, 'a')) return { tool: '__dsh_windows_tar --options=zip:hdrcharset=UTF-8' }
  if (has(call, 'c') && (has(call, 'J Z lzma') || (has(call, 'a') && /xz\W?$/.test(archive?.word?.text ?? ''))))
    throw new Refusal('here tar compresses only with -z or -j. For xz: python -m tarfile -c a.tar.xz DIR')
  if (has(call, 'null') && has(call, 'T')) return { ...standIn(call), options: except(call, 'null wildcards T') }
  const readsTwice = has(call, 'wildcards') && !has(call, 'c') && call.operands.length > 0
  if (readsTwice && /^-?$/.test(textOf(archive))) throw new Refusal('here --wildcards needs the archive in a file')
  return readsTwice
    ? standIn(call)
    : has(call, 'null wildcards')
      ? { options: except(call, 'null wildcards') }
      : undefined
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
