// find has an expression where other tools have options, so all its words count as operands.
import { Refusal, shellWord, textOf, type Fit, type Value } from './call.ts'
import { readRegex, type Reading } from './regex-reader.ts'
import { writeRegex } from './regex-writer.ts'

/** BusyBox's tests and actions, by the number of words that they take. */
export const PRIMARIES = {
  bare: '( ) ! -a -and -o -or -not -follow -xdev -depth -print -print0 -prune -quit -delete -empty -executable'.split(
    ' ',
  ),
  valued: `-name -iname -path -wholename -ipath -regex -type -perm -mtime -atime -ctime -mmin -amin -cmin -newer -inum
    -samefile -size -links -mindepth -maxdepth`.split(/\s+/),
}
const FITTED = ['-printf', '-iregex', '-regextype', '-iwholename', '-newermt']
const ACTION = /^-(?:print|exec|ok|delete|quit|ls)/
const SYNONYMS: Record<string, string | undefined> = {
  '-iwholename': '-ipath',
  '-mount': '-xdev',
  '-true': "-name '*'",
  '-readable': "-name '*'",
  '-ls': '-exec ls -dils {} +',
  '-writable': '-perm -200',
  '-false': "-name ''",
}
const ADVICE: Record<string, string | undefined> = {
  '-execdir': 'Use -exec',
}
const UNIT_BYTES: Record<string, number | undefined> = { '': 512, b: 512, w: 2, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 }
const STAT_FORMAT = '%s %Y %a %A %y %n'
/** What -printf prints, as awk makes it of such a line. */
const DIRECTIVES: Record<string, string | undefined> = {
  p: 'path',
  f: 'name',
  h: '(path == name ? "." : substr(path, 1, length(path) - length(name) - 1))',
  s: '$1',
  m: '$3',
  M: '$4',
  y: '($4 ~ /^-/ ? "f" : substr($4, 1, 1))',
  'T@': '$2 substr($6, 9) 0',
  Ts: '$2',
  'T+': '$5 "+" $6 0',
  TF: '$5',
  TT: '$6 0',
  TY: 'substr($5, 1, 4)',
  Tm: 'substr($5, 6, 2)',
  Td: 'substr($5, 9, 2)',
  TH: 'substr($6, 1, 2)',
  TM: 'substr($6, 4, 2)',
  TS: 'substr($6, 7) 0',
}

export interface FindCall {
  /** Where it starts. */
  roots: Value[]
  /** Each primary with the words that it takes. */
  steps: [primary: Value, ...words: Value[]][]
}

