// Arrays and maps, which arrays.sh keeps in plain variables.
import type {
  ArithmeticWord,
  ArrayValue,
  Assignment,
  Command,
  ParameterExpansionPart,
  ParameterSliceOperation,
  SyntaxNode,
  Word,
} from 'unbash'
import { ancestorsOf, nodesOf, withInnerCode } from '../analysis.ts'
import type { Analysis } from '../pass.ts'
import { quote } from '../script.ts'
import { literalOf } from '../words.ts'
import { atomsOf, type Atom } from './atoms.ts'
import { assignsVariable, isPure, rangeOf, type Pieces, type Translation } from './translation.ts'

export const OWN_COMMAND = 'write the assignment as a command of its own'
const COUNT_FIRST = 'test `${#name[@]}` first, or join the elements with `"${name[*]}"`'
const PART_OF_WORD = /^(?:Word|DoubleQuoted|Default|ParameterExpansion|BraceExpansion)$/
/** What comes before, between and after the elements in the code that names them. */
const SPELLINGS = { quoted: `'"' '" "' '"'`, inQuotes: `'' '" "' ''`, bare: `'' ' ' ''` }
type ArrayAssignment = Assignment & ({ index: Word } | { value: ArrayValue })

const arrayNames = new WeakMap<Analysis, Set<string>>()

/** `${name[index]}`. Returns the variable that then has the element, and is unset where that is. */
export function fetchElement(translation: Translation, node: SyntaxNode, name: string, index: Atom[]): string {
  if (/\+\+|--|[^=!<>]=(?!=)/.test(index.map(({ bare }) => bare ?? ' ').join('')))
    translation.refuse(node, 'change the index in a command of its own')
  return translation.step(node, `__dsh_array __dsh_element ${name} `, ...subscriptOf(translation, node, index))
}

/** `${name[@]}` and `${name[*]}` in every form, and `$@` with an operator that changes each argument. */
export function translateWholeArray(translation: Translation, node: ParameterExpansionPart): void {
  const { prefix } = node
  const isStar = (node.index?.text ?? node.parameter) === '*'
  const [name, operation] = changesEach(node) ? [mapped(translation, node)] : [node.parameter, node.operation]
  if (prefix === '#')
    return translation.replace(node, `\${${translation.step(node, `__dsh_array __dsh_count_elements ${name}`)}}`)
  const selection = `${name} ${prefix ? 'keys' : 'values'}`
  const bounds = operation?.type === 'Slice' ? boundsOf(operation) : []
  const orElse = operation?.type === 'Default' && !operation.operator.endsWith('=') ? operation : undefined
  if (operation && !orElse && operation.type !== 'Slice')
    return translation.refuse(node, 'change one element at a time, in a loop')
  const list = listAround(translation, node, isStar)
  if (list && isGuardedList(node)) return translation.replace(list.place, rangeOf(node.operation.operand))
  if (!list || orElse?.operator.endsWith('+')) {
    const gap = isStar ? '"${IFS- }"' : "' '"
    const joined = translation.step(node, `__dsh_array __dsh_join_all ${selection} ${gap}`, ...bounds)
    return translation.replace(node, `\${${joined}`, orElse ? { pos: orElse.pos, end: node.end } : '-}')
  }
  if (orElse && (orElse.operand.text || orElse.operator.endsWith('?'))) return translation.refuse(node, COUNT_FIRST)
  // Quotes around nothing leave the empty word that the default gives.
  const { place, spelling } = orElse && list.place !== node ? { place: node, spelling: SPELLINGS.inQuotes } : list
  const words = translation.step(node, `__dsh_array __dsh_select ${selection} ${spelling}`, ...bounds)
  translation.splice(list.host, place, words)
}

export function changesEach({ prefix, operation }: ParameterExpansionPart): boolean {
  return !prefix && /^(?:Remove|Replace|CaseModification|Transform)$/.test(operation?.type ?? '')
}

