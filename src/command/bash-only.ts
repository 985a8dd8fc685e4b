// What bash would do and BusyBox's ash would not. ash runs much of it as something else, and goes on.
import type { Command, ParameterExpansionPart, SyntaxNode, TestExpression, Word, WordPart } from 'unbash'
import { literalOf, parseCommand, type Syntax } from './syntax.ts'

/** The POSIX way to write it, if ash cannot take this node. */
type Advice = string | false | undefined

const MAX_SHOWN = 5
const MAX_QUOTED_LENGTH = 60
const MAX_NESTED_SHELLS = 3

const NO_ARRAYS = 'there are no arrays; use `set -- a b` with "$@", or a list of words'
const NO_BRACES = 'braces are not expanded; write each word out, or use `$(seq 1 5)`'
const USE_TEST = 'write `[ "$a" = "$b" ]` with every variable quoted, `case` for a pattern, or `grep -Eq` for a regex'
const USE_ASSIGNMENT = 'write `name=value`, `export` or `local`, without options'
const USE_CD = 'write `(cd dir && …)`, or `cd dir` and later `cd -`'
const USE_READ = 'write `while IFS= read -r line; do …; done`'
const WRITE_CHARACTER = 'write the character itself, or `\\033` for escape'

const MISSING_BUILTINS = new Map(
  Object.entries({
    declare: USE_ASSIGNMENT,
    typeset: USE_ASSIGNMENT,
    mapfile: USE_READ,
    readarray: USE_READ,
    pushd: USE_CD,
    popd: USE_CD,
    dirs: 'write `pwd`',
    shopt: 'there are no such options; use `find` for `**`, and `[ -e "$f" ] || continue` for a glob without a match',
    disown: 'leave it out',
    builtin: 'write `command`',
    compgen: 'use a glob, `set` or `command -v`',
  }),
)

/** An option that ash's builtin lacks or, worse, takes for text. */
const MISSING_OPTIONS = new Map<string, [RegExp, string]>([
  ['read', [/^-[rs]*[aNei]/, 'name one variable for each field, as in `read -r a b rest`']],
  ['printf', [/^-v/, 'write `name=$(printf …)`']],
  ['local', [/^-\w/, USE_ASSIGNMENT]],
  ['readonly', [/^-[aAf]/, USE_ASSIGNMENT]],
  ['export', [/^-f/, 'functions cannot be exported; put the code in a script']],
  ['type', [/^-[taP]/, 'write `command -v name`']],
  ['trap', [/^(?:DEBUG|RETURN)$/, 'there is no such trap']],
])

const MISSING_VARIABLES = new Map(
  Object.entries({
    _: 'repeat the word',
    PIPESTATUS: 'write `set -o pipefail`, and read `$?`',
    BASH_REMATCH: 'use `sed -E` or `expr`',
    BASH_SOURCE: 'write `$0`',
    BASHPID: 'write `$$`, or `$!` after `&`',
    SECONDS: 'subtract two values of `$(date +%s)`',
    SRANDOM: 'write `$RANDOM`',
    UID: 'write `$(id -u)`',
    EUID: 'write `$(id -u)`',
    GROUPS: 'write `$(id -G)`',
    HOSTTYPE: 'write `$(uname -m)`',
    MACHTYPE: 'write `$(uname -m)`',
    OSTYPE: 'write `$(uname -s)`',
  }),
)

