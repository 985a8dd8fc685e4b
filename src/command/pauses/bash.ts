import type { SyntaxNode } from 'unbash'
import { literalOf, parseCommand, programOf, wordsOf, type Syntax } from '../syntax.ts'
import { windowsTimeoutSeconds } from './windows-timeout.ts'

const SECONDS_PER_UNIT: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 }
const TRANSPARENT_PREFIXES = new Set(['command', 'exec', 'env', 'nohup'])

/** The longest pause of known length that the foreground can reach, in seconds. Pauses in a row count as one. */
export async function longestBashPause(command: string): Promise<number> {
  const syntax = await parseCommand(command)
  if (!syntax) return 0
  const functions = functionsOf(syntax)
  const reached = new Set<SyntaxNode>([syntax.script])
  let longest = 0
  for (const root of reached) {
    for (const node of syntax.nodesOf(root, isWaitedFor)) {
      const body = node.type === 'Command' && functions.get(literalOf(node.name) ?? '')
      if (body) reached.add(body)
      else longest = Math.max(longest, longestRun(stepsOf(node).map((step) => secondsOf(step, functions))))
    }
  }
  return longest
}

function functionsOf(syntax: Syntax): Map<string, SyntaxNode> {
  const definitions = syntax.nodesOf(syntax.script).filter((node) => node.type === 'Function')
  return new Map(definitions.map(({ name, body }) => [name.value, body]))
}

function isWaitedFor(node: SyntaxNode): boolean {
  if (node.type === 'Statement') return !node.background
  return node.type !== 'Function' && node.type !== 'Coproc' && node.type !== 'ProcessSubstitution'
}

/** What runs one after the other. */
function stepsOf(node: SyntaxNode): readonly SyntaxNode[] {
  if (node.type === 'Script' || node.type === 'CompoundList') {
    return node.commands.map((statement) => (statement.background ? statement : statement.command))
  }
  return node.type === 'AndOr' && !node.operators.includes('||') ? node.commands : [node]
}

function longestRun(pauses: (number | undefined)[]): number {
  let [longest, run] = [0, 0]
  for (const seconds of pauses) {
    run = seconds === undefined ? 0 : run + seconds
    longest = Math.max(longest, run)
  }
  return longest
}

/** Undefined for anything but a pause of known length. */
function secondsOf(node: SyntaxNode, functions: Map<string, SyntaxNode>): number | undefined {
  if (node.type !== 'Command') return undefined
  const words = wordsOf(node).map(literalOf)
  if (functions.has(words[0] ?? '')) return undefined
  const [name = '', ...args] = words.slice(words.findIndex((word) => !TRANSPARENT_PREFIXES.has(word ?? '')))
  if (programOf(name) !== 'sleep') return windowsTimeoutSeconds([name, ...args])
  const total = args.reduce((sum, word) => sum + (word === '--' ? 0 : secondsOfInterval(word ?? '')), 0)
  return Number.isNaN(total) ? undefined : total
}

function secondsOfInterval(word: string): number {
  if (/^inf(inity)?$/i.test(word)) return Infinity
  const [, amount, unit] = /^(\d+(?:\.\d*)?|\.\d+)([smhd])?\r?$/.exec(word) ?? []
  return Number(amount) * (SECONDS_PER_UNIT[unit ?? 's'] ?? 1)
}
