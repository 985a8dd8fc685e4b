// Turns bash into what BusyBox's ash runs with the same result, and refuses what cannot be.
import type {
  Command,
  CommandArgument,
  HereString,
  Pipeline,
  ProcessSubstitutionPart,
  Redirect,
  Redirection,
  Statement,
  SyntaxNode,
  Word,
} from 'unbash'
import { ancestorsOf, nodesOf } from '../analysis.ts'
import type { Analysis, Pass } from '../pass.ts'
import { translateArithmetic, translateArithmeticCommand, translateArithmeticFor } from './arithmetic.ts'
import { isArrayAssignment, pairIn, translateArrayAssignments } from './arrays.ts'
import { hasBraces, translateBraces } from './braces.ts'
import { translateAssignment, translateBuiltin } from './builtins.ts'
import { translateTestCommand } from './conditions.ts'
import { translateAnsiC, translateElement, translateParameter, translateVariable } from './expansions.ts'
import { translateIntegers } from './integers.ts'
import { noteLostInArguments } from './line-ends.ts'
import { checkFileGlob, translateCase } from './patterns.ts'
import { fileOf, nameFile, translateCodeRunner } from './scripts.ts'
import { assignsVariable, expandedIn, isPure, rangeOf, Translation } from './translation.ts'
import { translateTraps } from './traps.ts'

const UNREAD = {
  'syntax-error': 'it has a syntax error',
  'too-large': 'it is too long or too deeply nested to be checked; split it, or write long text with the file tool',
}
/** Out of the way of the model's descriptors, and below those of the protocol. */
const FIRST_HERE_STRING_DESCRIPTOR = 80
const BACKGROUND_INPUT = 90
const SUBSTITUTION_DESCRIPTORS = [84, 85, 86, 87]
const SETS_ERREXIT = /\bset\s[^;&|\n]{0,40}(?:-[a-zA-Z]{0,12}e|errexit)/

export const bashToAsh: Pass = (analysis, target) => {
  if (target.language !== 'busybox') return undefined
  const { text, unread } = analysis
  if (unread) {
    const [, file, start = text] = /^__dsh_file='([^\n]*?)'; ([^]*)/.exec(text) ?? []
    return { refusals: [{ text: file ?? start, advice: UNREAD[unread] }] }
  }
  const translation = new Translation(analysis, target, fileOf(analysis))
  nameFile(translation)
  translateTraps(translation)
  const integers = translateIntegers(translation)
  // Parents come first, so of two edits on one range the parent's is the outer.
  for (const node of analysis.nodes) if (!integers.has(node)) translateNode(translation, node)
  for (const call of analysis.calls) translateCodeRunner(translation, call)
  return translation.findings()
}

