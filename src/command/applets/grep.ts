import {
  afterScript,
  BeyondBusybox,
  except,
  given,
  has,
  isOneWord,
  option,
  Refusal,
  scriptOf,
  shellWord,
  textOf,
  type Circumstances,
  type Fit,
  type Option,
  type ToolCall,
  type Value,
} from './call.ts'
import { NAMES_CR, only } from './characters.ts'
import { groupsIn, MALFORMED, readRegex, type Reading, type Regex, type Token } from './regex-reader.ts'
import { writeForPerl, writeRegex } from './regex-writer.ts'
import { SLASHES } from './ripgrep.ts'
import { butOutput, mayReadOutput, refuseSharedInput } from './stand-ins.ts'
import { AFTER_WORD, BEFORE_WORD, CLOSE, END, OPEN, START } from './word-edges.ts'

const FILTERS = 'include exclude exclude-dir I binary-files'
const BY_FILE = 'n c m A B C'
const AS_GREP = ['--no-config', '--encoding=none', '--include-zero', '--no-heading', '--threads=1', SLASHES]
/** The other letters are the same. */
const RIPGREP_OPTIONS: Record<string, string | undefined> = {
  h: '--no-filename',
  s: '--no-messages',
  L: '--files-without-match',
  R: '--follow',
  z: '--null-data',
  include: '--glob=',
  exclude: '--glob=!',
  'line-buffered': '--line-buffered',
}
const OPTIONAL_CR: Token[] = [
  { kind: 'set', set: only(13) },
  { kind: 'repeat', min: 0, max: 1 },
]

export function grep(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  if (has(call, 'o') && has(call, 'A B C'))
    throw new Refusal('`grep -o` prints no context. Leave out -o, or -A, -B and -C')
  if (has(call, 'm')) refuseSharedInput(afterScript(call), circumstances)
  return has(call, 'm') && has(call, 'A C') && !has(call, 'c l L q')
    ? withLastContext(call, circumstances)
    : fitSearch(call, circumstances)
}

/** After the last match of -m, BusyBox's ends the context at a line that matches too. So it finds more, and the rest is cut. */
function withLastContext(call: ToolCall, circumstances: Circumstances): Fit {
  const last = (names: string): number => Number(textOf(given(call, names).at(-1)?.value))
  const [most, after] = [last('m'), last(has(call, 'A') ? 'A' : 'C')]
  const files = afterScript(call)
  if (files.length > 1 || !files.every(isOneWord) || has(call, 'r R H b z') || !(most > 0 && after >= 0))
    throw new Refusal(
      'here `grep -m` takes -A or -C only for one file, with no name. Loop, or leave out -m and use head',
    )
  const options = [...except(call, 'm n'), option('m', String(most + after)), option('n')]
  const fit = fitSearch({ ...call, options }, circumstances)
  const cut = `__dsh_up_to_match ${most} ${after} ${Number(has(call, 'n'))}`
  return { options, ...fit, around: (head) => `{ ${fit?.around?.(head) ?? `${head} -- "$@"`}; } | ${cut}` }
}

function fitSearch(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  // GNU's -A and -B win over -C wherever they stand, and BusyBox's only behind it.
  const options = [...given(call, 'C'), ...except(call, 'C')]
  try {
    return (
      inBusybox({ ...call, options }, circumstances) ?? (has(call, 'C') && has(call, 'A B') ? { options } : undefined)
    )
  } catch (error) {
    const needsPerl = error instanceof (has(call, 'P') ? Refusal : BeyondBusybox)
    const fit = needsPerl && circumstances.isOnWindows && inRipgrep(call)
    if (fit) return fit
    throw error
  }
}

