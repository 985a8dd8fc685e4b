// How the functions that a text defines call each other.
import type { SyntaxNode } from 'unbash'
import { ancestorsOf } from './analysis.ts'
import type { Analysis, SimpleCall } from './pass.ts'
import { wordsOf } from './words.ts'

const MAX_DEPTH = 2
const MAX_CALLERS = 20

const indexes = new WeakMap<Analysis, Record<'callers' | 'forwarding', Map<string | undefined, SimpleCall[]>>>()

/** Whether the test holds for the node, or for a call of the function that it is in. Undefined leaves it to those calls. */
export function holdsThroughCalls(
  analysis: Analysis,
  node: SyntaxNode,
  test: (place: SyntaxNode) => boolean | undefined,
  depth = MAX_DEPTH,
): boolean {
  const own = test(node)
  const name = functionAround(analysis, node)
  if (own !== undefined || name === undefined || depth === 0) return own ?? false
  const callers = indexOf(analysis).callers.get(name) ?? []
  return callers.slice(0, MAX_CALLERS).some((call) => holdsThroughCalls(analysis, call.node, test, depth - 1))
}

/** The calls in a function that are given its `"$@"`. */
export function forwardingCallsIn(analysis: Analysis, name: string): SimpleCall[] {
  return indexOf(analysis).forwarding.get(name)?.slice(0, MAX_CALLERS) ?? []
}

export function functionAround(analysis: Analysis, node: SyntaxNode): string | undefined {
  return ancestorsOf(analysis, node).find((outer) => outer.type === 'Function')?.name.text
}

function indexOf(analysis: Analysis): NonNullable<ReturnType<typeof indexes.get>> {
  const index = indexes.get(analysis) ?? {
    callers: Map.groupBy(analysis.calls, ({ node }) => node.name?.text),
    forwarding: Map.groupBy(
      analysis.calls.filter(({ node }) => wordsOf(node).some(({ text }) => text === '"$@"')),
      ({ node }) => functionAround(analysis, node),
    ),
  }
  indexes.set(analysis, index)
  return index
}
