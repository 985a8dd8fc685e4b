// ash's `[[` is an ordinary command: its words are split and globbed, `<` redirects, and quotes mean nothing to a pattern.
import type {
  Command,
  CommandArgument,
  TestBinaryExpression,
  TestCommand,
  TestExpression,
  TestUnaryExpression,
} from 'unbash'
import type { Range } from '../pass.ts'
import { asValue, type Use } from '../applets/awk-program.ts'
import { shellWord } from '../applets/call.ts'
import { quote } from '../script.ts'
import { literalOf } from '../words.ts'
import { checkOfBytes, escapedInRegex, readGlob, regexForBytes, unitsOf } from './patterns.ts'
import { isPure, rangeOf, type Pieces, type Translation } from './translation.ts'

const COMPARISONS: Record<string, string> = {
  '-eq': '==',
  '-ne': '!=',
  '-lt': '<',
  '-le': '<=',
  '-gt': '>',
  '-ge': '>=',
}
/** With a missing file, ash's are always false. */
const AGES: Record<string, string> = { '-nt': '__dsh_newer', '-ot': '__dsh_older' }
const FILE_OR_TEXT_TEST = /^-[bcdefghkLnprsStuwxzOG]$/
const PLAIN_TEST = /^\[\[ -[defnrswxzL] (?:[\w./-]+|"(?:[^"$`\\\n]|\$(?!SECONDS)\w)*") \]\]$/
const STATUS = /\$\{?\?/
export const MAX_GROUPS = 9

/** Each test becomes a command. `|| false` makes `set -e` and the ERR trap see one failure, of the whole. */
export function translateTestCommand(translation: Translation, node: TestCommand): void {
  const { expression } = node
  const text = translation.textOf(node)
  const parent = translation.analysis.parentOf(node)?.type ?? ''
  // To ash it is a simple command, which cannot be a function's body, or have `then` right after it.
  const isEnded = /^[ \t]*(?:$|[;&|)\n])/.test(translation.textOf({ pos: node.end, end: node.end + 20 }))
  if (PLAIN_TEST.test(text) && isEnded && parent !== 'Function') return
  const isInside = ({ pos }: Range): boolean => node.pos < pos && pos < node.end
  if (
    text.includes('\n') &&
    translation.analysis.redirects.some((other) => other.type === 'HereDoc' && !isInside(other) && isInside(other.body))
  )
    return translation.refuse(node, 'keep the test on one line')
  const keepsStatus = STATUS.test(text)
  const commandsOf = (test: TestExpression): Pieces => {
    if (test.type === 'TestGroup') return commandsOf(test.expression)
    if (test.type === 'TestNot') return [test.negations.length % 2 ? '! { ' : '{ ', ...commandsOf(test.operand), '; }']
    if (test.type === 'TestLogical')
      return [
        '{ ',
        ...test.operands.flatMap((operand, index) => [index ? ` ${test.operator} ` : '', ...commandsOf(operand)]),
        '; }',
      ]
    const commands = test.type === 'TestUnary' ? unaryTest(translation, test) : binaryTest(translation, test)
    translation.replace(test, ...commands)
    return [keepsStatus ? '{ __dsh_return "$__dsh_tested"; ' : '{ ', rangeOf(test), '; }']
  }
  const pieces = commandsOf(expression)
  translation.replace(
    node,
    keepsStatus ? '{ __dsh_tested=$?; ' : '{ ',
    ...pieces,
    ' || false; ',
    translation.lostLines(node, pieces),
    '}',
  )
}

/** `[` and `test`. */
export function translateTestCall(translation: Translation, command: Command): void {
  const args = command.name?.text === '[' ? command.args.slice(0, -1) : command.args
  const [first, second, third, ...rest] = args.slice(Number(args[0]?.text === '!'))
  const negation = args[0]?.text === '!' ? '! ' : ''
  const ask = (...call: Pieces): void => {
    const answer = translation.step(first ?? command, '__dsh_answer ', ...call)
    const [start, end] = [args[0]?.pos ?? 0, args.at(-1)?.end ?? 0]
    translation.replace({ pos: start, end }, `${negation}"$${answer}" = yes`)
  }
  if (first?.text === '-v' && second && !third && isPure(second)) ask(isSetFor(second), rangeOf(second))
  else if (first && second && third && rest.length === 0 && AGES[second.text] && isPure(first) && isPure(third))
    ask(`${AGES[second.text]} `, rangeOf(first), ' ', rangeOf(third))
  else if (
    args.some(({ text }) => text === '-v' || AGES[text]) &&
    args.length > 3 + negation.length / 2 &&
    !args.some(({ text }) => /^[=!]=?$/.test(text) && text !== '!')
  )
    translation.refuse(command, 'write this test in `[[ ]]`')
}

/** The plugin's answer to `__dsh_matches`, or to awk, for an expression that is known only at run time. */
export function translateRegexRequest(translation: Translation, command: Command): void {
  const [text = '', use = ''] = command.args.map(literalOf)
  const { word, groups } = use.startsWith('__dsh_')
    ? regexForBytes(translation, command, text, use === '__dsh_test')
    : { word: shellWord(translation.attempt(command, () => asValue(text, use as Use)) ?? text), groups: [] }
  translation.replace(command, `__dsh_regex=${word} __dsh_groups=${groupsWord(groups)}`)
}

function unaryTest(translation: Translation, { operator, operand, pos, end }: TestUnaryExpression): Pieces {
  const value = ['__dsh_a=', rangeOf(operand), '; ']
  if (operator === '-v') return [...value, isSetFor(operand), '"$__dsh_a"']
  if (operator === '-o') return [...value, 'set -o | grep -q "^$__dsh_a[[:space:]]*on"']
  if (operator !== '-a' && !FILE_OR_TEXT_TEST.test(operator)) translation.refuse({ pos, end }, 'there is no such test')
  return [...value, `[ ${operator === '-a' ? '-e' : operator} "$__dsh_a" ]`]
}

function isSetFor({ text }: CommandArgument): string {
  return text.includes('[') ? '__dsh_by_name __dsh_has ' : '__dsh_is_set '
}

function binaryTest(translation: Translation, test: TestBinaryExpression): Pieces {
  const { operator, left, right } = test
  if (operator === '=~') return regexTest(translation, test)
  if (operator.endsWith('=')) return [operator === '!=' ? '! { ' : '{ ', ...patternTest(translation, test), '; }']
  const values = ['__dsh_a=', rangeOf(left), ' __dsh_b=', rangeOf(right), '; ']
  if (COMPARISONS[operator]) return [...values, `let '__dsh_a ${COMPARISONS[operator]} __dsh_b'`]
  if (AGES[operator]) return [...values, `${AGES[operator]} "$__dsh_a" "$__dsh_b"`]
  return [...values, operator === '-ef' ? '[ "$__dsh_a" -ef "$__dsh_b" ]' : `[ "x$__dsh_a" '${operator}' "x$__dsh_b" ]`]
}

function patternTest(translation: Translation, { left, right }: TestBinaryExpression): Pieces {
  const glob = readGlob(unitsOf(right))
  const subject = ['__dsh_a=', rangeOf(left), '; ']
  if (glob.regex !== undefined && glob.countsCharacters)
    return [...subject, `__dsh_test ${regexForBytes(translation, right, `^${glob.regex}$`).word} "$__dsh_a"`]
  const check = checkOfBytes(glob, '"$__dsh_a"')
  const match = [' in (', rangeOf(right), ') ;; (*) false ;; esac']
  return check ? [...subject, ...check, '; case $__dsh_a', ...match] : ['case ', rangeOf(left), ...match]
}

function regexTest(translation: Translation, { left, right }: TestBinaryExpression): Pieces {
  const parts = escapedInRegex(unitsOf(right))
  const captures = translation.wholeText.includes('BASH_REMATCH')
  const matcher = captures ? '__dsh_capture' : '__dsh_test'
  if (parts.every((part) => typeof part === 'string')) {
    const { word, groups } = regexForBytes(translation, right, parts.join(''), !captures)
    if (captures && groups?.some((group) => group > MAX_GROUPS))
      translation.refuse(right, 'to capture, use fewer groups, or ASCII classes such as `[A-Za-z0-9_]` and `[ \\t]`')
    return ['__dsh_a=', rangeOf(left), `; ${matcher} ${word} "$__dsh_a" ${captures ? groupsWord(groups) : ''}`]
  }
  const appended = parts.flatMap((part): Pieces => {
    if (typeof part === 'string') return [quote(part)]
    if (!('node' in part)) return []
    if (!part.isQuoted) return [rangeOf(part.node)]
    return [`"$${translation.step(part.node, '__dsh_escape_regex "', rangeOf(part.node), '"')}"`]
  })
  return ['__dsh_a=', rangeOf(left), ' __dsh_b=', ...appended, `; __dsh_matches ${matcher} "$__dsh_b" "$__dsh_a"`]
}

function groupsWord(groups = Array.from({ length: MAX_GROUPS + 1 }, (_, index) => index)): string {
  return groups.filter((group) => group <= MAX_GROUPS).join('')
}