/** Returns an array with the changed elements. The loop that fills it is translated when it runs. */
function mapped(translation: Translation, node: ParameterExpansionPart): string {
  const { parameter, index, operation, pos, end } = node
  if (!isPure(node)) translation.refuse(node, 'change one element at a time, in a loop')
  const name = `__dsh_mapped${pos}`
  const change = translation.textOf({ pos: operation?.pos ?? end, end })
  const loop = `${name}=(); for __dsh_item in "\${${index ? `${parameter}[@]` : '@'}}"; do ${name}+=("\${__dsh_item${change}"); done`
  translation.step(node, `__dsh_run_fitted ${quote(loop)} "$@"`)
  return name
}

/** `"${@:2}"`, where each argument stays a word. Tells whether it is such a place. */
export function spliceArguments(translation: Translation, node: ParameterExpansionPart): boolean {
  const { operation, parameter } = node
  const list = operation?.type === 'Slice' && listAround(translation, node, parameter === '*')
  if (!list) return false
  const words = translation.step(node, `__dsh_select_arguments ${list.spelling} "$#"`, ...boundsOf(operation))
  translation.splice(list.host, list.place, words)
  return true
}

/** The command or loop that gets a word for each element. Undefined where they are joined to one text. */
function listAround(
  translation: Translation,
  node: SyntaxNode,
  isStar: boolean,
): { host: SyntaxNode; place: SyntaxNode; spelling: string } | undefined {
  const around = ancestorsOf(translation.analysis, node)
  const at = around.findIndex(({ type }) => !PART_OF_WORD.test(type))
  const [[parent], inWord, holder, word] = [around, around.slice(0, at), around[at], around[at - 1]]
  const isQuoted = inWord.some(({ type }) => type === 'DoubleQuoted')
  const isPair = holder?.type === 'ArrayValue' && word?.type === 'Word' && pairIn(word)
  if (!/^(?:Command|For|ArrayValue)$/.test(holder?.type ?? '') || isPair || (isStar && isQuoted)) return undefined
  if (inWord.some((outer) => outer.type === 'ParameterExpansion' && !isGuardedList(outer)))
    translation.refuse(node, COUNT_FIRST)
  const host = translation.hostOf(node)
  if (parent?.type === 'DoubleQuoted' && parent.parts.length === 1)
    return { host, place: parent, spelling: SPELLINGS.quoted }
  return { host, place: node, spelling: isQuoted ? SPELLINGS.inQuotes : SPELLINGS.bare }
}

/** `${a[@]+"${a[@]}"}`, which scripts write for old versions of bash, is `"${a[@]}"`. */
function isGuardedList(node: ParameterExpansionPart): node is typeof node & { operation: { operand: Word } } {
  return node.text === `\${${node.parameter}[@]+"\${${node.parameter}[@]}"}`
}

/** `name[index]` in arithmetic. */
export function translateElementInArithmetic(translation: Translation, node: ArithmeticWord, name: string): void {
  const { analysis } = translation
  const text = translation.textOf(node)
  const index = atomsOf({ ...rangeOf(node), type: 'Word', text, value: text, parts: node.parts }).slice(
    name.length + 1,
    -1,
  )
  const change = analysis.parentOf(node)
  const isChanged = change && assignsVariable(change) && !('right' in change && change.right === node)
  if (!isChanged) return translation.replace(node, fetchElement(translation, node, name, index))
  const command = ancestorsOf(analysis, change).find(
    (outer) => !(outer.type === 'ArithmeticBinary' && outer.operator === ','),
  )
  // The element is read before the whole command, and stored after it.
  const others =
    command === analysis.parentOf(change) || !command
      ? ''
      : translation.textOf(command).replace(translation.textOf(change), '')
  const isShared = text.match(/[A-Za-z_]\w*/g)?.some((word) => new RegExp(`\\b${word}\\b`).test(others))
  if (command?.type !== 'ArithmeticCommand' || isShared)
    return translation.refuse(node, 'write `(( name[i] += 1 ))` by itself')
  const place = translation.step(node, `__dsh_array __dsh_position ${name} `, ...subscriptOf(translation, node, index))
  const value = translation.step(node, `__dsh_array __dsh_element ${name} "$${place}"`)
  translation.replace(node, value)
  translation.after(command, `__dsh_step __dsh_a __dsh_array __dsh_store ${name} "$${place}" = "\${${value}-}" && :`)
}

