// PIPESTATUS, where it is read by the command that comes right after its pipeline.
import type { PipelineNode, SyntaxNode } from 'unbash'
import { nodesOf } from '../analysis.ts'
import { rangeOf, type Translation } from './translation.ts'

const ADVICE = 'read it in the command right after a plain pipeline, or write `set -o pipefail` and read `$?`'
/** Nothing runs between the start of these and the start of their first part. */
const STARTS_WITH_FIRST_PART = /^(?:Statement|AndOr|Pipeline|CompoundList|If|BraceGroup)$/
const recorded = new WeakMap<Translation, Set<SyntaxNode>>()

/** Returns the variable that holds the element, or all of them with spaces. */
export function translatePipeStatus(translation: Translation, node: SyntaxNode): string {
  const index = /^\W*PIPESTATUS\[(.*?)\]/.exec(translation.textOf(node))?.[1] ?? '0'
  const host = translation.hostOf(node)
  const isPrinted = host.type === 'Command' && host.name?.text === 'echo'
  const isCounted = node.type === 'ParameterExpansion' && node.prefix !== undefined
  const before = commandsBefore(translation, host)
  const isExact = !isCounted && (/^(?:\d|\*)$/.test(index) || (index === '@' && isPrinted))
  if (!isExact || before.length === 0 || !before.every((command) => canRecord(translation, command)))
    translation.refuse(node, ADVICE)
  else for (const command of before) record(translation, command)
  return translation.step(node, `__dsh_pipe_status '${index}'`)
}

/** Those of which one is the last to run before the node. */
function commandsBefore(translation: Translation, node: SyntaxNode): readonly PipelineNode[] {
  const parent = translation.analysis.parentOf(node)
  if (!parent) return []
  if (parent.type.startsWith('Test')) return commandsBefore(translation, parent)
  const siblings: readonly SyntaxNode[] = 'commands' in parent ? parent.commands : []
  const at = siblings.indexOf(node)
  if (parent.type === 'AndOr' && at > 0) return parent.commands.slice(0, at)
  const previous = siblings[at - 1]
  if (previous?.type === 'Statement' && !previous.background)
    return previous.command.type === 'AndOr' ? previous.command.commands : [previous.command]
  const isFirst = parent.type === 'If' ? node === parent.clause : at <= 0
  return isFirst && STARTS_WITH_FIRST_PART.test(parent.type) ? commandsBefore(translation, parent) : []
}

/** A pipeline is moved into `$(…)`, where `set -e` is off and a heredoc would lose its body. */
function canRecord(translation: Translation, command: PipelineNode): boolean {
  const { functions } = translation.analysis
  const members = command.type === 'Pipeline' ? command.commands : [command]
  if (members.length === 1) return members[0]?.type === 'Command' || members[0]?.type === 'Subshell'
  const runsShellCode = members.some((member) => member.type !== 'Command' || functions.has(member.name?.text ?? ''))
  if (runsShellCode && /\bset\s+-\w*e|errexit/.test(translation.wholeText)) return false
  return members.length > 0 && members.length <= 10 && !nodesOf(command).some(({ type }) => type === 'HereDoc')
}

/** Each member reports on descriptor 88, while 89 keeps the real stdout. */
function record(translation: Translation, command: PipelineNode): void {
  const done = recorded.get(translation) ?? new Set()
  if (done.has(command)) return
  recorded.set(translation, done.add(command))
  const members = command.type === 'Pipeline' ? command.commands : [command]
  const whole = { pos: members[0]?.pos ?? 0, end: members.at(-1)?.end ?? 0 }
  if (members.length === 1)
    return translation.replace(whole, '{ ', whole, '; __dsh_step __dsh_pipe __dsh_single_status && :; }')
  translation.replace(whole, '{ __dsh_pipe=$( { ', whole, ' && :; } 88>&1 >&89 89>&- ); } 89>&1')
  for (const [index, member] of members.entries())
    translation.replace(member, '{ ( ', rangeOf(member), ` ) 88>&- && :; __dsh_report_status ${index}; }`)
}
