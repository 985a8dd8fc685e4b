import type { Command, CommandArgument, ParsedScript, SyntaxNode, WordPart } from 'unbash'

/** A command that parsed without an error, in its substitutions too. */
export interface Syntax {
  source: string
  script: ParsedScript
  /** `root` and everything in it, parents first, but not what is inside a node that `enters` turns down. */
  nodesOf(root: SyntaxNode, enters?: (node: SyntaxNode) => boolean): SyntaxNode[]
}

const LITERAL_PARTS = new Set(['Literal', 'SingleQuoted', 'AnsiCQuoted', 'Glob'])
/** The parser reads a substitution once for each level around it, on DSH's only thread. */
const MAX_SUBSTITUTION_DEPTH = 12

let parser: typeof import('unbash') | undefined

export async function parseCommand(source: string): Promise<Syntax | undefined> {
  const { parse, forEachChild } = (parser ??= await import('unbash'))
  const nodesOf: Syntax['nodesOf'] = (root, enters) => {
    const nodes = [root]
    for (const node of nodes) if (!enters || enters(node)) forEachChild(node, (child) => void nodes.push(child))
    return nodes
  }
  try {
    const script = parse(source)
    return isSound(script, nodesOf, MAX_SUBSTITUTION_DEPTH) ? { source, script, nodesOf } : undefined
  } catch {
    // The shell has the last word on text that defeats the parser.
    return undefined
  }
}

export function wordsOf(command: Command): CommandArgument[] {
  return command.name ? [command.name, ...command.args] : []
}

/** The word without its quotes, unless part of it is known only at run time. A glob stands for itself. */
export function literalOf(word: CommandArgument | undefined): string | undefined {
  return word?.type === 'Word' && (word.parts ?? []).every(isLiteral) ? word.value : undefined
}

/** `C:\Tools\Git.EXE` is `git`. */
export function programOf(name: string): string {
  const file = name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1)
  return file.toLowerCase().replace(/\.(exe|com)$/, '')
}

function isSound(script: ParsedScript, nodesOf: Syntax['nodesOf'], levelsLeft: number): boolean {
  if (script.errors?.length || levelsLeft < 0) return false
  return nodesOf(script, (node) => node === script || node.type !== 'Script').every(
    (node) => node === script || node.type !== 'Script' || isSound(node, nodesOf, levelsLeft - 1),
  )
}

function isLiteral(part: WordPart): boolean {
  return part.type === 'DoubleQuoted' ? part.parts.every(isLiteral) : LITERAL_PARTS.has(part.type)
}