export function readFind(args: Value[]): FindCall {
  const rest = args.slice(args.findIndex(({ text }) => !/^-[HLP]$/.test(text ?? '')) >>> 0)
  const roots = rest.splice(0, rest.findIndex(({ text }) => /^(?:-.|[(!]$)/.test(text ?? '')) >>> 0)
  const steps: FindCall['steps'] = []
  for (let primary; (primary = rest.shift());) {
    const { text = '' } = primary
    const end = rest.findIndex(
      (word, index) => word.text === ';' || (word.text === '+' && rest[index - 1]?.text === '{}'),
    )
    const count = /^-(?:exec|ok)$/.test(text)
      ? end + 1
      : Number(PRIMARIES.valued.includes(text) || FITTED.includes(text))
    steps.push([primary, ...rest.splice(0, count)])
  }
  return { roots, steps }
}

export function find({ roots, steps }: FindCall, isOnWindows: boolean): Fit | undefined {
  const respelt = new Map<Value, string>()
  let syntax: Reading['syntax'] = 'emacs'
  let filter: string | undefined
  for (const [primary, value] of steps) {
    const { text: name = '' } = primary
    const respell = (code: string | undefined): void => {
      if (code === undefined) return
      respelt.set(primary, code)
      if (value) respelt.set(value, '')
    }
    if (SYNONYMS[name]) respelt.set(primary, SYNONYMS[name])
    else if (name === '-size') respell(sizeInBytes(textOf(value)))
    else if (name === '-perm' && isOnWindows && /^[-/](?:[ugoa]*[+=]x|0?1[01]{2})$/.test(value?.text ?? ''))
      respell('-executable')
    else if (name === '-newermt') respell(`-newer "$(__dsh_file_from ${shellWord(textOf(value))})"`)
    else if (name === '-type' && value?.text?.includes(','))
      respell(`\\( -type ${value.text.split(',').map(shellWord).join(' -o -type ')} \\)`)
    else if (/^-i?regex$/.test(name)) respell(regexTest(textOf(value), syntax, name === '-iregex'))
    else if (/^-i?name$/.test(name) && /\?|\[[^\]]*\P{ASCII}/u.test(value?.text ?? ''))
      respell(regexTest(globAsRegex(textOf(value)), 'extended', name === '-iname'))
    else if (name === '-regextype') {
      syntax = /ext|egrep|awk/.test(textOf(value)) ? 'extended' : textOf(value) === 'emacs' ? 'emacs' : 'basic'
      respell('')
    } else if (name === '-printf') {
      const actions = steps.map(([{ text = '' }]) => text).filter((text) => ACTION.test(text))
      if (actions.filter((text) => !/^-(?:delete|quit)$/.test(text)).length > 1)
        throw new Refusal('here -printf must be the only action of its find that can print')
      filter = printer(textOf(value), roots)
      respell(`-exec stat -c '${STAT_FORMAT}' {} ${actions.length > 1 ? '\\;' : '+'}`)
    } else if (
      /^-(?!exec$|ok$|-help|-version)./.test(name) &&
      !PRIMARIES.bare.includes(name) &&
      !PRIMARIES.valued.includes(name)
    )
      throw new Refusal(
        `this shell's find is BusyBox's, which has no ${name}. ${ADVICE[name] ?? `It has ${PRIMARIES.valued.join(' ')}`}`,
      )
  }
  const [first] = steps[0] ?? []
  const comparesTimes = isOnWindows && first && steps.some(([{ text }]) => text === '-newer')
  // The closer look is an action, after which find prints nothing by itself.
  const addsPrint = comparesTimes && !steps.some(([{ text = '' }]) => ACTION.test(text))
  if (addsPrint) respelt.set(first, `\\( ${respelt.get(first) ?? shellWord(first.text ?? '')}`)
  const after = `${addsPrint ? ' \\) -print' : ''}${filter ? ` | awk ${shellWord(filter)}` : ''}`
  const around =
    comparesTimes || filter ? () => `${comparesTimes ? '__dsh_find_newer' : 'find'} "$@"${after}` : undefined
  return respelt.size > 0 || around ? { respelt, around } : undefined
}

/** GNU's find rounds a size up to the unit, and BusyBox's compares bytes. */
function sizeInBytes(size: string): string | undefined {
  const [, sign, count, letter = 'c'] = /^([+-]?)(\d+)([bwkMG]?)$/.exec(size) ?? []
  const unit = UNIT_BYTES[letter]
  if (!unit) return undefined
  const [most, below] = [Number(count) * unit, Math.max((Number(count) - 1) * unit + 1, 0)]
  return sign === '+' ? `-size +${most}c` : sign ? `-size -${below}c` : `\\( ! -size +${most}c ! -size -${below}c \\)`
}

function regexTest(pattern: string, syntax: Reading['syntax'], ignoresCase: boolean): string | undefined {
  const regex = readRegex(pattern, { syntax, ignoresCase: ignoresCase ? 'here' : undefined })
  return regex && `-regex ${shellWord(writeRegex(regex, { isExtended: false }).text)}`
}

function globAsRegex(glob: string): string {
  const spell = (part: string): string =>
    ({ '*': '[^/]*', '?': '[^/]' })[part] ?? (part.length > 1 ? part.replace(/^\[!/, '[^') : `\\${part}`)
  return `(.*/)?${glob.replace(/\[!?\]?[^\]]*\]|\\.|[*?.+(){|^$]/g, spell)}`
}

function printer(format: string, roots: Value[]): string {
  const values: string[] = []
  const text = format.replace(/%(-?\d*)(T?[^])|\\[^]?|["\n]/g, (all, width?: string, directive = '') => {
    if (all === '\\0') return (values.push('0'), '%c')
    if (width === undefined && all !== '\\') return all.length > 1 ? all : JSON.stringify(all).slice(1, -1)
    if (directive === '%') return '%%'
    const isBelowRoot = /^[Pd]$/.test(directive) && roots.length <= 1
    const skipped = isBelowRoot ? Buffer.byteLength(textOf(roots[0]).replace(/\/$/, '') || '.') : 0
    const below = `substr(path, ${skipped + 2})`
    const fromRoot = directive === 'P' ? below : `split(${below}, parts, "/")`
    const value = isBelowRoot && !textOf(roots[0]).startsWith('/') ? fromRoot : DIRECTIVES[directive]
    if (!value) throw new Refusal(`here find -printf has no ${all}. Write \`-exec stat -c '…' {} +\``)
    values.push(value)
    return `%${width}s`
  })
  const names = 'path = $0; sub(/^([^ ]* ){7}/, "", path); name = path; sub(/.*\\//, "", name)'
  return `{ ${names}; printf(${[`"${text}"`, ...values].join(', ')}) }`
}
