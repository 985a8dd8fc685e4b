// Which calls of a command go through the library in run.sh. A call that nothing can happen to stays as it is.
import type { Command, CommandArgument, SyntaxNode } from 'unbash'
import { ancestorsOf } from '../analysis.ts'
import { isLauncher } from '../launchers.ts'
import type { Analysis, Pass, SimpleCall } from '../pass.ts'
import { readPlainCommand } from '../shell-effects.ts'
import { isBuiltin, literalOf, wordsOf } from '../words.ts'
import { MSYS_PRELUDE, SCRIPTS_LIBRARY } from './prelude.ts'
import { isUnixTool, needsFinding, TAKE_PATTERNS } from './programs.ts'
import { mayRunScript, runTimeEdits } from './scripts.ts'

/** MSYS2 does right by a plain path or URL, and by text with a space before its first slash. */
const SAFE =
  /^[^/]*$|^[^/\\]*\s|^(?:[a-z]:|\/c\/|\/tmp\/|[a-z]\w+:\/\/[\w.-]+:\d+\/|[a-z]\w+:\/\/|[\p{L}\p{N}.])[^=:"\\]*$/iu
const EXPORTS = /^(?:export|declare|typeset|source|\.|eval|set)$/
const LOOKS_UP = /^(?:which|type|command -[vV]) /
/** It starts like a path, but not like one that MSYS2 is meant to convert. */
const ROUTE = /^(?:[\w-]+=)?\/(?!\/|[a-z]\/|(?:tmp|dev|usr|bin|etc|home|opt|proc|mingw\d+)\b)\S/i
const TOO_LARGE = 'is too large to be read first, so `/x` arguments, `C:\\x` paths and `nul` went to MSYS2 as they are'

/** MSYS2's runtime rewrites arguments that look like paths on their way to Windows programs. */
export const msysSwitches: Pass = (analysis, { windows, language, isFresh }) => {
  const { origin, unread } = analysis
  if (windows !== 'msys' || language !== 'bash') return undefined
  if (unread === 'too-large' && origin === 'script') return { notes: [`a script ${TOO_LARGE}`] }
  if (unread && origin !== 'command') return undefined
  if (unread) return { prelude: MSYS_PRELUDE, notes: unread === 'too-large' ? [`the command ${TOO_LARGE}`] : [] }
  const calls = analysis.calls.filter((call) => mayStartProgram(call, analysis))
  const last = lastInTheirProcess(analysis, isFresh && readPlainCommand(analysis)?.lastProgram !== undefined)
  const mayTravel = ({ node }: SimpleCall): boolean =>
    origin === 'backticks' || ancestorsOf(analysis, node).some(({ type }) => type === 'Function')
  const isExporting = mayExport(analysis)
  const scripts = new Set(calls.filter((call) => mayRunScript(call, analysis)))
  const edits = analysis.calls.flatMap((call) => runTimeEdits(call, analysis, mayTravel(call)))
  const needsChannel = scripts.size + edits.length > 0
  return {
    wrappers: calls
      .filter((call) => isExporting || scripts.has(call) || isAtRisk(call))
      .flatMap((call) => [
        ...(scripts.has(call) ? [{ call, name: '__dsh_script', mayTravel: mayTravel(call) }] : []),
        { call, name: last.has(call.node) ? '__dsh_exec' : '__dsh_run', mayTravel: mayTravel(call) },
      ]),
    edits,
    prelude: [...(calls.length > 0 ? [MSYS_PRELUDE] : []), ...(needsChannel ? [SCRIPTS_LIBRARY] : [])],
    needsChannel,
  }
}

/** A sourced file runs as it is, since only then do `BASH_SOURCE` and errors name it. This tells what MSYS2 will spoil. */
export function notesOnSourced(file: Analysis): string[] {
  const isRoute = (word: SyntaxNode): boolean => word.type === 'Word' && ROUTE.test(literalOf(word) ?? '')
  const routes = new Set(
    file.nodes.flatMap((node) => (node.type === 'Assignment' && isRoute(node.value) ? node.name : [])),
  )
  const isSpoilt = (word: CommandArgument): boolean =>
    isRoute(word) || routes.has(/^"?\$\{?(\w+)/.exec(word.text)?.[1] ?? '')
  const call = /MSYS2_ARG_CONV_EXCL|MSYS_NO_PATHCONV/.test(file.text)
    ? undefined
    : file.calls.find((each) => each.args.some(isSpoilt) && mayStartProgram(each, file))
  const word = call?.args.find(isSpoilt)?.text.slice(0, 100)
  const writesNul = file.redirects.some((each) => each.type === 'Redirect' && /^nul$/i.test(each.target?.value ?? ''))
  return [
    word &&
      `a sourced file runs as it is, so a Windows program gets its \`${word}\` as a Windows path. Put \`MSYS2_ARG_CONV_EXCL='*'\` before that call, or run the file with \`bash\``,
    writesNul && 'a sourced file runs as it is, so its `>nul` makes a file of that name. Write `/dev/null` there',
  ].flatMap((note) => note || [])
}

function mayStartProgram({ node, name, args }: SimpleCall, { functions }: Analysis): boolean {
  const isProgram = (word: string | undefined): boolean =>
    word === undefined || !(isBuiltin(word) || isUnixTool(word) || isLauncher(word) || functions.has(word))
  if (functions.has(literalOf(node.name) ?? '')) return false
  const names = [name, ...args].map(literalOf)
  if (LOOKS_UP.test(names.slice(0, 3).join(' ')))
    return names.slice(1).some((word) => word?.[0] !== '-' && isProgram(word))
  if (names[0] === 'find') return names.some((word, index) => word?.startsWith('-exec') && isProgram(names[index + 1]))
  return isProgram(names[0])
}

function isAtRisk({ node, program = '', args }: SimpleCall): boolean {
  if (TAKE_PATTERNS.includes(program) && args.some(({ text }) => /^["']?\//.test(text))) return true
  const name = literalOf(node.name)
  if (name === undefined || needsFinding(name) || isLauncher(name) || /^(?:which|type)$/.test(name)) return true
  return [...node.prefix, ...node.args].some(mayChange)
}

function mayExport({ nodes, outer }: Analysis): boolean {
  return (
    nodes.some((node) => node.type === 'Command' && mayExportPath(node)) || (outer !== undefined && mayExport(outer))
  )
}

/** Whether a variable that MSYS2 would rewrite may be exported from here on. */
function mayExportPath(command: Command): boolean {
  const [name, ...args] = wordsOf(command)
  if (!name) return command.prefix.some((node) => node.type === 'Assignment' && /^[A-Z_\d]+=["']?\//.test(node.text))
  if (!EXPORTS.test(literalOf(name) ?? '')) return false
  if (name.text === 'set') return args.some(({ text }) => /^-[a-z]*a|^allexport$/.test(text))
  return args.some((word) => mayChange(word) || !/^-|=/.test(word.text))
}

function mayChange(node: SyntaxNode): boolean {
  const word = node.type === 'Assignment' ? node.value : node
  if (word.type !== 'Word') return false
  const value = literalOf(word)
  return value === undefined || !SAFE.test(value)
}

/** The commands that bash would have run in the process that it has already made for them. */
export function lastInTheirProcess({ nodes, script, text, origin }: Analysis, mayTakeShell: boolean): Set<SyntaxNode> {
  const mayHaveExitTrap = /\btrap\b/.test(text)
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
      if ('script' in node) return /^(?:\$\{|`)/.test(node.text) ? [] : lastOf(node.script)
      const hasOwnProcess =
        node.type === 'Subshell' ||
        (node.type === 'Statement' && node.background) ||
        (node === script && (mayTakeShell || origin === 'backticks'))
      return hasOwnProcess ? lastOf(node) : []
    }),
  )
}