/** DSH's ripgrep has the same library for Perl's patterns as GNU's grep. Undefined where it would mean something else. */
function inRipgrep(call: ToolCall): Fit | undefined {
  const { texts, files } = scriptOf(call)
  const isRecursive = has(call, 'r R')
  if ((has(call, 'P') && texts.length !== 1) || has(call, `f Z${isRecursive ? ' binary-files' : ''}`)) return undefined
  const options = except(call, `e r I E F P${has(call, 'c') ? ' o' : ''}${isRecursive ? '' : ` ${FILTERS}`}`).flatMap(
    ({ name, value }) => {
      const spelt = RIPGREP_OPTIONS[name] ?? `-${name}`
      return name === 'exclude-dir' ? `--glob=!${textOf(value).replace(/\/*$/, '/')}` : spelt + textOf(value)
    },
  )
  const spansLines = has(call, 'z')
  const ends = spansLines ? '\\z' : NAMES_CR.test(texts.join('')) ? '$' : '(?=\\r?$)'
  const pattern = has(call, 'P')
    ? texts.join('').replace(/(?<!\\)\$$/, texts.join('').includes('(?m') && spansLines ? '$' : ends)
    : patternsIn(texts)
        .map((text) => writeForPerl(read(text, { syntax: syntaxOf(call) }), spansLines))
        .toSorted((a, b) => b.length - a.length)
        .join('|')
  const words = [...AS_GREP, has(call, 'I') ? '-uu' : '-uuu', ...(isRecursive ? [] : ['--max-depth=0']), ...options]
  // It searches every file that it is given by name.
  const needsList = !isRecursive && files.length > 0 && has(call, FILTERS)
  const searchWith = (flags: string[]): string =>
    `rg ${needsList && !has(call, 'h') ? '$__dsh_names ' : ''}${[...flags, '-P', '-e', (spansLines ? '(?-m)' : '') + pattern].map(shellWord).join(' ')} -- "$@"`
  // GNU's -L succeeds if a file has a match.
  const anyMatch = searchWith([...words.filter((word) => word !== RIPGREP_OPTIONS.L), '-q'])
  const search = has(call, 'L')
    ? `${searchWith(words)}; if [ $? = 2 ]; then (exit 2); else ${anyMatch}; fi`
    : searchWith(words)
  // It prints an empty match, ends a count or a name with -z's NUL too, and with no file may search the folder.
  const afterRecords = has(call, 'c l L') ? ` | tr '\\0' '\\n'` : ` | tr -s '\\0'`
  const filter = spansLines && has(call, 'c l L o') ? afterRecords : has(call, 'o') ? " | sed -b '/^$/d'" : ''
  const code = `${files.length === 0 && !isRecursive ? 'set -- -; ' : ''}${search}${filter}`
  return {
    options: [],
    operands: files,
    around: () => (needsList ? overFiles(call, files, code) : code),
    needsFiles: true,
  }
}

