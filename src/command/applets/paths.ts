// Gives `/tmp`, `/c/x` and `/dev/null` their meaning under BusyBox for Windows, in the words that name files.
import type { CommandArgument, SyntaxNode, Word } from 'unbash'
import { ancestorsOf } from '../analysis.ts'
import { choicesAtStart } from '../ash/braces.ts'
import { replace } from '../edits.ts'
import type { Analysis, Edit, Findings } from '../pass.ts'
import { REMOTE_PROGRAMS } from '../switches/programs.ts'
import { literalOf } from '../words.ts'
import { shellWord } from './call.ts'

/** A word that names a file, from an offset in its value. */
export interface Site {
  word: CommandArgument
  offset?: number
  /** Where in the word's text it begins, if it is one choice of `{a,/tmp/b}`. */
  choice?: number
  /** The program that gets it, if that is not BusyBox. `/d/x` may then be other text, unless there is such a drive. */
  program?: string
}

type Refusals = NonNullable<Findings['refusals']>

const ROOT = /^\/(?:tmp|[a-z])(?=["']*(?:\/|$))/i
const MENTION = /(?:^|[\s"'={,])\/(?:tmp\b|[c-h]\/)/i
const FILE_TEST = /^-(?:[a-hkprsuwxGLNOS]|nt|ot|ef)$/
/** What follows these is a pattern or a message. */
const TEXT_OPTION = /^(?:-[eSGk]|-a?m|--(?:regexp|grep|message|title|body|data|testNamePattern|filter|replace))$/
const SEARCH_OPTION_WITH_VALUE =
  /^(?:-[ABCfgjmMrtT]|--(?:i?glob|type|type-not|context|max-count|max-depth|color|sort))$/
const INTERPRETERS = /^(?:\w*sh|python3?|py|node)$/
const SCRIPT = /^[^\s-]\S*\.(?:py|[cm]?[jt]s|sh)$/
const TIME_OF_DAY = /^(?:\$\(|`)date [^|]*(?:%[TRX]|%H:|-I[smh]|--(?:iso-8601|rfc-3339)=[smh])[^|]*$/
const NAMED_PIPE = /^(?:-\S+=)?(?:[<>]\(|\/dev\/(?:stdin|fd\/\d+)$)/
const ENDLESS = /\btail [^|;)]*-\w*[fF]\b|(?:^|[(;&|] *)yes\b/m
const NODE_PROGRAMS = /^(?:node|npm|npx|pnpm|yarn)$/

/** Shell code for a file's name. */
export function pathWord(path: string): string {
  const [root] = ROOT.exec(path) ?? []
  if (!root) return shellWord(path)
  const rest = path.slice(root.length)
  return root.length > 2
    ? `"$__dsh_tmp"${rest && shellWord(rest)}`
    : shellWord(`${root[1]?.toUpperCase()}:${rest || '/'}`)
}

/** The arguments of `test` that are files. */
export function testedFiles(args: readonly CommandArgument[]): Site[] {
  const isFile = (index: number): boolean =>
    (FILE_TEST.test(args[index - 1]?.text ?? '') && args[index - 1]?.text !== '-a') ||
    /^-(?:nt|ot|ef)$/.test(args[index + 1]?.text ?? '')
  return args.filter((_, index) => isFile(index)).map((word) => ({ word }))
}

/** Any argument of a program that we do not know may be a file, unless it stands where programs take a pattern. */
export function programFiles(program: string, args: readonly CommandArgument[]): Site[] {
  if (REMOTE_PROGRAMS.includes(program) || program === 'ssh') return []
  const texts = args.map((word) => literalOf(word) ?? word.text.replace(/["']/g, ''))
  const searchStart = /^(?:rg|ag|fd|findstr|jq)$/.test(program)
    ? 0
    : program === 'git' && texts.includes('grep')
      ? texts.indexOf('grep') + 1
      : Infinity
  const isPattern = (text: string, index: number): boolean =>
    index >= searchStart && !text.startsWith('-') && !SEARCH_OPTION_WITH_VALUE.test(texts[index - 1] ?? '')
  const pattern = texts.some((text) => /^(?:-[ef]|--regexp|--files)$/.test(text)) ? -1 : texts.findIndex(isPattern)
  // After a script or a module, -c and -e are its own options, and no longer the interpreter's.
  const script = INTERPRETERS.test(program) ? texts.findIndex((text) => text === '-m' || SCRIPT.test(text)) : -1
  return args.flatMap((word, index) => {
    const text = texts[index] ?? ''
    const [before = '', name = ''] = /^(?:-[oOIL](?=\/)|(?:\w+=)?@|(-[\w.-]+|\w+)=)/.exec(text) ?? []
    const option = name || (texts[index - 1] ?? '')
    const mayBeCode = INTERPRETERS.test(program) && /^-[ce]$/.test(option)
    const isText = index === pattern || (mayBeCode ? script < 0 || index <= script : TEXT_OPTION.test(option))
    return isText ? [] : { word, offset: before.length, program }
  })
}

/** `argumentSites` are those of the text's calls. */
export function mapPaths(analysis: Analysis, argumentSites: Site[]): Findings {
  const { nodes, text } = analysis
  const sites = [...argumentSites, ...nodes.flatMap(sitesIn)]
  const findings = {
    edits: [] as Edit[],
    refusals: [...pipesWithoutEnd(analysis, sites), ...namesWithColons(analysis, sites)],
  }
  if (!/\/(?:tmp|[a-z]\b|dev\/null)/i.test(text)) return findings

  const expansions = new Map(nodes.filter(isExpansion).map((node) => [node.pos, node]))
  const heads = new Set(sites.map((site) => expansions.get(startOf(site).pos)))
  const variables = variablesWithPaths(analysis, [...expansions.values()], heads)
  const mapped = new Set<SyntaxNode>()
  for (const site of [...sites.flatMap(withChoices), ...variables.sites]) {
    const edit = mapRoot(site, text) ?? mapNullDevice(site)
    if (!edit || (mapped.has(site.word) && findings.edits.some(({ pos }) => pos === edit.pos))) continue
    findings.edits.push(edit)
    mapped.add(site.word)
  }
  findings.edits.push(...variables.edits)

  // A path that had to stay text may yet come to a place for a file.
  const isStray = (node: SyntaxNode): boolean =>
    (node.type === 'Word' || node.type === 'HereDocBody') && !mapped.has(node) && MENTION.test(node.text)
  const isInnermost = (node: SyntaxNode): boolean =>
    ![...mapped].some(({ pos, end }) => node.pos <= pos && end <= node.end)
  if (!nodes.some((node) => isStray(node) && isInnermost(node))) return findings
  for (const site of sites) {
    const { pos, quote } = startOf(site)
    const head = expansions.get(pos)
    if (!head || isList(head) || variables.names.has(nameOf(head))) continue
    findings.edits.push(replace(head, `$(__dsh_path ${quote}`, { pos, end: head.end }, `${quote})`))
  }
  return findings
}

function withChoices(site: Site): Site[] {
  const choices = site.offset ? [] : choicesAtStart(site.word)
  return choices.length > 0 ? choices.map((pos) => ({ ...site, choice: pos - site.word.pos })) : [site]
}

function sitesIn(node: SyntaxNode): Site[] {
  const files = (...words: (Word | undefined)[]): Site[] => words.flatMap((word) => (word ? { word } : []))
  if (node.type === 'Redirect') return files(node.target)
  if (node.type === 'TestUnary' && FILE_TEST.test(node.operator)) return files(node.operand)
  if (node.type === 'TestBinary' && FILE_TEST.test(node.operator)) return files(node.left, node.right)
  return []
}

/** A Windows program cannot open a pipe by name. One that it reads can be saved to a file first. */
export function isPipeForProgram({ word, program }: Site): boolean {
  return program !== undefined && !/^(?:|\w*sh|.*\.sh)$/.test(program) && NAMED_PIPE.test(word.text)
}

function pipesWithoutEnd({ text }: Analysis, sites: Site[]): Refusals {
  const advice = 'a Windows program cannot open this pipe by name. Use a file under /tmp, or `-` for standard input'
  return sites
    .filter((site) => isPipeForProgram(site) && (/^>|^[^<]*fd\/\d+$/.test(site.word.text) || ENDLESS.test(text)))
    .map(({ word }) => ({ text: word.text, advice }))
}

/** Windows takes `log-12:30` for a hidden stream of the file `log-12`. The colon mostly comes from a time of day. */
function namesWithColons({ nodes }: Analysis, sites: Site[]): Refusals {
  const stamped = new Set<string>()
  const hasColon = (node: SyntaxNode): boolean => {
    if (node.type === 'CommandExpansion') return TIME_OF_DAY.test(node.text)
    if (isExpansion(node)) return stamped.has(node.text.replace(/^\$\{?|\}$/g, ''))
    if (node.type === 'DoubleQuoted' || (node.type === 'Word' && node.parts)) return node.parts?.some(hasColon) ?? false
    return /^(?:Word|Literal|SingleQuoted)$/.test(node.type) && 'text' in node && /\d:\d/.test(node.text ?? '')
  }
  for (const node of nodes) if (node.type === 'Assignment') stamped[hasColon(node.value) ? 'add' : 'delete'](node.name)
  const advice = "a file's name cannot have a colon on Windows. Write a time as `%H%M%S`"
  return sites
    .filter(({ word, program }) => program === undefined && !/^\w+=|^\/dev\//.test(word.text) && hasColon(word))
    .map(({ word }) => ({ text: word.text, advice }))
}

/** Where in the text a site's path begins, and the quote that is open there. */
function startOf({ word, offset = 0, choice = 0 }: Site): { pos: number; quote: string } {
  let [index, quote] = [choice, '']
  for (let left = offset; index < word.text.length; index++) {
    const character = word.text.charAt(index)
    if (character === quote || (!quote && /["']/.test(character))) quote = quote ? '' : character
    else if (left-- === 0) break
  }
  return { pos: word.pos + index, quote }
}

function pathAt(site: Site, text: string): string {
  const path = text.slice(startOf(site).pos, site.word.end)
  return site.choice ? path.replace(/[,}][^]*/, '') : path
}

function mapRoot(site: Site, text: string): Edit | undefined {
  const { pos, quote } = startOf(site)
  const path = pathAt(site, text)
  const [root] = ROOT.exec(path) ?? []
  if (!root || (root.length > 2 && root !== '/tmp')) return undefined
  const range = { pos, end: pos + root.length }
  const expansion = (code: string): Edit => replace(range, quote === '"' ? code : `${quote}"${code}"${quote}`)
  if (root === '/tmp') return expansion('${__dsh_tmp}')
  const isBare = !path.includes('/', 1)
  // To a Windows program `/c` is a switch.
  if (site.program !== undefined && isBare) return undefined
  if (site.program === undefined || /c/i.test(root))
    return replace(range, `${root[1]?.toUpperCase()}:${isBare ? '/' : ''}`)
  return expansion(`$(__dsh_drive ${root[1]})`)
}

/** BusyBox and git know `/dev/null`. Node would take `nul` for a file in the current folder. */
function mapNullDevice({ word, offset = 0, program }: Site): Edit | undefined {
  const value = literalOf(word)
  if (!program || program === 'git' || value?.slice(offset) !== '/dev/null') return undefined
  return replace(word, shellWord(value.slice(0, offset) + (NODE_PROGRAMS.test(program) ? '\\\\.\\nul' : 'nul')))
}

/**
 * A variable gets the Windows path itself where the text uses it only for files, or not at all. It then reaches later
 * calls, and programs, at no cost.
 */
function variablesWithPaths(
  analysis: Analysis,
  expansions: Expansion[],
  fileHeads: Set<Expansion | undefined>,
): { sites: Site[]; names: Set<string>; edits: Edit[] } {
  const sources = analysis.nodes.flatMap((node): (Site & { name: string })[] => {
    if (node.type === 'Assignment') {
      const { name, value } = node
      return (value.type === 'Word' ? [{ word: value }] : programFiles('', value.elements).flatMap(withChoices)).map(
        (site) => ({
          ...site,
          name,
        }),
      )
    }
    return node.type === 'For'
      ? (node.wordlist ?? [])
          .flatMap((word) => withChoices({ word }))
          .map((site) => ({ ...site, name: node.name.value }))
      : []
  })
  const sourceStarts = new Set(sources.map((source) => startOf(source).pos))
  const isPrinted = (use: Expansion): boolean =>
    /^(?:echo|printf)$/.test(ancestorsOf(analysis, use).find((node) => node.type === 'Command')?.name?.text ?? '')
  const usesByName = Map.groupBy(expansions, nameOf)
  const holdsFiles = (name: string): boolean => {
    const uses = usesByName.get(name) ?? []
    const others = uses.filter((use) => !fileHeads.has(use) && !sourceStarts.has(use.pos))
    return others.every(isPrinted) && (others.length < uses.length || uses.length === 0)
  }
  const isRooted = (site: Site): boolean => ROOT.test(pathAt(site, analysis.text))
  const rooted = sources.filter(isRooted)
  const names = new Set([...new Set(rooted.map(({ name }) => name))].filter(holdsFiles))
  // A glob has to find its files, wherever it stands.
  const globs = analysis.nodes.filter(
    (node): node is Word =>
      node.type === 'Word' &&
      Boolean(node.parts?.some(({ type }) => type === 'Glob')) &&
      analysis.parentOf(node)?.type !== 'CaseItem' &&
      !/^(?:Test|Assign|Re(?:move|place))/.test(analysis.parentOf(node)?.type ?? ''),
  )
  // The temp folder's name may have a space, where the path as written has none.
  const isOneWord = (name: string): boolean =>
    sources.every((source) => source.name !== name || /^["']?\/tmp[^\s*?[$`]*$/.test(source.word.text))
  const unquoted = [...names]
    .filter(isOneWord)
    .flatMap((name) => usesByName.get(name) ?? [])
    .filter((use) => analysis.parentOf(use)?.type === 'Word' && fileHeads.has(use) && !isList(use))
  return {
    sites: [
      ...rooted.filter(({ name }) => names.has(name)),
      ...globs.flatMap((word) => withChoices({ word })).filter(isRooted),
    ].map((site) => ({
      ...site,
      program: '',
    })),
    names,
    edits: unquoted.map((use) => replace(use, '"', { pos: use.pos, end: use.end }, '"')),
  }
}

type Expansion = Extract<SyntaxNode, { type: 'SimpleExpansion' | 'ParameterExpansion' | 'CommandExpansion' }>

function isExpansion(node: SyntaxNode): node is Expansion {
  return /^(?:Simple|Parameter|Command)Expansion$/.test(node.type)
}

function isList({ text }: Expansion): boolean {
  return /^\$\{?(?:!?\w+\[)?[@*]/.test(text)
}

function nameOf({ text }: Expansion): string {
  return /^\$\{?(\w+)/.exec(text)?.[1] ?? ''
}
