// Turns bash into what BusyBox's ash runs with the same result, and refuses what cannot be.
import type { Command, CommandArgument, Pipeline, SyntaxNode } from 'unbash'
import type { Pass } from '../pass.ts'
import { translateArithmetic, translateArithmeticCommand, translateArithmeticFor } from './arithmetic.ts'
import { isArrayAssignment, pairIn, translateArrayAssignments } from './arrays.ts'
import { hasBraces, translateBraces } from './braces.ts'
import { translateAssignment, translateBuiltin } from './builtins.ts'
import { translateTestCommand } from './conditions.ts'
import { translateAnsiC, translateElement, translateParameter, translateVariable } from './expansions.ts'
import { translateGlob } from './glob-options.ts'
import { translateIntegers } from './integers.ts'
import { noteLostInArguments } from './line-ends.ts'
import { checkFileGlob, translateCase } from './patterns.ts'
import {
  keepInputInBackground,
  translateHereString,
  translateProcessSubstitution,
  translateRedirect,
} from './redirects.ts'
import { fileOf, importFunctions, nameFile, translateCodeRunner } from './scripts.ts'
import { rangeOf, Translation } from './translation.ts'
import { translateTraps } from './traps.ts'

const UNREAD = {
  'syntax-error': 'it has a syntax error',
  'too-large': 'it is too long or too deeply nested to be checked; split it, or write long text with the file tool',
}

export const bashToAsh: Pass = (analysis, target) => {
  if (target.language !== 'busybox') return undefined
  const { text, unread } = analysis
  if (unread) {
    const [, file, start = text] = /^__dsh_file='([^\n]*?)'; ([^]*)/.exec(text) ?? []
    return { refusals: [{ text: file ?? start, advice: UNREAD[unread] }] }
  }
  const translation = new Translation(analysis, target, fileOf(analysis))
  nameFile(translation)
  importFunctions(translation)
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
      return node.wordlist.forEach((word) => translateArgument(translation, word, true))
    case 'ArrayValue':
      return node.elements.forEach((word) => pairIn(word) || translateArgument(translation, word, true))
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

function translateArgument(translation: Translation, word: CommandArgument, isInList = false): void {
  if (word.type !== 'Word' || !translateGlob(translation, word, isInList)) translateBraces(translation, word)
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
  const format = translation.textOf(time).includes('-p') ? "'real %2R'" : '${TIMEFORMAT+"$TIMEFORMAT"}'
  translation.replace(
    node,
    `{ __dsh_step ${start} __dsh_text "$EPOCHREALTIME" && :; `,
    ...timed,
    `; __dsh_step __dsh_a __dsh_print_time "$${start}" ${format} && :; }`,
  )
}
