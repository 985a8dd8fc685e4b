// Which calls of a command go through the library in run.sh. A call that nothing can happen to stays as it is.
import type { Command, CommandArgument, SyntaxNode } from 'unbash'
import { applyEdits, hasOwnSource } from '../edits.ts'
import { isBuiltin, readPlainCommand } from '../plain-command.ts'
import { literalOf, wordsOf, type Syntax } from '../syntax.ts'
import { MSYS_PRELUDE } from './prelude.ts'
import { isUnixTool, LAUNCHERS, needsFinding } from './programs.ts'

/** MSYS2 does right by a plain path or URL, and by text with a space before its first slash. */
const SAFE =
  /^[^/]*$|^[^/\\]*\s|^(?:[a-z]:|\/c\/|\/tmp\/|[a-z]\w+:\/\/[\w.-]+:\d+\/|[a-z]\w+:\/\/|[\p{L}\p{N}.])[^=:"\\]*$/iu
const EXPORTS = /^(?:export|declare|typeset|source|\.|eval|set)$/
const LOOKS_UP = /^(?:which|type|command -[vV]) /
/** A function's body may travel to a shell without the library, where these expand to nothing. */
const WRAPPER_NAMES = '__dsh_run=(__dsh_run) __dsh_exec=(__dsh_exec)\n'

export interface WrappedCommand {
  text: string
  /** Empty unless the command calls something that the library could matter to. */
  prelude: string
}

/** Any name may turn out to be a batch file, and ash has no functions that travel. */
export function wrapAshCalls(syntax: Syntax): string {
  const { nodes, calls } = callsIn(syntax)
  const last = lastInTheirProcess(nodes, syntax, false)
  // To ash, `time` is one more launcher, and none of them can start a function.
  const timed = new Set<SyntaxNode | undefined>(
    nodes.map((node) =>
      node.type === 'Pipeline' && node.prefixes.some(({ type }) => type === 'Time') ? node.commands[0] : undefined,
    ),
  )
  const direct = calls
    .filter((call) => !timed.has(call))
    .filter(({ name }) => !LAUNCHERS.has(literalOf(name) ?? '') && !isBuiltin(literalOf(name) ?? ''))
  return putInFront(syntax, direct, (call) => wrapperOf(call, last))
}

/** `isFresh`: the shell ends with the command. */
export function wrapCalls(syntax: Syntax, isFresh: boolean): WrappedCommand {
  const { nodes, calls } = callsIn(syntax)
  const mayExport = nodes.some((node) => node.type === 'Command' && mayExportPath(node))
  const last = lastInTheirProcess(nodes, syntax, isFresh && readPlainCommand(syntax)?.lastProgram !== undefined)
  const outsideFunctions = nodes.some(isFunction) && new Set(syntax.nodesOf(syntax.script, (node) => !isFunction(node)))
  const isInFunction = (call: Command): boolean => outsideFunctions && !outsideFunctions.has(call)
  const wrapped = mayExport ? calls : calls.filter(isAtRisk)
  const library = calls.length > 0 || nodes.some(hasOwnSource) ? MSYS_PRELUDE : ''
  return {
    text: putInFront(syntax, wrapped, (call) =>
      isInFunction(call) ? `"\${${wrapperOf(call, last)}[@]}"` : wrapperOf(call, last),
    ),
    prelude: (wrapped.some(isInFunction) ? WRAPPER_NAMES : '') + library,
  }
}

function callsIn(syntax: Syntax): { nodes: SyntaxNode[]; calls: Command[] } {
  const nodes = syntax.nodesOf(syntax.script, (node) => !hasOwnSource(node))
  const ownNames = new Set(nodes.flatMap((node) => (node.type === 'Function' ? node.name.value : [])))
  const commands = nodes.filter((node) => node.type === 'Command')
  return { nodes, calls: commands.filter((command) => mayStartProgram(wordsOf(command), ownNames)) }
}

function isFunction(node: SyntaxNode): boolean {
  return node.type === 'Function'
}

function wrapperOf(call: Command, last: Set<SyntaxNode>): string {
  return last.has(call) ? '__dsh_exec' : '__dsh_run'
}

function putInFront({ source }: Syntax, calls: Command[], wordFor: (call: Command) => string): string {
  const edits = calls.flatMap((call) =>
    call.name ? { pos: call.name.pos, end: call.name.pos, text: `${wordFor(call)} ` } : [],
  )
  return applyEdits(source, edits)
}

function mayStartProgram(words: CommandArgument[], ownNames: Set<string>): boolean {
  const names = words.map(literalOf)
  const isProgram = (name: string | undefined): boolean =>
    name === undefined || !(isBuiltin(name) || isUnixTool(name) || ownNames.has(name))
  if (names.length === 0 || ownNames.has(names[0] ?? '')) return false
  if (LOOKS_UP.test(names.slice(0, 3).join(' ')))
    return names.slice(1).some((name) => name?.[0] !== '-' && isProgram(name))
  if (names[0] === 'find') return names.some((name, index) => name?.startsWith('-exec') && isProgram(names[index + 1]))
  const start = indexOfProgram(names)
  return start < names.length && isProgram(names[start])
}

/** Skips launchers with their options, durations and variables. */
function indexOfProgram(names: (string | undefined)[]): number {
  let options: readonly string[] | undefined
  for (let index = 0; index < names.length; index++) {
    const name = names[index]
    if (name === undefined) return index
    if (LAUNCHERS.has(name)) options = LAUNCHERS.get(name)
    else if (options?.includes(name)) index++
    else if (!options || !/^-|^[\d.]+[smhd]?$|=/.test(name)) return index
  }
  return names.length
}

function isAtRisk(call: Command): boolean {
  const name = literalOf(call.name)
  if (name === undefined || needsFinding(name) || LAUNCHERS.has(name) || /^(?:which|type)$/.test(name)) return true
  return [...call.prefix, ...call.args].some(mayChange)
}

/** Whether a variable that MSYS2 would rewrite may be exported from here on. */
function mayExportPath(command: Command): boolean {
  const name = literalOf(command.name)
  if (!command.name)
    return command.prefix.some((node) => node.type === 'Assignment' && /^[A-Z_\d]+=["']?\//.test(node.text))
  if (!EXPORTS.test(name ?? '')) return false
  if (name === 'set') return command.args.some(({ text }) => /^-[a-z]*a|^allexport$/.test(text))
  return command.args.some((word) => mayChange(word) || !/^-|=/.test(word.text))
}

function mayChange(node: SyntaxNode): boolean {
  const word = node.type === 'Assignment' ? node.value : node
  if (word.type !== 'Word') return false
  const value = literalOf(word)
  return value === undefined || !SAFE.test(value)
}

/** The commands that bash would have run in the process that it has already made for them. */
function lastInTheirProcess(nodes: SyntaxNode[], { script, source }: Syntax, mayTakeShell: boolean): Set<SyntaxNode> {
  const mayHaveExitTrap = /\btrap\b/.test(source)
  const lastOf = (node: SyntaxNode | undefined): SyntaxNode[] => {
    if (node?.type === 'Command') return [node]
    if (node?.type === 'Statement') return lastOf(node.command)
    if (node?.type === 'Subshell' || node?.type === 'BraceGroup') return lastOf(node.body)
    const isList = node?.type === 'Script' || node?.type === 'CompoundList' || node?.type === 'AndOr'
    return isList && (node.commands.length === 1 || !mayHaveExitTrap) ? lastOf(node.commands.at(-1)) : []
  }
  return new Set(
    nodes.flatMap((node) => {
      if (node.type === 'Pipeline') return node.commands.length > 1 ? node.commands.flatMap(lastOf) : []
      // Bash 5.3's `${ …; }` runs in the shell itself.
      if ('script' in node) return node.text.startsWith('${') ? [] : lastOf(node.script)
      const hasOwnProcess =
        node.type === 'Subshell' || (node.type === 'Statement' && node.background) || (node === script && mayTakeShell)
      return hasOwnProcess ? lastOf(node) : []
    }),
  )
}