/** Every construct below has one of these. Most commands have none, and need no parser. */
const MAY_BE_BASH_ONLY = new RegExp(
  [
    /[{(]|\[\[|\]\+?=|\+=|\$["'[_]|<<<|\|&|&>>|;&|~[+-]|=~|\.\*|&\d+-|\\[uU]|%q|\/dev\/(?:tcp|udp)\/|\/[a-zA-Z]\/|\s-v\s/
      .source,
    `\\b(?:${[...MISSING_BUILTINS.keys(), ...MISSING_OPTIONS.keys(), ...MISSING_VARIABLES.keys()].join('|')})\\b`,
    /\b(?:time|select|coproc)\b/.source,
  ].join('|'),
)

/** Throws an error for the model that names each construct, with the POSIX way to write it. */
export async function refuseBashOnly(command: string, isOnWindows = false): Promise<void> {
  const findings = [...(await findBashOnly(command, isOnWindows, MAX_NESTED_SHELLS))].slice(0, MAX_SHOWN)
  if (findings.length === 0) return
  const lines = findings.map(([advice, text]) => `- \`${shortened(text)}\`: ${advice}`)
  throw new Error(["this shell is BusyBox's ash, not bash, so nothing was run.", ...lines].join('\n'))
}

/** A build without Unicode reads names and arguments in the system's code page. Text that it only prints is safe. */
export async function refuseNonAscii(command: string): Promise<void> {
  if (!/\P{ASCII}/u.test(command)) return
  const syntax = await parseCommand(command)
  const nodes = syntax?.nodesOf(syntax.script) ?? []
  const printed = new Set<SyntaxNode>(
    nodes.flatMap((node) => (node.type === 'Command' && /^(?:echo|printf)$/.test(nameOf(node)) ? node.args : [])),
  )
  const word = nodes.find((node) => node.type === 'Word' && !printed.has(node) && /\P{ASCII}/u.test(node.text))
  if (syntax && !word) return
  throw new Error(
    `this build of BusyBox has no Unicode and would garble \`${shortened(word ? textOf(word, syntax) : command)}\`, so nothing was run. Use the pwsh tool for this command. The user can install the Unicode build, busybox64u.exe.`,
  )
}

/** For each piece of advice, the first text that needs it. */
async function findBashOnly(command: string, isOnWindows: boolean, levelsLeft: number): Promise<Map<string, string>> {
  if (!MAY_BE_BASH_ONLY.test(command)) return new Map()
  const syntax = await parseCommand(command)
  if (!syntax) return new Map([['it has a syntax error, or is too long or deeply nested to be checked', command]])
  const nodes = syntax.nodesOf(syntax.script)
  // The command may have a function or a variable of its own by one of bash's names.
  const own = new Set(
    nodes.flatMap((node) => (node.type === 'Function' ? node.name.value : node.type === 'Assignment' ? node.name : [])),
  )
  own.delete('SECONDS')
  const findings = new Map<string, string>()
  for (const node of nodes.toSorted((a, b) => a.pos - b.pos)) {
    const advice =
      adviceOn(node, own, syntax) || (isOnWindows && namesGitBashDrive(node) && 'there is no `/c/x`; write `C:/x`')
    if (advice && !findings.has(advice)) findings.set(advice, textOf(node, syntax))
    const code = node.type === 'Command' && levelsLeft > 0 && codeForAsh(node, isOnWindows)
    if (code) for (const finding of await findBashOnly(code, isOnWindows, levelsLeft - 1)) findings.set(...finding)
  }
  return findings
}

function adviceOn(node: SyntaxNode, own: Set<string>, syntax: Syntax): Advice {
  switch (node.type) {
    case 'BraceExpansion':
      return NO_BRACES
    case 'ExtendedGlob':
      return 'use plain globs, `case` or `find`'
    case 'Assignment':
      if (node.index || node.value.type === 'ArrayValue') return NO_ARRAYS
      return node.append && `write \`${node.name}="\${${node.name}}more"\`, or \`${node.name}=$((${node.name} + 1))\``
    case 'ArithmeticCommand':
      return 'write `[ $((a > b)) -ne 0 ]`, or `n=$((n + 1))`'
    case 'ArithmeticFor':
      return 'write `for i in $(seq 1 5)`, or a `while` loop'
    case 'ArithmeticExpansion':
      return node.text.startsWith('$[') && 'write `$(( ))`'
    case 'ArithmeticWord':
      return /^\w+\[/.test(node.value) ? NO_ARRAYS : adviceOnVariable(node.value.replace(/^\$/, ''), own)
    case 'TestCommand':
      return (!isPlainTest(node.expression) || textOf(node, syntax).includes('\n')) && USE_TEST
    case 'HereString':
      return `write \`printf '%s\\n' "$text" | command\`, or a heredoc`
    case 'LocaleString':
      return 'leave out the `$`'
    case 'AnsiCQuoted':
      return hasEscape(node.text, 'eEuUc') && WRITE_CHARACTER
    case 'SimpleExpansion':
      return adviceOnVariable(node.text.slice(1), own)
    case 'ParameterExpansion':
      return adviceOnVariable(node.parameter, own) || adviceOnExpansion(node)
    case 'CommandExpansion':
      if (/^\$\{[\s|]/.test(node.text)) return 'write `$(command)`'
      return /^(?:\$\(|`)\s*<(?![<(])/.test(node.text) && 'write `$(cat file)`'
    case 'FileDescriptorVariable':
      return 'give the descriptor a number'
    case 'Redirect':
      if (/^[<>]&$/.test(node.operator) && /^\d+-$/.test(node.target?.text ?? '')) return 'write `>&3 3>&-`'
      if (node.operator === '&>>') return 'write `>>file 2>&1`'
      return /^\/dev\/(?:tcp|udp)\//.test(node.target?.value ?? '') && 'use `nc` or `wget`'
    case 'Pipeline':
      if (node.operators.includes('|&')) return 'write `2>&1 |`'
      return (
        node.prefixes.some(({ type }) => type === 'Time') &&
        (node.commands.length > 1 || node.commands[0]?.type !== 'Command') &&
        "`time` takes one program; write `time sh -c '…'`"
      )
    case 'CaseItem':
      return node.terminator?.endsWith('&') && 'end each branch with `;;`'
    case 'Function':
      return !/^[A-Za-z_]\w*$/.test(node.name.text) && "a function's name takes only letters, digits and `_`"
    case 'Select':
    case 'Coproc':
      return 'ash has no such command'
    case 'Word':
      return /^~[+-](?:\/|$)/.test(node.text) && 'write `$PWD` or `$OLDPWD`'
    case 'For':
      return adviceOnWords(node.wordlist ?? [])
    case 'Command':
      return !own.has(nameOf(node)) && adviceOnCommand(node)
    default:
      return undefined
  }
}

function adviceOnVariable(name: string, own: Set<string>): Advice {
  return !own.has(name) && MISSING_VARIABLES.get(name)
}

function adviceOnExpansion({ parameter, prefix, index, operation }: ParameterExpansionPart): Advice {
  if (index) return NO_ARRAYS
  if (prefix === '!') return 'write `eval "value=\\$$name"`'
  // ash joins the arguments first, and works on that one text.
  if (/^[@*]$/.test(parameter) && (prefix || (operation && operation.type !== 'Default')))
    return 'use `$#`, `shift`, or a loop over "$@"'
  if (operation?.type === 'CaseModification') return 'pipe it through `tr a-z A-Z`'
  if (operation?.type === 'Transform' || operation?.type === 'Unknown') return 'use `sed` or `printf`'
  return (
    /^\/[#%]$/.test(operation && 'operator' in operation ? operation.operator : '') && 'use `${name#a}` or `${name%z}`'
  )
}

function adviceOnCommand(command: Command): Advice {
  const name = nameOf(command)
  const words = command.args.map((word) => (word.type === 'Word' ? word.value : ''))
  const [option, advice] = MISSING_OPTIONS.get(name) ?? []
  if (option && (name === 'printf' ? words.slice(0, 1) : words).some((word) => option.test(word))) return advice
  const [first = '', second] = words
  if (name === 'printf' && /%[-\d]*[q(]/.test(first.replaceAll('%%', ''))) return 'there is no `%q` or `%(…)T`'
  const escaped = name === 'printf' ? [first] : name === 'echo' && /^-n?en?$/.test(first) ? words : []
  if (escaped.some((word) => hasEscape(word, 'uU'))) return WRITE_CHARACTER
  if (/^(?:\[|test)$/.test(name) && (first === '!' ? second : first) === '-v') return 'write `[ -n "${name+set}" ]`'
  return MISSING_BUILTINS.get(name) ?? adviceOnWords(command.args.filter((word) => word.type === 'Word'))
}

function adviceOnWords(words: readonly Word[]): Advice {
  if (words.some(closesBracesLate)) return NO_BRACES
  if (words.some(({ text }) => /(?:^|\/)\.\*$/.test(text))) return '`.*` matches `..` too; write `.[!.]*`'
  return words.some(({ text }) => /^\w+=~(?:\/|$)/.test(text)) && 'after `=` in an argument, write `$HOME` for `~`'
}

/** Until it has seen a separator, bash takes `}` for text: it expands `{a},b}`, which the parser leaves as one word. */
function closesBracesLate({ text, parts }: Word): boolean {
  const bare = parts?.map((part) => (part.type === 'Literal' ? part.text : '_')).join('') ?? text
  let [depth, hasOpened, hasSeparator] = [0, false, false]
  for (const [token] of bare.matchAll(/\\.|[{},]|\.\./gs)) {
    if (token === '{') [depth, hasOpened] = [depth + 1, true]
    else if (token === ',' || token === '..') hasSeparator = hasOpened
    else if (token === '}' && depth > 0) depth--
    else if (token === '}' && hasSeparator) return true
  }
  return false
}

/** ash's `[[` is an ordinary command: all its words are expanded, split and globbed, and quotes do not make a pattern literal. */
function isPlainTest(test: TestExpression): boolean {
  switch (test.type) {
    case 'TestUnary':
      return /^-[defhLnrswxz]$/.test(test.operator) && staysOneWord(test.operand)
    case 'TestBinary':
      if (!staysOneWord(test.left) || !staysOneWord(test.right)) return false
      if (/^[!=]?=$/.test(test.operator)) return /^[^*?[\\]*$/.test(literalOf(test.right) ?? '*')
      return /^-(?:nt|ot|ef)$/.test(test.operator)
    case 'TestLogical':
      return test.operands.every(isPlainTest)
    case 'TestNot':
      return isPlainTest(test.operand)
    default:
      return false
  }
}

function staysOneWord({ parts = [] }: Word): boolean {
  const isQuoted = ({ type, text }: WordPart): boolean => /^Literal$|Quoted$/.test(type) && !/\$\{?@|\$\(|`/.test(text)
  return parts.every(isQuoted)
}

/** BusyBox would take `/c/x` for a folder named c. Other commands may take such a word for a pattern. */
function namesGitBashDrive(node: SyntaxNode): boolean {
  const takesFiles = node.type === 'Command' && /^(?:cd|ls|cat|cp|mv|rm|mkdir|touch|tee)$/.test(nameOf(node))
  const words = takesFiles ? node.args : node.type === 'Redirect' ? [node.target] : []
  return words.some((word) => word?.type === 'Word' && /^\/[a-z]\//i.test(word.value))
}

/** The literal code that this command hands to ash again. On Windows, `bash` is one more name of it. */
function codeForAsh(command: Command, isOnWindows: boolean): string | undefined {
  const words = command.args.map(literalOf)
  if (words.includes(undefined)) return undefined
  if (nameOf(command) === 'eval') return words.join(' ')
  if (nameOf(command) === 'trap') return words[0]
  if (!(isOnWindows ? /^(?:b?a)?sh$/ : /^a?sh$/).test(nameOf(command))) return undefined
  if (/^-\w*c$/.test(words[0] ?? '')) return words[1]
  const input = command.redirects.find((redirect) => redirect.type === 'HereDoc')
  return words.every((word) => word?.startsWith('-')) ? input?.body.text : undefined
}

function hasEscape(text: string, letters: string): boolean {
  return new RegExp(`\\\\[${letters}]`).test(text.replaceAll('\\\\', ''))
}

function nameOf({ name }: Command): string {
  return name?.value ?? ''
}

function textOf(node: SyntaxNode, syntax: Syntax | undefined): string {
  return 'text' in node ? node.text : (syntax?.source.slice(node.pos, node.end) ?? '')
}

function shortened(text: string): string {
  const [line = ''] = text.trim().split('\n', 1)
  return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH).toWellFormed()}…` : line
}