function inBusybox(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const { isOnWindows, isKept, isBytewise, output } = circumstances
  if (has(call, 'b')) throw new BeyondBusybox('here grep has no -b. Use `rg -b`')
  if (has(call, 'z'))
    throw new BeyondBusybox('here grep has no -z. Use `rg --null-data`, or `rg -U` to match across lines')
  const { texts, files } = scriptOf(call)
  const reading: Reading = { syntax: syntaxOf(call), isBytewise, ignoresCase: has(call, 'i') ? 'by-tool' : undefined }
  const patterns = patternsIn(texts)
  const regexes = patterns.map((pattern) => read(pattern, reading))
  const isRecursive = has(call, 'r R')
  const isOneFile = files.length <= 1 && files.every(isOneWord)
  // With -h and nothing that counts by the file, several files give what one long one would.
  const isOneText = !has(call, 'H l L') && ((isOneFile && !isRecursive) || (has(call, 'h') && !has(call, BY_FILE)))
  const isOneInput = isOneText && !isRecursive && (isOneFile || !has(call, FILTERS))
  const namesCr = isOnWindows && regexes.some((regex) => regex.namesCr)
  const keepsCr = isOnWindows && isKept && isOneText && !has(call, 'c q o')

  if (has(call, 'P') && has(call, 'f')) throw new Refusal('here `grep -P` takes no -f. Use `grep -E`')
  const rewritten = has(call, 'f') ? undefined : rewrite(call, regexes, keepsCr && !namesCr)
  const meetsOutput =
    !has(call, 'c l L q') && (isRecursive ? output !== undefined : mayReadOutput(files, circumstances))
  const needsList = isRecursive
    ? files.length === 0 || keepsCr || meetsOutput || has(call, `${FILTERS} L`)
    : files.length > 0 && has(call, FILTERS)
  const kept = regexes.find(({ tokens }) => has(call, 'o') && tokens.some(({ kind }) => kind === 'keep'))
  if (!rewritten && !needsList && !namesCr && !keepsCr && !meetsOutput && !has(call, `${FILTERS} L Z line-buffered`))
    return undefined
  if (has(call, 'Z') && !has(call, 'l L')) throw new Refusal('here `grep -Z` works only with -l or -L')

  const options = (rewritten ?? [...except(call, 'e'), ...patterns.map((pattern) => option('e', pattern))]).filter(
    ({ name }) => !`${FILTERS} Z line-buffered`.split(' ').includes(name),
  )
  const fit = { tool: rewritten && 'grep', options, operands: files, needsFiles: needsList, needsOutput: meetsOutput }
  const filter = has(call, 'Z') ? ` | tr '\\n' '\\0'` : kept ? ` | ${dropBeforeKeep(call, kept, isOneInput)}` : ''
  const judged = (search: string): string =>
    has(call, 'L')
      ? `__dsh_unless_all_listed ${shellWord(search)} "$@"`
      : meetsOutput
        ? butOutput('grep', search)
        : search
  const overList = (search: string): string => overFiles(call, files, judged(search)) + filter
  if (needsList && keepsCr) return { ...fit, around: (head) => overList(`__dsh_with_cr ${shellWord(head)} "$@"`) }
  if (namesCr && !isOneInput) throw new BeyondBusybox('here grep sees a CR only in one file at a time. Use `rg`')
  if (needsList)
    return { ...fit, around: (head) => overList(has(call, 'h') ? `${head} -- "$@"` : `${head} $__dsh_names -- "$@"`) }
  if (namesCr || keepsCr) return { ...fit, around: (head) => judged(`__dsh_with_cr ${shellWord(head)} "$@"`) + filter }
  return {
    ...fit,
    around: filter || meetsOutput || has(call, 'L') ? (head) => judged(`${head} -- "$@"`) + filter : undefined,
  }
}

/** Runs the code on the files that GNU's grep would read. */
function overFiles(call: ToolCall, files: Value[], code: string): string {
  const skipsBinary =
    has(call, 'I') || given(call, 'binary-files').some(({ value }) => textOf(value) === 'without-match')
  const search = skipsBinary ? `set -- $(__dsh_text_files "$@"); [ $# != 0 ] && { ${code}; }` : code
  return `__dsh_over_files ${shellWord(findFor(call, files))} ${shellWord(search)} "$@"`
}

/** BusyBox's might take a pattern that GNU's rejects, and match something else. */
function read(pattern: string, reading: Reading): Regex {
  const regex = readRegex(pattern, reading)
  if (!regex) throw new Refusal(`grep's pattern is malformed: ${MALFORMED}`)
  return regex
}

function patternsIn(texts: string[]): string[] {
  return texts.flatMap((text) => text.split('\n'))
}

function syntaxOf(call: ToolCall): Reading['syntax'] {
  if (has(call, 'P')) return 'perl'
  return has(call, 'F') || call.tool === 'fgrep'
    ? 'fixed'
    : has(call, 'E') || call.tool === 'egrep'
      ? 'extended'
      : 'basic'
}

