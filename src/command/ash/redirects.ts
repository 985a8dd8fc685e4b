// Redirects, and the descriptors that commands inherit.
import type { HereString, ProcessSubstitutionPart, Redirect, Redirection, Statement, SyntaxNode, Word } from 'unbash'
import { ancestorsOf, nodesOf } from '../analysis.ts'
import { holdsThroughCalls } from '../functions.ts'
import type { Analysis } from '../pass.ts'
import { hasBraces } from './braces.ts'
import { assignsVariable, expandedIn, isPure, rangeOf, type Translation } from './translation.ts'

/** Out of the way of the model's descriptors, and below those of the protocol. */
const FIRST_HERE_STRING_DESCRIPTOR = 80
const BACKGROUND_INPUT = 90
const SUBSTITUTION_DESCRIPTORS = [84, 85, 86, 87]
const SETS_ERREXIT = /\bset\s[^;&|\n]{0,40}(?:-[a-zA-Z]{0,12}e|errexit)/

/** Ash gives a command behind `&` no input. Bash gives it that of a group, if the group has a pipe or a redirect. */
export function keepInputInBackground(translation: Translation, statement: Statement): void {
  const { command } = statement
  const first = command.type === 'Pipeline' ? command.commands[0] : command
  if (!first || hasInput(first) || !inheritsInput(translation.analysis, statement)) return
  translation.replace(statement, '{ ', rangeOf(statement), ` } ${BACKGROUND_INPUT}<&0;`)
  const grouped = first.type === 'AndOr' ? ['{ ', rangeOf(first), '; }'] : [rangeOf(first)]
  translation.replace(first, ...grouped, ` <&${BACKGROUND_INPUT} ${BACKGROUND_INPUT}<&-`)
}

function inheritsInput(analysis: Analysis, statement: Statement): boolean {
  const isFed = (inner: SyntaxNode): true | undefined =>
    [inner, ...ancestorsOf(analysis, inner)].some((node) =>
      node.type === 'Pipeline' ? (node.commands[0]?.end ?? Infinity) <= inner.pos : hasInput(node),
    ) || undefined
  return holdsThroughCalls(analysis, statement, isFed)
}

function hasInput(node: SyntaxNode): boolean {
  const isInput = ({ operator, descriptor }: Redirection): boolean =>
    operator.startsWith('<') && (!descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 0))
  return 'redirects' in node && node.redirects.some(isInput)
}

export function translateRedirect(translation: Translation, node: Redirect): void {
  const { operator, target } = node
  if (!target) return
  if (hasBraces(target)) return translation.refuse(node, 'a redirect takes one file; use `tee` for several')
  if (/^[<>]&$/.test(operator) && /^\d+-$/.test(target.text)) return translation.refuse(node, 'write `>&3 3>&-`')
  if (/^\/dev\/(?:tcp|udp)\//.test(target.value)) return translatePortProbe(translation, node, target)
  if (operator === '>' && isReadByAssignment(translation.analysis, node, target))
    return translation.refuse(
      node,
      'here the file is emptied before the assignment reads it; assign on a line of its own',
    )
  // Ash takes a glob here for the name itself.
  if (target.parts?.some(({ type }) => type === 'Glob') && operator !== '&>>') {
    const file = translation.step(node, '__dsh_only_file ', rangeOf(target))
    return translation.replace(node, { pos: node.pos, end: target.pos }, `"$${file}"`)
  }
  if (operator === '&>>') return translation.replace(node, ' >>', rangeOf(target), ' 2>&1')
  // Under `set -e`, ash goes on after a loop whose input is missing.
  const { analysis } = translation
  if (
    operator === '<' &&
    analysis.parentOf(node)?.type === 'Redirected' &&
    isPure(target) &&
    SETS_ERREXIT.test(analysis.text)
  ) {
    const command = translation.hostOf(node)
    translation.replace(
      command,
      '{ __dsh_status=$? __dsh_a=',
      rangeOf(target),
      '; __dsh_need_file "$__dsh_a"; __dsh_return "$__dsh_status" && :; ',
      rangeOf(command),
      '; }',
    )
  }
}

/** `echo >/dev/tcp/HOST/PORT` only asks whether the port is open. */
function translatePortProbe(translation: Translation, node: Redirect, target: Word): void {
  const command = translation.analysis.parentOf(node)
  const isProbe =
    command?.type === 'Command' && /^(?:echo|:|true)?$/.test(command.name?.text ?? '') && command.args.length === 0
  if (!isProbe || target.value.startsWith('/dev/udp')) return translation.refuse(node, 'use `nc` or `wget`')
  translation.replace(command, '__dsh_probe_port ', rangeOf(target))
}

/** A heredoc in its place would add lines, and a pipe would start a process. The group closes the descriptor again. */
export function translateHereString(translation: Translation, node: HereString): void {
  if (!node.target) return
  // Bash expands it in the program's own process, where an assignment is lost.
  if (nodesOf(node.target, ({ type }) => type !== 'Script').some(assignsVariable))
    translation.refuse(node, 'change the variable in a command of its own')
  const host = translation.hostOf(node)
  const earlier =
    'redirects' in host ? host.redirects.filter(({ type, pos }) => type === 'HereString' && pos < node.pos) : []
  const descriptor = FIRST_HERE_STRING_DESCRIPTOR + earlier.length
  translation.step(node, `__dsh_feed ${descriptor} "$${translation.keep(node.target, rangeOf(node.target))}"`)
  translation.closeAfter(host, descriptor)
  translation.replace(
    node,
    `${node.descriptor ? translation.textOf(node.descriptor) : ''}<&${descriptor} ${descriptor}<&-`,
  )
}

/**
 * Ash closes the pipe only at the end of a simple command. After a loop or a group it would close it in place of undoing
 * the redirects around that, and later output would go to their file.
 */
export function translateProcessSubstitution(translation: Translation, node: ProcessSubstitutionPart): void {
  const host = translation.hostOf(node)
  if (host.type === 'Command') return
  const own = expandedIn(host).filter(
    (inner) => inner.type === 'ProcessSubstitution' && translation.hostOf(inner) === host,
  )
  const descriptor = SUBSTITUTION_DESCRIPTORS[own.indexOf(node)]
  if (!descriptor) return translation.refuse(node, 'a loop or a group takes at most four of these; use files')
  const direction = node.text.charAt(0)
  translation.step(node, `__dsh_hold '${descriptor}${direction}' ${direction}`, { pos: node.pos + 1, end: node.end })
  translation.closeAfter(host, descriptor)
  translation.replace(node, `/dev/fd/${descriptor}`)
}

/** As in `A=$(cat f) program >f`. Ash redirects before it assigns, and bash afterwards. */
function isReadByAssignment(analysis: Analysis, redirect: Redirect, file: Word): boolean {
  const command = analysis.parentOf(redirect)
  const readers =
    command?.type === 'Command' ? command.prefix.filter((part) => part.type === 'Assignment' && !isPure(part)) : []
  return readers.some((reader) => nodesOf(reader).some((node) => node.type === 'Word' && node.value === file.value))
}
