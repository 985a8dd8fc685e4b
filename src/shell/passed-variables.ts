// The variables that DSH's scrub removes, and the user's exceptions to it. Their values go only to a shell's stdin.
import { isScrubbed, type Environment } from '../base/machine.ts'
import type { Failure } from '../command/hints/hint.ts'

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

/** For a failure whose output names a variable that the command did not get, or whose command reads one. */
export function removedVariablesNote(
  environment: Environment,
  passEnv: readonly string[],
  { command, output }: Pick<Failure, 'command' | 'output'>,
): string | undefined {
  const named = new Set([...(output.match(/\w+/g) ?? []), ...(command.match(/(?<=\$\{?)\w+/g) ?? [])])
  const passed = passedVariables(environment, passEnv)
  const removed = Object.keys(environment)
    // Commands get DSH's own variables in another way.
    .filter((name) => named.has(name) && isScrubbed(name) && !/^DSH_/i.test(name))
    .filter((name) => environment[name] && !(name in passed) && !command.includes(`${name}=`))
    .slice(0, MAX_NAMED)
  if (removed.length === 0) return undefined
  const [verb, pronoun] = removed.length === 1 ? ['is', 'it'] : ['are', 'them']
  return `${removed.join(', ')} ${verb} set for DSH, which keeps secrets from commands; only the user can allow ${pronoun}, in the shell setting passEnv`
}
