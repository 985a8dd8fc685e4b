import type { SyntaxNode } from 'unbash'
import { analyse, nodesOf } from '../analysis.ts'
import type { Analysis, Range, SimpleCall } from '../pass.ts'
import { literalOf } from '../words.ts'
import { windowsTimeoutSeconds } from './windows-timeout.ts'

const SECONDS_PER_UNIT: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 }

/** The longest pause of known length that the foreground can reach, in seconds. Pauses in a row count as one. */
export async function longestBashPause(command: string): Promise<number> {
  return longestIn(await analyse(command))
}

function longestIn({ script, nodes, calls, inner }: Analysis): number {
  const bodies = new Map(nodes.flatMap((node) => (node.type === 'Function' ? [[node.name.value, node.body]] : [])))
  const pauses = new Map<SyntaxNode | Range, number | undefined>(calls.map((call) => [call.node, secondsOf(call)]))
  for (const { analysis, call, places } of inner) {
    const seconds = analysis.origin === 'trap' ? 0 : Math.min(longestIn(analysis), call ? limitOf(call) : Infinity)
    if (seconds > 0) for (const place of call ? [call.node] : places) pauses.set(place, seconds)
  }
  const bodyOf = (node: SyntaxNode): SyntaxNode | undefined =>
    node.type === 'Command' ? bodies.get(literalOf(node.name) ?? '') : undefined
  const reached = new Set<SyntaxNode>(script && [script])
  let longest = 0
  for (const root of reached) {
    for (const node of nodesOf(root, isWaitedFor)) {
      const body = bodyOf(node)
      if (body) reached.add(body)
      else
        longest = Math.max(
          longest,
          longestRun(stepsOf(node).map((step) => (bodyOf(step) ? undefined : pauses.get(step)))),
        )
    }
  }
  return longest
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
function secondsOf(call: SimpleCall): number | undefined {
  const args = call.args.map(literalOf)
  const total =
    call.program === 'sleep'
      ? args.reduce((sum, word) => sum + (word === '--' ? 0 : secondsOfInterval(word ?? '')), 0)
      : windowsTimeoutSeconds([call.program, ...args])
  const seconds = Math.min(total ?? NaN, limitOf(call))
  return Number.isNaN(seconds) ? undefined : seconds
}

/** How long its launchers wait for it at most. */
function limitOf({ launchers }: SimpleCall): number {
  const limits = launchers.map(({ name, args }) => {
    const seconds = name === 'timeout' ? secondsOfInterval(literalOf(args.at(-1)) ?? '') : 0
    if (name === 'setsid' && args.some(({ text }) => /^-\w*f|^--fork/.test(text))) return 0
    return seconds === 0 ? Infinity : seconds
  })
  return Math.min(...limits)
}

function secondsOfInterval(word: string): number {
  if (/^inf(inity)?$/i.test(word)) return Infinity
  const [, amount, unit] = /^(\d+(?:\.\d*)?|\.\d+)([smhd])?\r?$/.exec(word) ?? []
  return Number(amount) * (SECONDS_PER_UNIT[unit ?? 's'] ?? 1)
}