export function isArrayAssignment(node: SyntaxNode): node is ArrayAssignment {
  return node.type === 'Assignment' && (node.index !== undefined || node.value.type === 'ArrayValue')
}

/** A command that has only assignments. Each one to an array becomes a call. */
export function translateArrayAssignments(translation: Translation, command: Command): void {
  const first = command.prefix.find(isArrayAssignment)
  if (!first) return
  if (command.name || command.redirects.length > 0) return translation.refuse(first, OWN_COMMAND)
  const isKept = command.prefix.length === 1 && keepStatus(translation, command)
  const pieces = command.prefix.flatMap((part) => [
    ...(isArrayAssignment(part) ? callFor(translation, part) : [rangeOf(part)]),
    '; ',
  ])
  translation.replace(
    command,
    '{ ',
    ...pieces,
    isKept ? '__dsh_return "$__dsh_failed"; ' : '',
    translation.lostLines(command, pieces),
    '}',
  )
}

/** The call that makes an assignment to an array. */
export function callFor(translation: Translation, node: Assignment): Pieces {
  const { name, index, value, append } = node
  const operator = append ? '+=' : '='
  if (value.type === 'Word') {
    const subscript = index ? subscriptOf(translation, node, atomsOf(index)) : ['0']
    return [`__dsh_array __dsh_store ${name} `, ...subscript, ` ${operator} `, ...oneWord(translation, atomsOf(value))]
  }
  const pairs = value.elements.map(pairIn)
  const hasPairs = pairs.some(Boolean)
  if (index || (hasPairs && pairs.includes(undefined)))
    translation.refuse(node, 'write `[key]=value` for every element, or for none')
  const words = hasPairs
    ? pairs.flatMap((pair = { key: [], value: [] }) => [
        ' ',
        ...subscriptOf(translation, node, pair.key),
        ' ',
        ...oneWord(translation, pair.value),
      ])
    : value.elements.flatMap((word) => [' ', rangeOf(word)])
  return [`__dsh_array __dsh_assign ${name} ${operator} ${hasPairs ? 'pairs' : 'values'}`, ...words]
}

/** Whether an element of `name=(…)` is written `[key]=value`, and so is neither split nor globbed. */
export function pairIn(word: Word): { key: Atom[]; value: Atom[] } | undefined {
  if (!word.text.startsWith('[')) return undefined
  const atoms = atomsOf(word)
  const close = atoms.findIndex(({ bare }, at) => bare === ']' && atoms[at + 1]?.bare === '=')
  return close < 0 ? undefined : { key: atoms.slice(1, close), value: atoms.slice(close + 2) }
}

/** `read -a`, `mapfile` and `readarray`. */
export function translateArrayReader(translation: Translation, command: Command, builtin: string): void {
  const words = command.args.map((word) => literalOf(word))
  const [rest, pieces]: [typeof words, Pieces] = [[...words], []]
  const found = { name: 'MAPFILE', flags: '', ending: '\n' }
  for (let word; rest.length > 0;) {
    word = rest.shift()
    const [, flags = '', valued = '', attached = ''] =
      (builtin === 'read' ? /^-(r*)(?:([adu])(.*))?$/s : /^-(t*)(?:([du])(.*))?$/s).exec(word ?? '') ?? []
    const value = valued ? attached || rest.shift() : flags ? '' : word
    const isName = valued === 'a' || (!flags && !valued)
    if (value === undefined || (isName && !/^[A-Za-z_]\w*$/.test(value)))
      return translation.refuse(
        command,
        'write `read -ra name` or `mapfile -t name`, with at most `-d` and `-u` besides',
      )
    found.flags += flags
    if (isName) found.name = value
    else if (valued) pieces.push(` -${valued} ${quote(value)}`)
    if (valued === 'd') found.ending = value.slice(0, 1)
  }
  const [reader, first] =
    builtin === 'read' ? ['__dsh_read_fields', found.flags] : ['__dsh_read_lines', found.flags ? '' : found.ending]
  for (const word of command.args) translation.replace(word, translation.lostLines(word, []))
  if (command.name) translation.replace(command.name, `__dsh_array ${reader} ${found.name} ${quote(first)}`, ...pieces)
}

