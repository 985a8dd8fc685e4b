// ash has bash's operators, but evaluates both sides of `&&`, `||` and `?:`, takes no quotes, and ignores `set -u`.
import type { ArithmeticCommand, ArithmeticExpression, ArithmeticFor, ArithmeticWord, SyntaxNode } from 'unbash'
import { ancestorsOf } from '../analysis.ts'
import type { Analysis } from '../pass.ts'
import { assignsVariable, isPure, rangeOf, type Pieces, type Translation } from './translation.ts'

const SETS_NOUNSET = /\bset\s[^;&|\n]{0,40}(?:-[a-zA-Z]{0,12}u|nounset)/
const USE_IF =
  'ash would evaluate this even where the condition before it says not to; write `if`, or `(( a )) && (( b ))`'

/** `let` fails on a bad expression, where `$(( ))` would end the shell. */
export function translateArithmeticCommand(translation: Translation, node: ArithmeticCommand): void {
  translation.replace(node, '{ let "', { pos: node.pos + 2, end: node.end - 2 }, '" || false; }')
}

/** The flag is cleared before the body runs, so nested loops can share it. */
export function translateArithmeticFor(translation: Translation, node: ArithmeticFor): void {
  const { initialize, test, update, body } = node
  const afterClauses = (update ?? test ?? initialize)?.end ?? node.pos
  const ending = /^[\s;]*\)\)(?:[ \t]*;)?(?=\s*(?:#.*\s*)*do\b)/.exec(
    translation
      .textOf({ pos: afterClauses, end: body.pos })
      .replace(/^for\s*\(\(/, (start) => ' '.repeat(start.length)),
  )
  if (!ending) return translation.refuse(node, 'write the body between `do` and `done`')
  for (const clause of [initialize, test, update])
    if (clause)
      translation.replace(
        clause,
        ...(clause === test ? ['let "', rangeOf(clause), '"'] : [': "$((', rangeOf(clause), '))"']),
      )
  const [first, holds, next] = [initialize, test, update].map((clause) => (clause ? rangeOf(clause) : ':'))
  const header = { pos: node.pos, end: afterClauses + ending[0].length }
  const pieces = [
    '{ __dsh_looped=$?; ',
    first,
    '; __dsh_first=1; while __dsh_a=$?; [ -n "$__dsh_first" ] || { __dsh_looped=$__dsh_a; ',
    next,
    '; }; __dsh_first=; ',
    holds,
  ] as Pieces
  // In bash the clauses leave `$?` as it is.
  const status = /\$\{?\?/.test(translation.textOf(body)) ? '__dsh_return "$__dsh_looped" && :; ' : ''
  const rest = [{ pos: header.end, end: body.pos }, status, { pos: body.pos, end: node.end }]
  translation.replace(node, ...pieces, '; ', translation.lostLines(header, pieces), ...rest, '; }')
}

export function translateArithmetic(translation: Translation, node: ArithmeticExpression): void {
  if (node.type === 'ArithmeticWord') return translateWord(translation, node)
  const isDivision = node.type === 'ArithmeticBinary' && /^[/%]$/.test(node.operator)
  if (!assignsVariable(node) && (!isDivision || /^[1-9]\d*$/.test(translation.textOf(node.right)))) return
  const conditions = conditionsOf(translation.analysis, node)
  if (conditions.length === 0) return
  if (!isDivision || !conditions.every(({ test }) => isPure(test))) return translation.refuse(node, USE_IF)
  // Where bash would not divide, ash divides by 1.
  const holds = conditions.flatMap(({ test, isNegated }) => [isNegated ? '!(' : '(', rangeOf(test), ')&&'])
  translation.replace(node.right, '(', ...holds, '1?(', rangeOf(node.right), '):1)')
}

function translateWord(translation: Translation, word: ArithmeticWord): void {
  for (const part of word.parts ?? [])
    if (part.type === 'DoubleQuoted') translation.replace(part, { pos: part.pos + 1, end: part.end - 1 })
  if (!/^[A-Za-z_]\w*$/.test(word.value) || word.parts || conditionsOf(translation.analysis, word).length > 0) return
  const { analysis } = translation
  const around = ancestorsOf(analysis, word)
  const whole = around.findLast((_, index) => around.slice(0, index + 1).every(isOperation)) ?? word
  const isAssigned = new RegExp(`\\b${word.value}\\s*=(?!=)`).test(translation.textOf(whole))
  const isTranslated = analysis.parentOf(whole)?.type !== 'ArithmeticExpansion'
  // This is empty, and an error under `set -u` if the variable is not set.
  if (!isAssigned && (isTranslated || SETS_NOUNSET.test(analysis.text)))
    translation.replace(word, `\${${word.value}:0:0}`, rangeOf(word))
}

/** What must hold for bash to evaluate the node. */
function conditionsOf(analysis: Analysis, node: SyntaxNode): { test: SyntaxNode; isNegated: boolean }[] {
  const parent = analysis.parentOf(node)
  if (!parent || !isOperation(parent)) return []
  const outer = conditionsOf(analysis, parent)
  if (parent.type === 'ArithmeticTernary' && node !== parent.test)
    return [...outer, { test: parent.test, isNegated: node === parent.alternate }]
  const isShortCircuit =
    parent.type === 'ArithmeticBinary' && /^(?:&&|\|\|)$/.test(parent.operator) && node === parent.right
  return isShortCircuit ? [...outer, { test: parent.left, isNegated: parent.operator === '||' }] : outer
}

function isOperation({ type }: SyntaxNode): boolean {
  return /^Arithmetic(?:Binary|Unary|Ternary|Group)$/.test(type)
}