/** The options, with the patterns as extended ones over bytes. Undefined if BusyBox reads them rightly as they are. */
function rewrite(call: ToolCall, regexes: Regex[], endsBeforeCr: boolean): Option[] | undefined {
  const printsMatches = has(call, 'o')
  const isWord = has(call, 'w') && !has(call, 'x') && !regexes.some(({ hasAsciiWords }) => hasAsciiWords)
  if (isWord && printsMatches) throw new BeyondBusybox('here `grep -ow` knows only ASCII words. Use `rg -ow`')
  const isWhole = has(call, 'x') && endsBeforeCr
  const changed = regexes.map((regex) => {
    let { tokens } = regex
    if (isWord) tokens = [...BEFORE_WORD, OPEN, ...tokens, CLOSE, ...AFTER_WORD]
    if (isWhole) tokens = [OPEN, ...tokens, CLOSE, END]
    if (endsBeforeCr) tokens = tokens.flatMap((token) => (token.kind === 'end' ? [...OPTIONAL_CR, END] : token))
    return { ...regex, tokens, isForeign: regex.isForeign || tokens.length !== regex.tokens.length }
  })
  // With -o it prints the matches of only one pattern, and a fixed one only once.
  const mustJoin = printsMatches && (regexes.length > 1 || syntaxOf(call) === 'fixed')
  const written = changed.map((regex) =>
    writeRegex(regex, { isExtended: true, isTest: !printsMatches && !has(call, 'x') }),
  )
  if (!mustJoin && !written.some(({ isNeeded }) => isNeeded)) return undefined
  const texts = written.map(({ text }) => text)
  return [
    ...except(call, `e E F P${isWord ? ' w' : ''}`),
    option('E'),
    ...(mustJoin ? [texts.join('|')] : texts).map((text) => option('e', text)),
  ]
}

/** A second step takes off what stands before `\K`. */
function dropBeforeKeep(call: ToolCall, regex: Regex, isOneInput: boolean): string {
  const index = regex.tokens.findIndex(({ kind }) => kind === 'keep')
  const before = regex.tokens.slice(0, index)
  const count = (kind: string): number => before.filter((token) => token.kind === kind).length
  if (count('open') !== count('close') || has(call, 'n') || !(isOneInput || has(call, 'h')))
    throw new Refusal(
      'here `\\K` works only outside groups, and with no file name or number in the output. Add -h, or use `rg -P`',
    )
  const tokens: Token[] = [
    START,
    OPEN,
    ...before,
    CLOSE,
    { kind: 'open', captures: true },
    ...regex.tokens.slice(index),
    CLOSE,
    END,
  ]
  const { text, groups } = writeRegex({ ...regex, tokens }, { isExtended: true, escapes: 'sed' })
  const group = groups[groupsIn(before) + 1]
  return `sed -E ${shellWord(`s\x02${text}\x02\\${group}\x02${has(call, 'i') ? 'I' : ''};/^$/d`)}`
}

/** Shell code that lists the files which GNU's grep would read. Of the filters that match a name, the last decides. */
function findFor(call: ToolCall, files: Value[]): string {
  const named = ({ value }: Option): string => `-name ${shellWord(textOf(value).replace(/(?<=.)\/+$/, ''))}`
  const filters = given(call, 'include exclude')
  const wanted = filters.reduce(
    (earlier, filter) =>
      filter.name === 'exclude'
        ? `${earlier} ! ${named(filter)}`
        : `\\( ${named(filter)}${earlier && ` -o ${earlier}`} \\)`,
    filters[0]?.name === 'exclude' ? '-type f' : '',
  )
  const pruned = given(call, 'exclude-dir').map((filter) => `-type d ${named(filter)} -prune -o `)
  const depth = !has(call, 'r R') ? '-maxdepth 0' : files.length === 0 ? '-mindepth 1' : ''
  const find = `find ${has(call, 'R') ? '-L' : '-H'} "$@" ${depth} ${pruned.join('')}-type f ${wanted} -print`
  return `${find}${has(call, 's') ? ' 2>/dev/null' : ''}${files.length === 0 ? ' | cut -c3-' : ''}`
}
