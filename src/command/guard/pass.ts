// Finds the commands that might be fatal, and has the shell judge their words when it gets to them.
import { ancestorsOf, withInnerCode } from '../analysis.ts'
import { replace, surround } from '../edits.ts'
import { LAUNCHER_PATTERNS } from '../launchers.ts'
import type { Analysis, Edit, Pass, SimpleCall } from '../pass.ts'
import { fill, library, readScripts } from '../script.ts'
import { runsUnreadCode } from '../shell-effects.ts'
import { literalOf, programOf } from '../words.ts'
import { canExpandTwice } from '../wrappers.ts'
import callsFile from './calls.sh'
import guardFile from './guard.sh'
import { refusalOf, type Protection } from './protection.ts'

const LIBRARY = library(guardFile, LAUNCHER_PATTERNS)
const SCRIPTS = readScripts<'protection' | 'stand_down' | 'unshadow'>(callsFile)

const PROGRAMS = ['rm', 'kill', 'pkill', 'killall', 'taskkill']
const INTERPRETERS = ['cmd', 'powershell', 'pwsh']
const MENTION = /(?<![\w-])(?:rm|p?kill|killall|taskkill|rd|rmdir|del|erase|ri|remove-item|stop-process|spps)(?![\w-])/i
/** Of rm or taskkill, whose name an earlier call or the environment may have put in a variable. */
const TELLING_OPTION = /^(?:-rf|-fr|\/\/?im)$/i
/** After these a function's text may reach a shell that has no guard. */
const SHARES_FUNCTIONS = /\b(?:export|declare|typeset|set) +-[a-z]*[fa]|allexport|\bfunctions\b/
/** With wildcards, and unable to match `..`. */
const LAST_NAME = /(?<=^|\/)[\p{L}\p{N}_*?][\p{L}\p{N}_*?.-]{0,200}$/u
const REFUSED = 'refused by safetyGuard, which skipped a command and the rest of the call: '
const TOO_LARGE =
  'the command is too large to be read first, so safetyGuard saw only the programs that it called by their bare names'

/** For a persistent shell that has had the guard. */
export const [STAND_DOWN, UNSHADOW] = [fill(SCRIPTS.stand_down), fill(SCRIPTS.unshadow)]

export const guard: Pass = (analysis, { protection, language }) => {
  if (!protection) return undefined
  const { text } = outermost(analysis)
  const calls = suspectsIn(analysis).filter((call) => isWorthJudging(call, protection))
  const hidden = hiddenProgramsIn(analysis)
  if (calls.length + hidden.length === 0) return undefined

  const isShared = SHARES_FUNCTIONS.test(text)
  // Functions stand in where the commands cannot be seen. They are a last resort, since `type` shows them.
  const shadow = `__dsh_shadow ${hidden.join(' ')}`
  const shortcuts = new Map(
    isShared ? [] : calls.flatMap((call) => shortcutFor(call, analysis, language === 'busybox')),
  )
  const evals = hidden.length > 0 ? analysis.calls.filter((call) => runsUnreadCode(analysis, call)) : []
  // A trap runs at a time that we cannot mark.
  const isThroughout = analysis.unread || evals.some(({ program }) => isShared || program === 'trap')
  return {
    wrappers: calls
      .filter((call) => !shortcuts.has(call))
      .map((call) => ({
        call,
        name: readsInput(call) ? '__dsh_guard_input' : '__dsh_guard',
        test: '__dsh_may_harm',
        mayTravel:
          isShared &&
          (analysis.outer !== undefined || ancestorsOf(analysis, call.node).some(({ type }) => type === 'Function')),
      })),
    edits: [
      ...shortcuts.values(),
      ...(isThroughout ? [] : evals).map(({ node }) =>
        surround(node, `{ ${shadow} && :; `, '; __dsh_unshadow && :; }'),
      ),
    ],
    prelude: [guardPrelude(protection, text), ...(isThroughout ? [`${shadow} && :`] : [])],
    needsChannel: true,
    notes: analysis.unread === 'too-large' ? [TOO_LARGE] : [],
  }
}

/** Whether the guard may have anything to judge. Finding out what it protects takes time. */
export function needsProtection(analysis: Analysis): boolean {
  return withInnerCode(analysis).some((part) => suspectsIn(part).length + hiddenProgramsIn(part).length > 0)
}

/** For text that our parser does not read. */
export function mayBeFatal(text: string): boolean {
  return MENTION.test(text)
}

/** Defines the guard. `__dsh_judge WORDS…` then gives a verdict, and runs nothing. */
export function guardPrelude(protection: Protection, command: string): string {
  return `${LIBRARY}${fill(SCRIPTS.protection, {
    PID: protection.pid,
    PARENT: protection.parentPid,
    START: protection.startTime,
    NAMES: protection.names.join('\n'),
    LINE: protection.commandLine,
    FOLDERS: protection.folders.join('\n'),
    DRIVE: protection.drive,
    ENDS_DSH: `${REFUSED}${refusalOf('ends-dsh', protection)}`,
    WIPES_FOLDER: `${REFUSED}${refusalOf('wipes-folder', protection)}`,
    HAS_STAR: /[\s/\\"']\*(?![\w.-])/.test(command) ? '1' : '',
  })}`
}

