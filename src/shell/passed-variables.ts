// The variables that DSH's scrub removes, and the user's exceptions to it. Their values go only to a shell's stdin.
import { isScrubbed, type Environment } from '../base/machine.ts'

/** Of those that DSH removes, the ones that `passEnv` names. A name in another case stands for one that has no exact match. */
export function passedVariables(environment: Environment, passEnv: readonly string[]): Record<string, string> {
  if (passEnv.length === 0) return {}
  const removed = Object.keys(environment).filter(isScrubbed)
  const names = passEnv.flatMap((wanted) =>
    removed.includes(wanted) ? wanted : removed.filter((name) => name.toUpperCase() === wanted.toUpperCase()),
  )
  return Object.fromEntries(names.toSorted().map((name) => [name, environment[name] ?? '']))
}

/** The names of those that have a value and that commands do not get. They get DSH's own variables in another way. */
export function withheldVariables(environment: Environment, passEnv: readonly string[]): string[] {
  const passed = passedVariables(environment, passEnv)
  return Object.keys(environment).filter(
    (name) => isScrubbed(name) && !/^DSH_/i.test(name) && environment[name] && !(name in passed),
  )
}
