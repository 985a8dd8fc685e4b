// Parameter expansions and bash's own variables.
import type {
  AnsiCQuotedPart,
  ArithmeticWord,
  ParameterExpansionPart,
  ParameterRemoveOperation,
  ParameterReplaceOperation,
  SyntaxNode,
  Word,
} from 'unbash'
import { ancestorsOf, nodesOf } from '../analysis.ts'
import { quote } from '../script.ts'
import {
  boundsOf,
  changesEach,
  fetchElement,
  spliceArguments,
  translateElementInArithmetic,
  translateWholeArray,
} from './arrays.ts'
import { atomsOf } from './atoms.ts'
import { checkOfBytes, readGlob, regexForBytes, unitsOf } from './patterns.ts'
import { translatePipeStatus } from './pipe-status.ts'
import { variableFor } from './scripts.ts'
import { BASH_VERSION, isPure, rangeOf, type Translation } from './translation.ts'

const MISSING_VARIABLES = new Map(
  Object.entries({
    _: 'repeat the word',
    BASHPID: 'write `$$`, or `$!` after `&`',
    BASH_LINENO: 'write `$LINENO`',
    BASH_SUBSHELL: 'there is no such variable',
    DIRSTACK: 'write `dirs`',
    SRANDOM: 'write `$RANDOM`',
    GROUPS: 'write `$(id -G)`',
    MACHTYPE: 'write `$(uname -m)`',
  }),
)
/** Scripts start themselves again under bash until they see a version. */
const CONSTANTS = new Map(
  Object.entries({
    UID: '$(id -ru)',
    EUID: '$(id -u)',
    HOSTTYPE: '$(uname -m)',
    BASH_VERSION,
    BASH_VERSINFO: '5',
  }),
)
const FIRST_IS_ENOUGH = /^(?:BASH_SOURCE|BASH_VERSINFO|FUNCNAME)$/
const CASE_CHANGES = { '^^': 'upper all', '^': 'upper first', ',,': 'lower all', ',': 'lower first' }

/** A variable that the node reads. Returns the name that it has in ash. */
export function translateVariable(translation: Translation, node: SyntaxNode, name: string, index = 0): string {
  if (name === 'SECONDS') {
    translation.begin(': "${__dsh_began=$EPOCHSECONDS}"')
    translation.step(node, '__dsh_seconds')
  }
  if (name === 'PIPESTATUS') return translatePipeStatus(translation, node)
  if (name === 'BASH_REMATCH') {
    if (!translation.wholeText.includes('=~'))
      translation.refuse(node, 'read it in the same command or file as its `=~`')
    return `__dsh_group${index}`
  }
  if (name === 'BASH_SOURCE' && translation.file !== undefined) return variableFor(translation.file)
  const constant = name === 'OSTYPE' ? (translation.target.windows ? 'msys' : 'linux-gnu') : CONSTANTS.get(name)
  if (constant) translation.begin(`: "\${${name}=${constant}}"`)
  const advice = MISSING_VARIABLES.get(name)
  const isOwn = (): boolean =>
    translation.analysis.nodes.some((other) => other.type === 'Assignment' && other.name === name)
  if (advice && !isOwn()) translation.refuse(node, advice)
  return name
}

