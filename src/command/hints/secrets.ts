// Variables that DSH keeps from commands.
import type { SyntaxNode } from 'unbash'
import { withInnerCode } from '../analysis.ts'
import type { Ended, Hint } from './hint.ts'
import { assignedIn, reportedText, variableIn } from './reading.ts'

const MAX_NAMED = 5

export const SECRETS: readonly Hint[] = [
  {
    advice(_evidence, ended) {
      const names = missedBy(ended).slice(0, MAX_NAMED)
      if (names.length === 0) return undefined
      const [verb, pronoun] = names.length === 1 ? ['is', 'it'] : ['are', 'them']
      return `${names.join(', ')} ${verb} set for DSH, which keeps secrets from commands; only the user can allow ${pronoun}, in the shell setting passEnv`
    },
  },
]

/** Those that the command reads, or that its errors name. */
function missedBy(ended: Ended): string[] {
  const { analysis, exitCode, stderr } = ended
  // A program's help names its variables too.
  const asksForHelp = analysis.calls.some(({ args }) => args.some(({ text }) => /^(?:--)?help$|^-h$/.test(text)))
  const mayHaveFailed = exitCode !== 0 || stderr !== '' || analysis.redirects.some(({ descriptor }) => descriptor)
  // With a default or a length, a command that succeeded has allowed for the variable's absence.
  const isRelied = (node: SyntaxNode): boolean =>
    exitCode !== 0 || node.type !== 'ParameterExpansion' || !(node.operation ?? node.prefix)
  const named = new Set([
    ...((mayHaveFailed && !asksForHelp && reportedText(ended).match(/\w+/g)) || []),
    ...withInnerCode(analysis).flatMap(({ nodes }) => nodes.filter(isRelied).flatMap((node) => variableIn(node) ?? [])),
  ])
  if (named.size === 0) return []
  return (ended.withheld?.() ?? []).filter((name) => named.has(name) && !assignedIn(analysis).has(name))
}
