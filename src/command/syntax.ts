import { setImmediate as nextTurn } from 'node:timers/promises'
import { Script } from 'node:vm'
import type { ParsedScript, SyntaxNode } from 'unbash'

/** A command that parsed without an error, in its substitutions too. */
export interface Syntax {
  source: string
  script: ParsedScript
  /** `root` and everything in it, parents first, but not what is inside a node that `enters` turns down. */
  nodesOf(root: SyntaxNode, enters?: (node: SyntaxNode) => boolean): SyntaxNode[]
}

/** The parser reads a substitution once for each level around it, on DSH's only thread. */
const MAX_SUBSTITUTION_DEPTH = 12

/** No shorter text was found that keeps the parser busy, and a time limit costs a thread. */
const ALWAYS_QUICK_LENGTH = 2000
const TIME_LIMIT_MS = 40
const MAX_ATTEMPTS = 5
/** Callers walk the tree several times, with no time limit. */
const MAX_NODES = 20_000
const CALL = new Script('work()')

let parser: typeof import('unbash') | undefined
let last: { source: string; syntax: Promise<Syntax | undefined> } | undefined

/** `undefined` for a syntax error, and for a text that would stall DSH. Asking again about the same text is free. */
export function parseCommand(source: string): Promise<Syntax | undefined> {
  if (last?.source !== source) last = { source, syntax: parseInTime(source) }
  return last.syntax
}

async function parseInTime(source: string): Promise<Syntax | undefined> {
  const unbash = (parser ??= await import('unbash'))
  const work = (): Syntax | undefined => syntaxOf(unbash, source)
  if (source.length <= ALWAYS_QUICK_LENGTH) return work()
  // A busy machine or a parser that is not yet compiled can use up the time too.
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    await nextTurn()
    try {
      return CALL.runInNewContext({ work }, { timeout: TIME_LIMIT_MS }) as Syntax | undefined
    } catch {
      // Only the time limit gets past `syntaxOf`.
    } finally {
      await nextTurn()
    }
  }
  return undefined
}

function syntaxOf({ parse, forEachChild }: typeof import('unbash'), source: string): Syntax | undefined {
  const nodesOf: Syntax['nodesOf'] = (root, enters) => {
    const nodes = [root]
    for (const node of nodes) if (!enters || enters(node)) forEachChild(node, (child) => void nodes.push(child))
    return nodes
  }
  try {
    const script = parse(source)
    const isUsable = isSound(script, nodesOf, MAX_SUBSTITUTION_DEPTH) && nodesOf(script).length <= MAX_NODES
    return isUsable ? { source, script, nodesOf } : undefined
  } catch {
    // The shell has the last word on text that defeats the parser.
    return undefined
  }
}

function isSound(script: ParsedScript, nodesOf: Syntax['nodesOf'], levelsLeft: number): boolean {
  if (script.errors?.length || levelsLeft < 0) return false
  return nodesOf(script, (node) => node === script || node.type !== 'Script').every(
    (node) => node === script || node.type !== 'Script' || isSound(node, nodesOf, levelsLeft - 1),
  )
}

export { literalOf, programOf, wordsOf } from './words.ts'
