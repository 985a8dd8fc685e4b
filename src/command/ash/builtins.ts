// The builtins that ash lacks, or reads differently.
import type { Assignment, Command, CommandArgument } from 'unbash'
import { ancestorsOf } from '../analysis.ts'
import { literalOf } from '../words.ts'
import { arraysIn, callFor, isArrayAssignment, localArray, OWN_COMMAND, translateArrayReader } from './arrays.ts'
import { hasBraces } from './braces.ts'
import { translateRegexRequest, translateTestCall } from './conditions.ts'
import { translateShopt } from './glob-options.ts'
import { translateJobs, translateWait } from './jobs.ts'
import { noteLostInLines } from './line-ends.ts'
import { exportFunctions } from './scripts.ts'
import { rangeOf, type Pieces, type Translation } from './translation.ts'

const MISSING_OPTIONS = new Map<string, [RegExp, string]>([
  ['read', [/^-[rs]*[Nei]/, 'write `read -r`, with `-n` for a count']],
  ['compgen', [/^-(?!G$)/, 'use a glob, `set` or `command -v`']],
  ['type', [/^-(?![tpP]$)[tpPf]/, 'write `command -v name`']],
  ['trap', [/^(?:DEBUG|RETURN)$/, 'there is no such trap']],
])
const RENAMED = new Map(
  Object.entries({
    pushd: '__dsh_pushd',
    popd: '__dsh_popd',
    dirs: '__dsh_dirs',
    compgen: '__dsh_list_glob',
    builtin: 'command',
    disown: ':',
  }),
)
const DECLARES = /^(?:declare|typeset|local|readonly)$/
const JUMP_LIMITS = /^(?:Function|For|ArithmeticFor|While)$/
/** For echo also the octal numbers, which only ash takes without a zero. */
const ODD_ESCAPES = { echo: /\\[uUE1-7]/, printf: /\\[uUE"'?]|%[-+ #0]*'|(?<!%)(?:%%)*%[-+ #\d.*]*[q(f]/ }

export function translateBuiltin(translation: Translation, command: Command): void {
  const { name: word, args } = command
  const name = literalOf(word)
  if (!word || name === undefined || translation.analysis.functions.has(name)) return
  const values = args.map((arg) => (arg.type === 'Word' ? arg.value : ''))
  const [option, advice = ''] = MISSING_OPTIONS.get(name) ?? []
  if (option && values.some((value) => option.test(value))) return translation.refuse(command, advice)
  const renamed = RENAMED.get(name)
  if (renamed) return translation.replace(word, renamed)
  switch (name) {
    case '[':
    case 'test':
      return translateTestCall(translation, command)
    case 'declare':
    case 'typeset':
    case 'local':
    case 'readonly':
      return translateDeclaration(translation, command, name)
    case 'echo':
      if (/^-[neE]*e/.test(values[0] ?? '') || values.slice(0, 2).join(' ') === '-n -e')
        if (args.some((arg) => mayHave(ODD_ESCAPES.echo, arg))) translation.replace(word, '__dsh_echo')
      return
    case 'printf':
      return translatePrintf(translation, command, values)
    case 'read':
      noteLostInLines(translation, command)
      splitAtCharacter(translation, command)
      if (values.some((value) => /^-[rs]*a/.test(value))) return translateArrayReader(translation, command, name)
      return values.some((value) => /^-[rs]*n/.test(value))
        ? translation.replace(word, '__dsh_read_counted')
        : undefined
    case 'mapfile':
    case 'readarray':
      noteLostInLines(translation, command)
      return translateArrayReader(translation, command, name)
    case '.':
    case 'source':
    case 'eval':
      if (command.prefix[0]?.type === 'Assignment')
        translation.refuse(command, 'here the variable would stay set; use a subshell, or set and unset it')
      return
    case 'break':
    case 'continue':
      if (ancestorsOf(translation.analysis, command).find(({ type }) => JUMP_LIMITS.test(type))?.type === 'Function')
        translation.refuse(command, "here it would leave the caller's loop, which bash does not; write `return`")
      return
    case 'alias':
    case 'unalias':
      return translation.replace(word, `__dsh_alias ${name}`)
    case 'caller':
      return translation.refuse(command, 'write `$LINENO` and `$FUNCNAME`')
    case 'export':
      return values[0] === '-f' ? exportFunctions(translation, command) : undefined
    case 'shopt':
      return translateShopt(translation, command)
    case 'command':
      // Ash looks only for the first name.
      if (values[0] === '-v' && (args.length > 2 || /^(?:\$|.*[@*])/.test(args[1]?.text ?? '')))
        translation.replace(word, '__dsh_describe')
      return
    case 'which':
      // It stops at the first of BusyBox's own tools.
      if (translation.target.windows && args.length > 1 && !values[0]?.startsWith('-'))
        translation.replace(word, '__dsh_describe -P')
      return
    case 'type':
      return /^-[tpPa]$/.test(values[0] ?? '') ? translation.replace(word, '__dsh_describe') : undefined
    case 'wait':
      return translateWait(translation, command)
    case 'jobs':
      return translateJobs(translation, command, values)
    case 'unset':
      return mayUnsetArray(translation, values) ? translation.replace(word, '__dsh_unset') : undefined
    case 'set':
      // There is no history to turn off.
      return /^\+(?:H|o hist(?:ory|expand))$/.test(values.join(' ')) ? translation.replace(word, ':') : undefined
    case 'cygpath':
      // Scripts call it where $OSTYPE is msys.
      return translation.target.windows ? translation.replace(word, '__dsh_cygpath') : undefined
    case '__dsh_regex_for':
      return translateRegexRequest(translation, command)
    default:
  }
}

export function translateAssignment(translation: Translation, node: Assignment): void {
  const { name, value } = node
  const command = translation.analysis.parentOf(node)
  if (node.index || value.type === 'ArrayValue') {
    const isWord = command?.type === 'Command' && command.args.includes(node)
    return isWord && !DECLARES.test(literalOf(command.name) ?? '') ? translation.refuse(node, OWN_COMMAND) : undefined
  }
  if (
    name === 'IFS' &&
    /\P{ASCII}/u.test(literalOf(value) ?? '') &&
    !(command?.type === 'Command' && separatorOf(command))
  )
    translation.refuse(
      node,
      'here IFS takes text outside ASCII only as one character for `read -r`; replace the separator first, as in `${line//，/,}`',
    )
  if (name === 'SECONDS' && command?.type === 'Command')
    translation.replace(command, '{ ', rangeOf(command), '; __dsh_began=$((EPOCHSECONDS - SECONDS)); }')
  if (!node.append) return
  const isLocal = command?.type === 'Command' && command.args.includes(node) && command.name?.text !== 'export'
  if (isLocal || value.text.startsWith('~')) return translation.refuse(node, `write \`${name}="\${${name}}more"\``)
  translation.replace({ pos: node.pos, end: value.pos }, `${name}=\${${name}-}`)
}

/** Ash would split at each byte of the character. */
function splitAtCharacter(translation: Translation, command: Command): void {
  if (command.name && separatorOf(command))
    translation.replace(command.name, '__dsh_read_at_character ', rangeOf(command.name))
}

function separatorOf({ name, prefix, args }: Command): string | undefined {
  const setting = prefix.findLast((part) => part.type === 'Assignment' && part.name === 'IFS')
  const text = setting?.type === 'Assignment' && setting.value.type === 'Word' ? literalOf(setting.value) : undefined
  const isPlainRead = name?.text === 'read' && /^-r(?:a| -a)?(?: \w+)+$/.test(args.map((word) => word.text).join(' '))
  return isPlainRead && /^\P{ASCII}$/u.test(text ?? '') ? text : undefined
}

function translateDeclaration(translation: Translation, command: Command, builtin: string): void {
  const count = command.args.findIndex(({ text }) => !/^[-+]./.test(text))
  const [options, operands] = count < 0 ? [command.args, []] : [command.args.slice(0, count), command.args.slice(count)]
  const given = options.map(({ text }) => text.replace(/^--?/, '')).join('')
  const names = operands.map(({ text }) => /^[A-Za-z_]\w*(?==|$)/.exec(text)?.[0])
  const { analysis } = translation
  const kind = /[aA]/.exec(given)?.[0]
  const arrays = names.filter(
    (name): name is string => name !== undefined && (kind !== undefined || arraysIn(analysis).has(name)),
  )
  const isNative = builtin === 'local' || builtin === 'readonly'
  const lists = operands.flatMap((word) => (isArrayAssignment(word) ? word : []))
  if (isNative && /^p?$/.test(given) && arrays.length + lists.length === 0) return
  const letters = builtin === 'readonly' ? `${given}rg` : given
  const isDiscarded = command.redirects.some((each) => /^&?> *\/dev\/null$/.test(translation.textOf(each)))
  if (command.name && operands.length > 0 && (letters === 'F' || (letters === 'f' && isDiscarded)))
    return translation.replace(command.name, '__dsh_name_functions')
  if (/[fF]/.test(letters)) return translation.refuse(command, 'here a function cannot be printed or listed')
  const scalars: CommandArgument[] = operands.filter((word) => !isArrayAssignment(word))
  const reads = ({ text }: CommandArgument, name?: string): boolean =>
    new RegExp(`${letters.includes('i') ? '=' : '\\$'}[^]*\\b${name}\\b`).test(text)
  const readsEarlier = operands.some((word, index) =>
    names.slice(0, index + Number(!scalars.includes(word))).some((name) => reads(word, name)),
  )
  if (
    !/^(?:[rxgaA]*|[rxgi]*)$/.test(letters) ||
    names.length === 0 ||
    names.includes(undefined) ||
    readsEarlier ||
    scalars.some((word) => hasBraces(word) || (kind && word.type === 'Assignment')) ||
    command.prefix.length > 0
  )
    return translation.refuse(command, 'write `name=value`, `name=$((…))`, `export` or `local`, without options')

  const spaced = (words: readonly CommandArgument[]): Pieces => words.flatMap((word) => [' ', rangeOf(word)])
  const local = ['local __dsh_a', ...spaced(scalars), ...arrays.map((name) => `; ${localArray(name)}`)]
  // The status of a declaration is its own, and not that of a substitution in it.
  const global = ['__dsh_a=', ...spaced(scalars.filter(({ text }) => text.includes('='))), ' || :']
  const isInFunction = ancestorsOf(analysis, command).some(({ type }) => type === 'Function')
  const isOwnShell = /^(?:command|script|child-shell|backticks)$/.test(analysis.origin)
  let pieces = ['case ${FUNCNAME-} in (?*) ', ...local, ' ;; (*) ', ...global, ' ;; esac']
  if (letters.includes('g') || (isOwnShell && !isInFunction && builtin !== 'local')) pieces = global
  else if (isInFunction || builtin === 'local') pieces = local
  if (kind) pieces.push(...arrays.map((name) => `; __dsh_array __dsh_declare ${name} ${kind}`))
  pieces.push(...lists.flatMap((list) => ['; ', ...callFor(translation, list)]))
  if (letters.includes('x')) pieces.push(`; export ${names.join(' ')}`)
  if (letters.includes('r')) pieces.push(`; readonly ${names.join(' ')}`)
  const redirects = command.redirects.flatMap((redirect) => [' ', rangeOf(redirect)])
  translation.replace(command, '{ ', ...pieces, '; ', translation.lostLines(command, pieces), '}', ...redirects)
}

function translatePrintf(translation: Translation, command: Command, values: string[]): void {
  const { name, args } = command
  const assigns = values[0]?.startsWith('-v') ?? false
  let at = assigns ? (values[0] === '-v' ? 2 : 1) : 0
  if (values[at] === '--') at++
  const [format, ...rest] = args.slice(at)
  const directives = values[at]?.replaceAll('%%', '') ?? ''
  const isOdd =
    rest.some(({ text }) => /^(?:"|\\)'(?:\$|\P{ASCII})/u.test(text)) ||
    (format && mayHave(ODD_ESCAPES.printf, format)) ||
    (/%[-\d]*b/.test(directives) && rest.some((arg) => mayHave(/\\[uUE]/, arg)))
  if (name && (assigns || isOdd)) translation.replace(name, assigns ? '__dsh_printf_to' : '__dsh_printf')
}

/** In a shell that other code shares, any name may be an array's. */
function mayUnsetArray({ analysis, target }: Translation, values: string[]): boolean {
  if (values.some((value) => /^-[^v-]/.test(value))) return false
  return !target.isFresh || values.some((value) => /\W/.test(value) || arraysIn(analysis).has(value))
}

function mayHave(escape: RegExp, word: CommandArgument): boolean {
  const text = literalOf(word)
  return text === undefined || escape.test(text.replaceAll('\\\\', ''))
}
