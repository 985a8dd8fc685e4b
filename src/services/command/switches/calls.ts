// Which calls of a command go through the library in run.sh. A call that nothing can happen to stays as it is.
import type { Command, CommandArgument, SyntaxNode } from 'unbash'
import { applyEdits, hasOwnSource } from '../edits.ts'
import { isBuiltin } from '../sole-program.ts'
import { literalOf, wordsOf, type Syntax } from '../syntax.ts'
import { MSYS_PRELUDE } from './prelude.ts'
import { isUnixTool, LAUNCHERS, needsFinding } from './programs.ts'

/** MSYS2 does right by a plain path or URL, and by text with a space before its first slash. */
const SAFE = /^[^/]*$|^[^/\\]*\s|^(?:[a-z]:|\/c\/|\/tmp\/|[a-z]\w+:\/\/[\w.-]+(?::\d+)?|[\p{L}\p{N}.])[^=:"\\]*$/iu
const EXPORTS = /^(?:export|declare|typeset|source|\.|eval|set)$/
const LOOKS_UP = /^(?:which|type|command -[vV]) /
/** A function's body may travel to a shell without the library, where these expand to nothing. */
const WRAPPER_NAMES = '__dsh_run=(__dsh_run) __dsh_exec=(__dsh_exec)\n'

export interface WrappedCommand {
  text: string
  /** Empty unless the command calls something that the library could matter to. */
  prelude: string
}

/** `isSole`: the command is one call, and its shell has nothing to do after it. */
export function wrapCalls(syntax: Syntax, isSole: boolean): WrappedCommand {
  const nodes = syntax.nodesOf(syntax.script, (node) => !hasOwnSource(node))
  const commands = nodes.filter((node) => node.type === 'Command')
  const functions = nodes.filter((node) => node.type === 'Function')
  const ownNames = new Set(functions.map(({ name }) => name.value))
  const calls = commands.filter((command) => mayStartProgram(wordsOf(command), ownNames))
  const mayExport = commands.some(mayExportPath)
  const last = lastInTheirProcess(nodes, syntax, isSole)
  const inFunctions = new Set(
    syntax
      .nodesOf(syntax.script, (node) => node.type !== 'Function')
      .flatMap((node) => (node.type === 'Function' ? syntax.nodesOf(node) : [])),
  )
  const edits = calls.flatMap((call) => {
    if (!call.name || !(mayExport || isAtRisk(call))) return []
    const wrapper = last.has(call) ? '__dsh_exec' : '__dsh_run'
    return {
      pos: call.name.pos,
      end: call.name.pos,
      text: inFunctions.has(call) ? `"\${${wrapper}[@]}" ` : `${wrapper} `,
    }
  })
  const library = calls.length > 0 || nodes.some(hasOwnSource) ? MSYS_PRELUDE : ''
  const names = calls.some((call) => inFunctions.has(call)) ? WRAPPER_NAMES : ''
  return { text: applyEdits(syntax.source, edits), prelude: names + library }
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
function lastInTheirProcess(nodes: SyntaxNode[], { script, source }: Syntax, isSole: boolean): Set<SyntaxNode> {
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
        node.type === 'Subshell' || (node.type === 'Statement' && node.background) || (node === script && isSole)
      return hasOwnProcess ? lastOf(node) : []
    }),
  )
}
