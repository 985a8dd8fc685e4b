// The ERR trap, and the BASH_COMMAND that it reads.
import type { Command, Pipeline, Redirection, SyntaxNode } from 'unbash'
import { withInnerCode } from '../analysis.ts'
import { TOOLS } from '../applets/table.ts'
import { quote } from '../script.ts'
import { mayTrapErrors } from '../shell-effects.ts'
import { literalOf, wordsOf } from '../words.ts'
import { rangeOf, type Translation } from './translation.ts'

/** Beside the tools of the table, the commands for which a function of ours may stand. */
const STOOD_IN_FOR =
  /^(?:echo|printf|read|mapfile|readarray|pushd|popd|unset|wait|test|\[|find|kill|zip|unzip|which|(?:b?a)?sh)$/
/** Bash names these by their text. */
const NAMED_BY_TEXT = /^(?:TestCommand|ArithmeticCommand|Subshell)$/

/** Its edits go around all others. */
export function translateTraps(translation: Translation): void {
  const { analysis, target } = translation
  if (readsCommandText(translation)) keepCommandText(translation)
  if (!mayTrapErrors(analysis)) return
  for (const { node } of analysis.calls) failAtOwnLine(translation, node)
  for (const node of analysis.nodes) if (node.type === 'Pipeline') countLine(translation, node)
  // The wrapper of Windows programs stays away from the functions that have such a variable.
  if (analysis.origin === 'sourced')
    for (const name of analysis.functions) if (/^\w+$/.test(name)) translation.begin(`__dsh_function_${name}=`)
  // The eval that runs the text would fail with its last command, and so set off the trap again.
  const { origin, redirects, text } = analysis
  const endsInHeredoc = redirects.some((each) => each.type === 'HereDoc' && each.body.end >= text.length)
  if (target.isFresh && /^(?:command|script)$/.test(origin) && !endsInHeredoc)
    translation.replace({ pos: text.length, end: text.length }, '\n\nexit $?')
}

/** Ash's trap misses what `set -e` ends inside a function: in one of ours, or at a `return`. */
function failAtOwnLine(translation: Translation, command: Command): void {
  const name = literalOf(command.name) ?? ''
  if (translation.analysis.functions.has(name)) return
  // After that trap, ash's bare `exit` takes the status that set it off.
  if (name === 'exit' && command.name && command.args.length === 0) translation.replace(command.name, 'exit $?')
  else if (name === 'return') translation.replace(command, '{ ', rangeOf(command), ' && :; }')
  else if (TOOLS[name] || STOOD_IN_FOR.test(name))
    translation.replace(command, '{ ', rangeOf(command), ' || __dsh_return $?; }')
}

/** Ash counts a pipeline's line only in its members, so the trap would name the command before. */
function countLine(translation: Translation, pipeline: Pipeline): void {
  const [first, last] = [pipeline.commands[0], pipeline.commands.at(-1)]
  const parent = translation.analysis.parentOf(pipeline)
  if (!first || !last || first === last || (parent?.type === 'Statement' && parent.background)) return
  const whole = { pos: first.pos, end: last.end }
  translation.replace(whole, '{ __dsh_return $? && :; ', whole, '; }')
}

function readsCommandText(translation: Translation): boolean {
  if (!translation.wholeText.includes('BASH_COMMAND')) return false
  let root = translation.analysis
  while (root.outer && root.origin !== 'child-shell') root = root.outer
  const parts = withInnerCode(root)
  if (!parts.some(({ nodes }) => nodes.some(isCommandText))) return false
  if (root !== translation.analysis) return true
  // Only this text's commands are recorded.
  if (!translation.target.isFresh || !parts.some(({ origin }) => origin === 'trap'))
    translation.refuse(
      root.nodes.find(isCommandText) ?? { pos: 0, end: 0 },
      'here BASH_COMMAND works only in a script that sets its own trap; `$LINENO` tells the line',
    )
  return true
}

function isCommandText(node: SyntaxNode): boolean {
  return node.type === 'ParameterExpansion'
    ? node.parameter === 'BASH_COMMAND'
    : node.type === 'SimpleExpansion' && node.text === '$BASH_COMMAND'
}

/** Each command leaves its text in a variable, which a trap copies before its own commands change it. */
function keepCommandText(translation: Translation): void {
  const { analysis } = translation
  if (analysis.origin === 'trap')
    return translation.replace({ pos: 0, end: 0 }, '__dsh_step BASH_COMMAND __dsh_text "${__dsh_last-}" && :; ')
  for (const node of analysis.nodes) {
    const parent = analysis.parentOf(node)
    const members = node.type === 'Pipeline' ? node.commands : parent?.type === 'Pipeline' ? [] : [node]
    const [first, last] = [members[0], members.at(-1)]
    const isSimple =
      last?.type === 'Command'
        ? last.name || last.prefix[0]?.type === 'Assignment'
        : NAMED_BY_TEXT.test(last?.type ?? '')
    if (!first || !last || !isSimple || (parent?.type === 'Statement' && parent.background)) continue
    const whole = { pos: first.pos, end: last.end }
    translation.replace(
      whole,
      `{ __dsh_step __dsh_last __dsh_text ${quote(asBashPrints(translation, last))} && :; `,
      whole,
      '; }',
    )
  }
}

function asBashPrints(translation: Translation, node: SyntaxNode): string {
  if (node.type !== 'Command') return translation.textOf(node)
  const words = [...node.prefix.filter(({ type }) => type === 'Assignment'), ...wordsOf(node)]
  const spell = (redirect: Redirection): string =>
    translation
      .textOf(redirect)
      .replace(/^>&/, '1>&')
      .replace(/^(\d*(?:<<<|<(?![<&])|&?>>?(?![&>])))\s*/, '$1 ')
  return [...words.map((word) => translation.textOf(word)), ...node.redirects.map(spell)].join(' ')
}
