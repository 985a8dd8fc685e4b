// On Windows ash drops the CR of each CRLF in `read` and in "$@". Where that may reach a file, the model is told.
import type { Command, SyntaxNode } from 'unbash'
import { ancestorsOf, nodesOf } from '../analysis.ts'
import { filesPrintedBy, printsToKeep } from '../applets/destination.ts'
import type { Translation } from './translation.ts'

/** For `read` and `mapfile`. */
export function noteLostInLines(translation: Translation, command: Command): void {
  const { analysis, target } = translation
  // A text that names the CR has seen to it.
  if (!target.windows || /\\r|dos2unix/.test(analysis.text)) return
  const isLoop = command.name?.text === 'read'
  const loop = isLoop ? ancestorsOf(analysis, command).find(({ type }) => type === 'While') : command
  if (!loop || (isLoop && !keepsLines(translation, command, loop))) return
  const parent = analysis.parentOf(loop)
  const whole = parent?.type === 'Redirected' ? parent : loop
  const pipeline = analysis.parentOf(whole)
  const input = 'redirects' in whole ? whole.redirects.findLast(({ operator }) => operator === '<') : undefined
  const source = input ?? (pipeline?.type === 'Pipeline' ? pipeline.commands[0] : undefined)
  if (!source || source === whole) return
  const files = filesPrintedBy(analysis, source)
  if (files.length > 0) translation.step(input ?? source, `__dsh_note_lost_in_files read ${files.join(' ')}`)
}

/** With an empty IFS a loop means to keep each line as it is. So does one that prints its only variable to a file. */
function keepsLines(translation: Translation, read: Command, loop: SyntaxNode): boolean {
  const { analysis } = translation
  if (read.prefix.some((part) => translation.textOf(part) === 'IFS=')) return true
  const [name = 'REPLY', ...others] = read.args.flatMap(({ text }) => /^[A-Za-z_]\w*$/.exec(text) ?? [])
  const usesLine = (text: string): boolean => new RegExp(`\\$\\{?${name}\\b`).test(text)
  return others.length === 0 && printsToKeep(analysis, nodesOf(loop), usesLine)
}

/** For `"$@"`, and for a loop with no list. */
export function noteLostInArguments(translation: Translation, node: SyntaxNode): void {
  if (translation.target.windows) translation.step(node, '__dsh_note_lost_in_arguments "$*"')
}