/** The literal text that a command gives to PowerShell. */
export function powerShellLinesIn(analysis: Analysis): string[] {
  const calls = withInnerCode(analysis).flatMap(suspectsIn)
  return calls.flatMap(({ program, args }) => {
    if (program !== 'powershell' && program !== 'pwsh') return []
    // A variable of bash's is judged by the shell. Here it must not pass for PowerShell's of that name.
    const words = args.map(
      (word) =>
        literalOf(word) ??
        (word.type !== 'Word' ? '' : /["'$]/.test(word.text) ? word.value.replaceAll('$', '$?') : word.text),
    )
    return words.slice(words.findIndex((word) => /^-c(?:ommand)?$/i.test(word)) + 1).join(' ')
  })
}

/**
 * A wildcard may stand for thousands of names, and a shell function is slow to take them. So the shell first judges the
 * folder, and the names only if that is one that the guard keeps.
 */
function shortcutFor(call: SimpleCall, analysis: Analysis, isAsh: boolean): [SimpleCall, Edit][] {
  const { node, program, args } = call
  const parent = analysis.parentOf(node)
  if (program !== 'rm' || call.name !== node.name || node.redirects.some(({ type }) => type === 'HereDoc')) return []
  if (!args.every(canExpandTwice) || args.some(({ text }) => /\$\{?[?_]|\\/.test(text))) return []
  // The words that are judged must be those that run, and for ash other passes rewrite full paths and expansions.
  if (isAsh && args.some((word) => /^(?:\/|$)/.test(literalOf(word) ?? ''))) return []
  if (parent?.type === 'Pipeline' && parent.prefixes.length > 0) return []
  const words = args.map((word) => {
    const glob = word.type === 'Word' ? word.parts?.find(({ type }) => type === 'Glob') : undefined
    const nameAt = word.text.search(LAST_NAME)
    return glob && nameAt >= 0 && glob.pos >= word.pos + nameAt ? `${word.text.slice(0, nameAt)}'*'` : word.text
  })
  if (words.every((word, index) => word === args[index]?.text)) return []
  const [before, rest] = [
    { pos: node.pos, end: call.name.pos },
    { pos: call.name.pos, end: node.end },
  ]
  return [
    [
      call,
      replace(node, `if __dsh_is_far ${words.join(' ')}; then `, node, '; else ', before, '__dsh_guard ', rest, '; fi'),
    ],
  ]
}

function outermost(analysis: Analysis): Analysis {
  return analysis.outer ? outermost(analysis.outer) : analysis
}

function suspectsIn(analysis: Analysis): SimpleCall[] {
  const isMentioned = mayBeFatal(outermost(analysis).text)
  return analysis.calls.filter(({ node, program, args }) => {
    if (analysis.functions.has(literalOf(node.name) ?? '')) return false
    if (program === undefined) return isMentioned || args.some(({ text }) => TELLING_OPTION.test(text))
    return PROGRAMS.includes(program) || (isMentioned && INTERPRETERS.includes(program))
  })
}

/** Those that the command names, if it runs code that could not be read. */
function hiddenProgramsIn(analysis: Analysis): string[] {
  const isOpaque = (call: SimpleCall): boolean =>
    runsUnreadCode(analysis, call) && (call.program === 'eval' || call.args.some(({ text }) => mayBeFatal(text)))
  if (!analysis.unread && !analysis.calls.some(isOpaque)) return []
  const { text } = analysis.unread ? analysis : outermost(analysis)
  return PROGRAMS.filter((name) => new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(text))
}

/** Behind xargs the process ids come from stdin. */
function readsInput({ program = '', launchers }: SimpleCall): boolean {
  const xargs = launchers.find(({ name }) => name === 'xargs')
  return (
    /^(?:task)?kill$/.test(program) &&
    xargs?.args.every(({ text }) => !/^-[a-z]*[0a]|^--(?:null|arg-file)/.test(text)) === true
  )
}

/** False only where the words are harmless whatever the shell's state. Such a command stays exactly as it is. */
function isWorthJudging(call: SimpleCall, protection: Protection): boolean {
  const { program, args } = call
  const literals = args.map(literalOf)
  if (program === undefined || readsInput(call)) return true
  if (INTERPRETERS.includes(program)) return args.some(({ text }, at) => literals[at] === undefined || mayBeFatal(text))
  if (program === 'kill')
    return args.some(({ text }, at) => {
      const word = literals[at]
      return word === undefined
        ? !/^"?\$!"?$/.test(text)
        : word === String(protection.pid) || (at > 0 && /^-\d/.test(word))
    })
  if (program !== 'rm' || literals.includes(undefined)) return args.length > 0
  const kept = new Set(protection.folders.map((folder) => programOf(folder)))
  const isPlain = (word: string): boolean =>
    /^(?![/\\])[^*?[~:]*(?<![/\\.])$/.test(word) && programOf(word).length > 1 && !kept.has(programOf(word))
  return literals.some((word = '') => /^-.*r/i.test(word)) && !literals.every((word = '') => isPlain(word))
}