function translateNode(translation: Translation, node: SyntaxNode): void {
  switch (node.type) {
    case 'Command':
      return translateCommand(translation, node)
    case 'Statement':
      return node.background ? keepInputInBackground(translation, node) : undefined
    case 'Assignment':
      return translateAssignment(translation, node)
    case 'Pipeline':
      return translatePipeline(translation, node)
    case 'Redirect':
      return translateRedirect(translation, node)
    case 'HereString':
      return translateHereString(translation, node)
    case 'ProcessSubstitution':
      return translateProcessSubstitution(translation, node)
    case 'For':
      if (!node.wordlist) return noteLostInArguments(translation, node)
      return node.wordlist.forEach((word) => translateArgument(translation, word))
    case 'ArrayValue':
      return node.elements.forEach((word) => pairIn(word) || translateArgument(translation, word))
    case 'Case':
      return translateCase(translation, node)
    case 'TestCommand':
      return translateTestCommand(translation, node)
    case 'ArithmeticCommand':
      return translateArithmeticCommand(translation, node)
    case 'ArithmeticFor':
      return translateArithmeticFor(translation, node)
    case 'ArithmeticExpansion':
      if (node.text.startsWith('$[')) translation.replace(node, '$((', { pos: node.pos + 2, end: node.end - 1 }, '))')
      return
    case 'ArithmeticWord':
      if (/^\w+\[/.test(node.value)) return translateElement(translation, node)
      if (!node.parts) translateName(translation, node, node.value)
      return translateArithmetic(translation, node)
    case 'ArithmeticUnary':
    case 'ArithmeticBinary':
      return translateArithmetic(translation, node)
    case 'SimpleExpansion':
      return translateName(translation, node, node.text)
    case 'ParameterExpansion':
      return translateParameter(translation, node)
    case 'AnsiCQuoted':
      return translateAnsiC(translation, node)
    case 'LocaleString':
      return translation.replace(node, { pos: node.pos + 1, end: node.end })
    default: {
      const advice = adviceOn(translation, node)
      if (advice) translation.refuse(node, advice)
    }
  }
}

/** What to write instead, for the constructs that have no translation. */
function adviceOn({ target }: Translation, node: SyntaxNode): string | false | undefined {
  switch (node.type) {
    case 'ExtendedGlob':
      return 'use plain globs, `case`, `=~` or `find`'
    case 'CommandExpansion':
      return /^\$\{[\s|]/.test(node.text) && 'write `$(command)`'
    case 'FileDescriptorVariable':
      return 'give the descriptor a number'
    case 'CaseItem':
      return node.terminator?.endsWith('&') && 'end each branch with `;;`'
    case 'Function':
      if (target.windows) return /[:/\\]/.test(node.name.text) && "a function's name cannot have `:` or a slash"
      return !/^[A-Za-z_]\w*$/.test(node.name.text) && "a function's name takes only letters, digits and `_`"
    case 'Select':
    case 'Coproc':
      return 'there is no such command'
    case 'Word':
      return /^~[+-](?:\/|$)/.test(node.text) && 'write `$PWD` or `$OLDPWD`'
    default:
      return undefined
  }
}

/** `x` or `$x`. */
function translateName(translation: Translation, node: SyntaxNode, text: string): void {
  const name = text.replace(/^\$/, '')
  const renamed = translateVariable(translation, node, name)
  if (renamed !== name) translation.replace(node, `\${${renamed}}`)
}

function translateCommand(translation: Translation, command: Command): void {
  const { name, args, prefix } = command
  if (name && hasBraces(name)) translation.refuse(name, "write the command's name without braces")
  translateBuiltin(translation, command)
  translateArrayAssignments(translation, command)
  for (const word of args) if (!isArrayAssignment(word)) translateArgument(translation, word)
  if (name || prefix.length !== 1 || prefix[0]?.type !== 'Redirect' || prefix[0].operator !== '<') return
  const { analysis } = translation
  const script = analysis.parentOf(analysis.parentOf(command) ?? command)
  const isSubstituted = script === analysis.script ? analysis.origin === 'backticks' : script?.type === 'Script'
  if (isSubstituted && script?.type === 'Script' && script.commands.length === 1)
    translation.replace(command, 'cat ', rangeOf(command))
}

function translateArgument(translation: Translation, word: CommandArgument): void {
  translateBraces(translation, word)
  if (word.type !== 'Word') return
  if (/^"\$(?:@|\{@\})"$/.test(word.text)) noteLostInArguments(translation, word)
  if (/(?:^|\/)\.\*$/.test(word.text) && word.parts?.at(-1)?.type === 'Glob')
    translation.refuse(word, '`.*` matches `..` too; write `.[!.]*`')
  const [start] = /^\w+=~(?=\/|$)/.exec(word.text) ?? []
  if (start) translation.replace({ pos: word.pos + start.length - 1, end: word.pos + start.length }, '"$HOME"')
  checkFileGlob(translation, word)
}

function translatePipeline(translation: Translation, node: Pipeline): void {
  const { commands, operators, prefixes } = node
  for (const [index, command] of commands.entries()) {
    if (operators[index] !== '|&') continue
    const pos = translation.analysis.text.indexOf('|&', command.end)
    translation.replace({ pos, end: pos + 2 }, ' 2>&1 |')
  }
  // ash's `time` is a program, which takes neither a function nor a pipeline.
  const time = prefixes.find(({ type }) => type === 'Time')
  if (!time) return
  const timed = [{ pos: node.pos, end: time.pos }, commands.length > 0 ? { pos: time.end, end: node.end } : ':']
  const start = `__dsh_time${node.pos}`
  translation.replace(
    node,
    `{ __dsh_step ${start} __dsh_text "$EPOCHREALTIME" && :; `,
    ...timed,
    `; __dsh_step __dsh_a __dsh_print_time "$${start}" && :; }`,
  )
}

/** Ash gives a command behind `&` no input. Bash gives it that of a group, if the group has a pipe or a redirect. */
function keepInputInBackground(translation: Translation, statement: Statement): void {
  const { command } = statement
  const first = command.type === 'Pipeline' ? command.commands[0] : command
  if (!first || hasInput(first) || !inheritsInput(translation.analysis, statement)) return
  translation.replace(statement, '{ ', rangeOf(statement), ` } ${BACKGROUND_INPUT}<&0;`)
  const grouped = first.type === 'AndOr' ? ['{ ', rangeOf(first), '; }'] : [rangeOf(first)]
  translation.replace(first, ...grouped, ` <&${BACKGROUND_INPUT} ${BACKGROUND_INPUT}<&-`)
}

function inheritsInput(analysis: Analysis, inner: SyntaxNode, followsCalls = true): boolean {
  return ancestorsOf(analysis, inner).some((node) => {
    if (node.type === 'Pipeline') return (node.commands[0]?.end ?? Infinity) <= inner.pos
    if (node.type !== 'Function') return node.type === 'Redirected' && hasInput(node)
    const calls = followsCalls ? analysis.calls.filter(({ name }) => name.text === node.name.text) : []
    return calls.some((call) => inheritsInput(analysis, call.node, false))
  })
}

function hasInput(node: SyntaxNode): boolean {
  const isInput = ({ operator, descriptor }: Redirection): boolean =>
    operator.startsWith('<') && (!descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 0))
  return 'redirects' in node && node.redirects.some(isInput)
}

function translateRedirect(translation: Translation, node: Redirect): void {
  const { operator, target } = node
  if (!target) return
  if (hasBraces(target)) return translation.refuse(node, 'a redirect takes one file; use `tee` for several')
  if (/^[<>]&$/.test(operator) && /^\d+-$/.test(target.text)) return translation.refuse(node, 'write `>&3 3>&-`')
  if (/^\/dev\/(?:tcp|udp)\//.test(target.value)) return translatePortProbe(translation, node, target)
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
function translateHereString(translation: Translation, node: HereString): void {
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
function translateProcessSubstitution(translation: Translation, node: ProcessSubstitutionPart): void {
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