export function translateParameter(translation: Translation, node: ParameterExpansionPart): void {
  const { parameter, prefix, index, operation } = node
  const isOwnArray = index && !isBashArray(translation, node, parameter, index.text)
  if (isOwnArray && /^[@*]$/.test(index.text)) return translateWholeArray(translation, node)
  if (isOwnArray && operation?.type === 'Default' && operation.operator.endsWith('=')) {
    if (!isPure(index) || !isPure(operation.operand) || /['~]/.test(operation.operand.text))
      return translation.refuse(node, 'write `name[i]=${name[i]:-value}`')
    const element = `${parameter}[${index.text}]`
    const value = `"\${${element}${operation.operator.replace('=', '-')}${operation.operand.text}}"`
    // The element is then set, so the operator does nothing more.
    translation.step(node, `__dsh_run_fitted ${quote(`${element}=${value}`)} "$@"`)
  }
  let name = isOwnArray
    ? fetchElement(translation, node, parameter, atomsOf(index))
    : translateVariable(translation, node, parameter, Number(index?.text ?? 0))
  if (/^[@*]$/.test(parameter) || (prefix === '!' && parameter === '#')) return translateArguments(translation, node)
  if (prefix === '!') {
    if (operation?.type === 'Names') return translation.refuse(node, 'use `set` or `env` with `grep`')
    // The copy is unset where the original is, so every operator works on it.
    if (operation?.type === 'Default' && operation.operator.endsWith('='))
      return translation.refuse(node, 'use `printf -v "$name"`')
    name = translation.step(node, `__dsh_indirect "\${${name}}"`)
  }

  const result = resultOf(translation, node, name)
  // The first part is empty, and an error under `set -u` if the variable is not set.
  if (result) translation.replace(node, `\${${name}:0:0}\${${result}}`)
  else if (name !== parameter || index)
    translation.replace(node, `\${${prefix === '#' ? '#' : ''}${name}`, {
      pos: operation?.pos ?? node.end - 1,
      end: node.end,
    })
}

/** `name[index]` in arithmetic. */
export function translateElement(translation: Translation, node: ArithmeticWord): void {
  const [name = '', index = ''] = node.value.split(/[[\]]/)
  if (!isBashArray(translation, node, name, index)) return translateElementInArithmetic(translation, node, name)
  translation.replace(node, translateVariable(translation, node, name, Number(index)))
}

/** Whether it is one of bash's own arrays, whose elements have translations of their own. The others get a real array. */
function isBashArray(translation: Translation, node: SyntaxNode, name: string, index: string): boolean {
  if (name === 'BASH_REMATCH' && !/^\d$/.test(index)) {
    translateVariable(translation, node, name)
    translation.begin('__dsh_counts_groups=1')
    const groups = Array.from({ length: 10 }, (_, group) => `\${__dsh_group${group}+"$__dsh_group${group}"}`)
    translation.step(node, `__dsh_array __dsh_assign ${name} = values ${groups.join(' ')}`)
    return false
  }
  if (FIRST_IS_ENOUGH.test(name) && index !== '0') translation.refuse(node, `here ${name} has only \`[0]\``)
  return /^(?:BASH_REMATCH|PIPESTATUS)$/.test(name) || MISSING_VARIABLES.has(name) || FIRST_IS_ENOUGH.test(name)
}

/** ash lacks some escapes, and inside `"${x:-…}"` the whole quotation. */
export function translateAnsiC(translation: Translation, node: AnsiCQuotedPart): void {
  const spelt = node.text.replace(/\\(?:[eE?]|c[^\\']|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}|[^])/g, spellEscape)
  const text = spelt.replace(/^((?:[^\\]|\\[^])*?)\\(?:0{1,3}(?![0-7])|000|x0(?![\da-fA-F])|x00)[^]*$/, "$1'")
  const around = ancestorsOf(translation.analysis, node)
  const isInQuotes = around[1]?.type === 'Default' && around[3]?.type === 'DoubleQuoted'
  if (isInQuotes) translation.replace(node, `\${${translation.step(node, `__dsh_text ${text}`)}}`)
  else if (text !== node.text) translation.replace(node, text)
}

function spellEscape(escape: string): string {
  const [, letter = '', rest = ''] = /^.(.)(.*)$/s.exec(escape) ?? []
  const code =
    { e: 0x1b, E: 0x1b, '?': 0x3f }[letter] ??
    (rest === '' ? undefined : letter !== 'c' ? parseInt(rest, 16) : rest === '?' ? 0x7f : rest.charCodeAt(0) & 0x1f)
  if (code === undefined || code > 0x10ffff) return escape
  return [...Buffer.from(String.fromCodePoint(code))].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')
}

/** The variable that holds the result, if ash cannot work it out in place. */
function resultOf(translation: Translation, node: ParameterExpansionPart, name: string): string | undefined {
  const { operation } = node
  const value = `"\${${name}-}"`
  switch (operation?.type) {
    case 'Slice':
      return translation.step(node, `__dsh_slice ${value}`, ...boundsOf(operation))
    case 'CaseModification':
      if (!operation.operand?.text)
        return translation.step(node, `__dsh_change_case ${CASE_CHANGES[operation.operator]} ${value}`)
      break
    case 'Transform':
      if (operation.operand.text === 'Q')
        return translation.step(node, `\${${name}+__dsh_quote_value} \${${name}+"\${${name}}"}`)
      break
    case 'Remove':
      return trimmed(translation, node, operation, value)
    case 'Replace':
      return replaced(translation, node, operation, name)
    case 'Default':
    case undefined:
      return undefined
    default:
  }
  translation.refuse(node, 'use `sed`, `tr` or `printf`')
  return undefined
}

function trimmed(
  translation: Translation,
  node: SyntaxNode,
  { operator, operand }: ParameterRemoveOperation,
  value: string,
): string | undefined {
  const glob = readGlob(unitsOf(operand), operator.length === 1)
  if (glob.regex !== undefined && glob.countsCharacters) {
    const { word } = regexForBytes(translation, operand, `^${glob.regex}$`)
    return translation.step(node, `__dsh_trim ${value} '${operator}' ${word} ${glob.width}`)
  }
  const check = checkOfBytes(glob, value)
  if (check) translation.step(node, ...check)
  return undefined
}

function replaced(
  translation: Translation,
  node: SyntaxNode,
  operation: ParameterReplaceOperation,
  name: string,
): string | undefined {
  const { operator, pattern, replacement } = operation
  const value = `"\${${name}-}"`
  if (atomsOf(replacement).some(({ bare }) => bare === '&'))
    translation.refuse(node, 'in bash `&` stands for the match; write `\\&` for the sign, or use `sed`')
  const { variables } = readGlob(unitsOf(replacement))
  if (variables.length > 0) translation.step(node, '__dsh_check_replacement "', ...variables, '"')

  const units = unitsOf(pattern)
  const glob = readGlob(units)
  const isAnchored = /[#%]/.test(operator)
  // Older versions of ash never finish on an empty value and a star, and end the pattern at a quoted slash.
  const isMisread =
    glob.regex === '.*' ||
    units.some((unit) => 'character' in unit && unit.character === '/' && /["']/.test(pattern.text))
  if (glob.regex !== undefined && (glob.countsCharacters || isAnchored || isMisread)) {
    const { word } = regexForBytes(translation, pattern, `^${glob.regex}$`)
    const text = replacement.text ? `"$${kept(translation, replacement)}"` : "''"
    return translation.step(node, `__dsh_replace ${value} '${operator}' ${word} ${glob.width} ${text}`)
  }
  const check = checkOfBytes(glob, value)
  if (check) translation.step(node, ...check)
  if (!isAnchored) {
    flatten(translation, operation)
    const mayBeWide = /[$`]|\P{ASCII}/u.test(pattern.text + replacement.text)
    return pattern.text && mayBeWide ? replacedInTwoSteps(translation, node, operation, value) : undefined
  }
  if (!isPure(pattern)) translation.refuse(node, 'assign the pattern to a variable first')
  const text = replacement.text ? `"$${kept(translation, replacement)}"` : "''"
  const sign = operator.slice(1)
  const copy = translation.step(node, `__dsh_text ${value}`)
  return translation.step(
    node,
    `__dsh_replace_end "$${copy}" '${sign}' "\${${copy}${sign}${sign}`,
    rangeOf(pattern),
    `}" ${text}`,
  )
}

/** As `__dsh_swap`, whose comment says why, for a pattern that may be a glob. */
function replacedInTwoSteps(
  translation: Translation,
  node: SyntaxNode,
  { pos, pattern, replacement }: ParameterReplaceOperation,
  value: string,
): string {
  const text = replacement.text ? `"$${kept(translation, replacement)}"` : ''
  const copy = translation.derive(node, value)
  const room = translation.derive(node, `$${copy}$${copy}${'.'.repeat(64)}`)
  const marked = translation.derive(node, `\${${room}:0:0}\${${copy}`, { pos, end: pattern.end }, "/$'\\377'}")
  return translation.derive(node, `\${${marked}//$'\\377'/${text}}`)
}

/** ash loses the end of a pattern that has an expansion with an operator in it. */
function flatten(translation: Translation, { pos, operator, pattern }: ParameterReplaceOperation): void {
  const isNested = (node: SyntaxNode): boolean =>
    nodesOf(node).some((inner) => inner.type === 'ParameterExpansion' && !/^\$\{\w+\}$/.test(inner.text))
  if (!isNested(pattern)) return
  const pieces = atomsOf(pattern).map(({ node, ...atom }) => {
    if (!node || !isNested(node)) return rangeOf(atom)
    const value = `\${${translation.keep(node, rangeOf(node))}}`
    return node.type === 'DoubleQuoted' ? `"${value}"` : value
  })
  translation.replace({ pos, end: pattern.end }, operator, ...pieces)
}

/** An operand may have spaces and other signs that would end an ordinary word. */
function kept(translation: Translation, word: Word): string {
  const pieces = atomsOf(word).map(({ bare, pos, end }) =>
    bare && /[\s;&|<>()#]/.test(bare) ? quote(bare) : { pos, end },
  )
  return translation.keep(word, ...pieces)
}

/** ash joins the arguments first, and works on that one text. */
function translateArguments(translation: Translation, node: ParameterExpansionPart): void {
  const { parameter, prefix, operation } = node
  if (prefix === '#') return translation.replace(node, '${#}')
  if (changesEach(node)) return translateWholeArray(translation, node)
  if (!prefix && (!operation || operation.type === 'Default')) return
  const isLast = parameter === '#' && !operation
  if (isLast) return translation.replace(node, `\${${translation.step(node, '__dsh_arguments "$#" 1 "$0" "$@"')}}`)
  if (prefix || operation?.type !== 'Slice') return translation.refuse(node, 'use `$#`, `shift`, or a loop over "$@"')
  if (spliceArguments(translation, node)) return
  const bounds = [...boundsOf(operation), ...(operation.length ? [] : [' "$(($# + 1))"'])]
  translation.replace(node, `\${${translation.step(node, '__dsh_arguments', ...bounds, ' "$0" "$@"')}-}`)
}
