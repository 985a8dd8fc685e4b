// The one reading of a command.
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Command, ParsedScript, Redirection, SyntaxNode } from 'unbash'
import { launchedAt } from './launchers.ts'
import type { Analysis, InnerCode, SimpleCall } from './pass.ts'
import { exactly, programIn, wordsOf } from './words.ts'

// The parser runs on DSH's only thread. The limits count work and not time, so that load never changes a result.
const MAX_STEPS = 2_000_000
const MAX_NODES = 20_000
/** The parser reads a substitution once for each level around it. */
const MAX_DEPTH = 12
/** No shorter text was found that keeps the parser busy, and counting slows it. */
const ALWAYS_QUICK_LENGTH = 2000
const STEPS_PER_SLICE = 25
const TOO_LARGE = new Error('too large')

const SHELLS = /^(?:sh|ash|bash|zsh)$/

let parser: typeof import('unbash')
let last: Analysis | undefined

/** What is left for a text and all the code in it. */
interface Budget {
  steps: number
  nodes: number
}

/** Asking again about the same text is free. */
export async function analyse(text: string, origin: Analysis['origin'] = 'command'): Promise<Analysis> {
  parser ??= await import('unbash')
  if (last?.text === text && last.origin === origin) return last
  const isLong = text.length > ALWAYS_QUICK_LENGTH
  if (isLong) await nextTurn()
  const analysis = (last = read({ text, origin }, { steps: MAX_STEPS, nodes: MAX_NODES }, 0))
  if (isLong) await nextTurn()
  return analysis
}

/** The analysis, and those of all the literal code in it. */
export function withInnerCode(analysis: Analysis): Analysis[] {
  return [analysis, ...analysis.inner.flatMap((code) => withInnerCode(code.analysis))]
}

/** `root` and everything in it, parents first, but not what is inside backticks or a node that `enters` turns down. */
export function nodesOf(root: SyntaxNode, enters?: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const nodes = [root]
  for (const node of nodes)
    if (!isBackticks(node) && (!enters || enters(node))) parser.forEachChild(node, (child) => void nodes.push(child))
  return nodes
}

/** From its parent outwards. */
export function ancestorsOf({ parentOf }: Analysis, node: SyntaxNode): SyntaxNode[] {
  const ancestors = []
  for (let next = parentOf(node); next; next = parentOf(next)) ancestors.push(next)
  return ancestors
}

function read(source: Pick<Analysis, 'text' | 'origin' | 'outer'>, budget: Budget, depth: number): Analysis {
  const parents = new Map<SyntaxNode, SyntaxNode>()
  const parentOf: Analysis['parentOf'] = (node) => parents.get(node)
  const empty = { ...source, nodes: [], calls: [], redirects: [], functions: new Set<string>(), inner: [], parentOf }
  try {
    const { text } = source
    const script = parser.parse(text.length > ALWAYS_QUICK_LENGTH ? metered(text, budget) : text)
    const nodes = walk(script, parents, budget, depth)
    if (!nodes) return { ...empty, unread: 'syntax-error' }
    const functions = new Set(nodes.flatMap((node) => (node.type === 'Function' ? node.name.value : [])))
    const calls = nodes.flatMap((node) => (node.type === 'Command' && callOf(node, functions)) || [])
    const redirects = nodes.filter((node): node is Redirection => /^(?:Redirect|HereString|HereDoc)$/.test(node.type))
    const analysis: Analysis = { ...empty, script, nodes, calls, redirects, functions }
    analysis.inner = [
      ...nodes.flatMap((node) => codeInBackticks(node, parentOf(node))),
      ...calls.flatMap((call) => codeGivenTo(call, functions)),
    ].map(({ text, origin, ...code }) => ({
      ...code,
      analysis: read({ text, origin, outer: analysis }, budget, depth + 1),
    }))
    return analysis
  } catch (error) {
    // The shell has the last word on text that defeats the parser.
    return { ...empty, unread: error === TOO_LARGE || error instanceof RangeError ? 'too-large' : 'syntax-error' }
  }
}

/** The parser works lazily, so this is where most of it happens. Undefined for a syntax error. */
function walk(
  script: ParsedScript,
  parents: Map<SyntaxNode, SyntaxNode>,
  budget: Budget,
  depth: number,
): SyntaxNode[] | undefined {
  const [nodes, depths]: [SyntaxNode[], number[]] = [[script], [depth]]
  for (const [index, node] of nodes.entries()) {
    if (node.type === 'Script' && node.errors?.length) return undefined
    const level = (depths[index] ?? 0) + Number(node.type === 'Script')
    if (level > MAX_DEPTH + 1) throw TOO_LARGE
    if (isBackticks(node)) continue
    parser.forEachChild(node, (child) => {
      if (--budget.nodes < 0) throw TOO_LARGE
      parents.set(child, node)
      nodes.push(child)
      depths.push(level)
    })
  }
  return nodes
}

