// The variables that DSH's scrub removes, and the user's exceptions to it. Their values go only to a shell's stdin.
import type { SyntaxNode } from 'unbash'
import { isScrubbed, type Environment } from '../base/machine.ts'
import { withInnerCode } from '../command/analysis.ts'
import type { Ended } from '../command/hints/hint.ts'
import { assignedIn, reportedText, variableIn } from '../command/hints/reading.ts'

const MAX_NAMED = 5

/** Of those that DSH removes, the ones that `passEnv` names. A name in another case stands for one that has no exact match. */
export function passedVariables(environment: Environment, passEnv: readonly string[]): Record<string, string> {
  if (passEnv.length === 0) return {}
  const removed = Object.keys(environment).filter(isScrubbed)
  const names = passEnv.flatMap((wanted) =>
    removed.includes(wanted) ? wanted : removed.filter((name) => name.toUpperCase() === wanted.toUpperCase()),
  )
  return Object.fromEntries(names.toSorted().map((name) => [name, environment[name] ?? '']))
}

/** For a command that reads a variable which it did not get, or whose errors name one. */
export function removedVariablesNote(
  environment: Environment,
  passEnv: readonly string[],
  ended: Ended,
): string | undefined {
  const { analysis, exitCode, stderr } = ended
  // A program's help names its variables too.
  const asksForHelp = analysis.calls.some(({ args }) => args.some(({ text }) => /^(?:--)?help$|^-h$/.test(text)))
  const mayHaveFailed = exitCode !== 0 || stderr !== '' || analysis.redirects.some(({ descriptor }) => descriptor)
  // With a default or a length, a command that succeeded has allowed for the variable's absence.
  const isRelied = (node: SyntaxNode): boolean =>
    exitCode !== 0 || node.type !== 'ParameterExpansion' || !(node.operation ?? node.prefix)
  const named = new Set([
    ...((mayHaveFailed && !asksForHelp && reportedText(ended).match(/\w+/g)) || []),
    ...withInnerCode(analysis).flatMap(({ nodes }) => nodes.filter(isRelied).map(variableIn)),
  ])
  const passed = passedVariables(environment, passEnv)
  const removed = Object.keys(environment)
    // Commands get DSH's own variables in another way.
    .filter((name) => named.has(name) && isScrubbed(name) && !/^DSH_/i.test(name))
    .filter((name) => environment[name] && !(name in passed) && !assignedIn(analysis).has(name))
    .slice(0, MAX_NAMED)
  if (removed.length === 0) return undefined
  const [verb, pronoun] = removed.length === 1 ? ['is', 'it'] : ['are', 'them']
  return `${removed.join(', ')} ${verb} set for DSH, which keeps secrets from commands; only the user can allow ${pronoun}, in the shell setting passEnv`
}
