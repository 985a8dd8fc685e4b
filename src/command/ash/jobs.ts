// `wait -n` and `jobs`. Ash's loses a job's status, and has no list in a subshell of a subshell.
import type { Command } from 'unbash'
import { ancestorsOf, isCommandSubstitution } from '../analysis.ts'
import { rangeOf, type Translation } from './translation.ts'

export function translateWait(translation: Translation, { name }: Command): void {
  if (name && /\bwait +-n\b/.test(translation.wholeText)) translation.replace(name, '__dsh_wait')
}

/** The list is taken before the command that holds the substitution or the pipeline. */
export function translateJobs(translation: Translation, command: Command, options: string[]): void {
  const around = ancestorsOf(translation.analysis, command)
  const body = around.findIndex(({ type }) => type === 'CompoundList' || type === 'Function')
  const substitution = around.slice(0, body < 0 ? undefined : body).findLast(isCommandSubstitution)
  const letters = options.join('')
  if (!command.name || !/^(?:-[lpr]+)*$/.test(letters) || (!substitution && !letters.includes('r'))) return
  const call = { pos: command.name.pos, end: command.args.at(-1)?.end ?? command.name.end }
  const list = `__dsh_jobs${command.pos}`
  const take = `__dsh_step ${list} __dsh_list_jobs '${letters}'`
  const whole = around[0]?.type === 'Pipeline' ? around[0] : command
  if (substitution) translation.step(substitution, take)
  else translation.replace(whole, `{ ${take} && :; `, rangeOf(whole), '; }')
  translation.replace(call, `printf %s "$${list}"`)
}