/** A text that counts what the parser reads of it, and throws once that is too much. */
function metered(text: string, budget: Budget): string {
  // For each heredoc it goes through those before it on the line, and reads nothing meanwhile.
  for (let at = text.indexOf('<<'), lineEnd = -1, earlier = 0; at >= 0; at = text.indexOf('<<', at + 2)) {
    if (at > lineEnd) [lineEnd, earlier] = [text.indexOf('\n', at) >>> 0, 0]
    if ((budget.steps -= earlier++) < 0) throw TOO_LARGE
  }
  return new MeteredText(text, budget) as unknown as string
}

class MeteredText extends String {
  constructor(
    private readonly text: string,
    private readonly budget: Budget,
  ) {
    super(text)
  }

  override charCodeAt(index: number): number {
    this.spend(1)
    return this.text.charCodeAt(index)
  }

  override indexOf(search: string, from = 0): number {
    const found = this.text.indexOf(search, from)
    this.spend(1 + (((found < 0 ? this.text.length : found) - from) >> 4))
    return found
  }

  override startsWith(search: string, from?: number): boolean {
    this.spend(1)
    return this.text.startsWith(search, from)
  }

  /** A slice stands for a token or a node, and may be read again where we cannot count. */
  override slice(start?: number, end?: number): string {
    const slice = this.text.slice(start, end)
    this.spend(STEPS_PER_SLICE + (slice.length >> 2))
    return slice
  }

  private spend(steps: number): void {
    if ((this.budget.steps -= steps) < 0) throw TOO_LARGE
  }
}

function callOf(node: Command, functions: ReadonlySet<string>): SimpleCall | undefined {
  const words = wordsOf(node)
  const launchers: SimpleCall['launchers'][number][] = []
  for (let index = 0, name = words[0]; name; name = words[index]) {
    const program = programIn(name)
    const isFunction = index === 0 && functions.has(exactly(name) ?? '')
    const next = program === undefined || isFunction ? undefined : launchedAt(program, words, index)
    if (program === undefined || next === undefined)
      return { node, launchers, name, program, args: words.slice(index + 1) }
    launchers.push({ name: program, args: words.slice(index + 1, next) })
    index = next
  }
  return undefined
}

type FoundCode = Omit<InnerCode, 'analysis'> & Pick<Analysis, 'text' | 'origin'>

/** The parser has another type for one inside arithmetic. */
export function isCommandSubstitution({ type }: SyntaxNode): boolean {
  return type === 'CommandExpansion' || type === 'ArithmeticCommandExpansion'
}

export function isSubstitution(node: SyntaxNode): boolean {
  return isCommandSubstitution(node) || node.type === 'ProcessSubstitution'
}

function isBackticks(node: SyntaxNode): node is SyntaxNode & { text: string } {
  return isCommandSubstitution(node) && 'text' in node && node.text.startsWith('`')
}

function codeInBackticks(node: SyntaxNode, parent: SyntaxNode | undefined): FoundCode[] {
  if (!isBackticks(node)) return []
  const text = node.text.slice(1, -1).replace(parent?.type === 'DoubleQuoted' ? /\\([$`\\"])/g : /\\([$`\\])/g, '$1')
  return [{ text, origin: 'backticks', places: [node], spelling: 'backticks' }]
}

function codeGivenTo(call: SimpleCall, functions: ReadonlySet<string>): FoundCode[] {
  const { program = '', node } = call
  if (!/^(?:eval|trap)$/.test(program) && !SHELLS.test(program)) return []
  if (call.launchers.length === 0 && functions.has(program)) return []
  const args = call.args.slice(Number(call.args[0]?.text === '--'))
  const inWords = (origin: Analysis['origin'], places: SimpleCall['args']): FoundCode[] => {
    const values = places.map(exactly)
    const isLiteral = values.length > 0 && !values.includes(undefined) && !places.some(({ text }) => text[0] === '~')
    return isLiteral ? [{ text: values.join(' '), origin, places, spelling: 'words', call }] : []
  }
  if (program === 'eval') return inWords('eval', args)
  if (program === 'trap') return args.length > 1 && args[0]?.text[0] !== '-' ? inWords('trap', args.slice(0, 1)) : []

  let [index, hasCode] = [0, false]
  for (let option; /^[-+]/.test((option = exactly(args[index]) ?? '')); index++) {
    // With -n it only checks the code, and with -v it prints it.
    if (/^-[a-zA-Z]*[nv]/.test(option)) return []
    hasCode ||= /^-[a-zA-Z]*c/.test(option)
    if (/^[-+][a-zA-Z]*[oO]$|^--(?:rcfile|init-file)$/.test(option)) index++
  }
  if (hasCode) return inWords('child-shell', args.slice(index, index + 1))
  const input = node.redirects.findLast((redirect) => redirect.type === 'HereDoc')
  if (index < args.length || input?.operator !== '<<' || input.descriptor) return []
  const isLiteral = input.delimiter?.quoted || !/[$`\\]/.test(input.body.text)
  return isLiteral
    ? [{ text: input.body.text, origin: 'child-shell', places: [input.body], spelling: 'heredoc', call }]
    : []
}