/** The names that the text treats as arrays anywhere. */
export function arraysIn(analysis: Analysis): ReadonlySet<string> {
  if (analysis.outer) return arraysIn(analysis.outer)
  const nameIn = (node: SyntaxNode): string | string[] => {
    if (node.type === 'ParameterExpansion') return node.index ? node.parameter : []
    if (node.type === 'ArithmeticWord') return /^\w+(?=\[)/.exec(node.value)?.[0] ?? []
    return isArrayAssignment(node) ? node.name : []
  }
  const names =
    arrayNames.get(analysis) ?? new Set(withInnerCode(analysis).flatMap(({ nodes }) => nodes.flatMap(nameIn)))
  arrayNames.set(analysis, names)
  return names
}

/** `local name` leaves the caller's other elements in sight. The depth stays if this function has done it before. */
export function localArray(name: string): string {
  const depth = `__dsh_depth_${name}`
  return `__dsh_a=$((${depth} + 1)); local ${name} __dsh_kind_${name} ${depth}; : "\${${depth}=$__dsh_a}"`
}

/** An assignment's status is that of its last substitution, which a call would lose. Tells whether there is one. */
function keepStatus(translation: Translation, command: Command): boolean {
  const isOutside = ({ type }: SyntaxNode): boolean =>
    /^(?:Command|Assignment|ArrayValue|Word|DoubleQuoted)$/.test(type)
  const [direct = [], all = []] = [isOutside, ({ type }: SyntaxNode) => type !== 'Script'].map((enters) =>
    nodesOf(command, enters).filter(({ type }) => type === 'CommandExpansion'),
  )
  if (direct.length < all.length || !all.every((each) => translation.textOf(each).startsWith('$('))) return false
  for (const each of all) {
    const rest = { pos: each.pos + 2, end: each.end }
    translation.replace(each, `\${${translation.keep(each, '$(', rest, ' && __dsh_failed=0 || __dsh_failed=$?')}}`)
  }
  return all.length > 0
}

/** Bash expands it as one word, and reads that as arithmetic unless the array is a map. */
function subscriptOf(translation: Translation, node: SyntaxNode, atoms: Atom[]): Pieces {
  if (atoms.some(({ bare }) => bare === '[')) translation.refuse(node, 'write the inner element as `${name[i]}`')
  return oneWord(translation, atoms)
}

/** As an assignment takes it: never split or globbed. */
function oneWord(translation: Translation, atoms: Atom[]): Pieces {
  const pieces: Pieces = []
  for (const [at, { bare, node, pos, end }] of atoms.entries()) {
    const last = pieces.at(-1)
    if (bare && !/[\w/.:-]|\P{ASCII}/u.test(bare) && (at > 0 || bare !== '~')) pieces.push(`\\${bare}`)
    else if (node?.type === 'ParameterExpansion' && node.operation)
      pieces.push(`"$${translation.keep(node, { pos, end })}"`)
    else if (node?.type.endsWith('Expansion')) pieces.push('"', { pos, end }, '"')
    // Other passes edit a run of plain characters, such as `/tmp`, as one.
    else if (typeof last === 'object' && last.end === pos) last.end = end
    else pieces.push({ pos, end })
  }
  return pieces.length > 0 ? pieces : ["''"]
}

export function boundsOf({ offset, length }: ParameterSliceOperation): Pieces {
  return [offset, ...(length ? [length] : [])].flatMap((word) =>
    word.text.trim() ? [' "$((', rangeOf(word), '))"'] : ' 0',
  )
}
