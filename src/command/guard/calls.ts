// Finds the commands that might be fatal, and has the shell judge their words when it gets to them.
import type { Command, CommandArgument, SyntaxNode } from 'unbash'
import { applyEdits, hasOwnSource } from '../edits.ts'
import type { PreparedCommand } from '../prepare.ts'
import { fill, readScripts, withoutComments } from '../script.ts'
import { literalOf, parseCommand, programOf, wordsOf } from '../syntax.ts'
import callsFile from './calls.sh'
import library from './guard.sh'
import type { Protection } from './protection.ts'

const LIBRARY = withoutComments(library).replace(/^ +/gm, '')
const SCRIPTS = readScripts<'protection' | 'stand_down'>(callsFile)

const PROGRAMS = ['rm', 'kill', 'pkill', 'killall', 'taskkill']
const INTERPRETERS = ['cmd', 'powershell', 'pwsh']
const MENTION = /(?<![\w-])(?:rm|p?kill|killall|taskkill|rd|rmdir|del|erase|ri|remove-item|stop-process|spps)(?![\w-])/i
const LAUNCHER =
  /^(?:builtin|busybox|command|doas|env|exec|nice|nohup|setsid|stdbuf|sudo|time|timeout|winpty|xargs|("\$\{)?__dsh_(?:run|exec)\b.*)$/
/** After these a function's text may reach a shell that has no guard. */
const SHARES_FUNCTIONS = /\b(?:export|declare|typeset|set) +-[a-z]*[fa]|allexport|\bfunctions\b/

export const STAND_DOWN = fill(SCRIPTS.stand_down)

/** One look, and all that an ordinary command pays. */
export function mayBeFatal(command: string): boolean {
  return MENTION.test(command)
}

export interface Guarded extends PreparedCommand {
  /** The literal text that it gives to PowerShell. */
  powerShellLines: string[]
}

/** Undefined if nothing in the command needs judging. */
export async function guardCommand(prepared: PreparedCommand, protection: Protection): Promise<Guarded | undefined> {
  const { text } = prepared
  const syntax = await parseCommand(text)
  const nodes = syntax?.nodesOf(syntax.script, (node) => !hasOwnSource(node)) ?? []
  const ownFunctions = new Set(nodes.flatMap((node) => (node.type === 'Function' ? node.name.value : [])))
  const calls = nodes
    .filter((node) => node.type === 'Command')
    .flatMap((command) => {
      const call = callOf(command)
      return call && !ownFunctions.has(command.name?.value ?? '') && isWorthJudging(call, protection) ? [call] : []
    })
  // Functions stand in where the commands cannot be seen. They are a last resort, since `type` shows them.
  const hidesCode = !syntax || nodes.some(isOpaque)
  const shadowed = hidesCode ? PROGRAMS.filter((name) => new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(text)) : []
  if (calls.length + shadowed.length === 0) return undefined

  const isShared = SHARES_FUNCTIONS.test(text)
  const edits = calls.map(({ position, readsInput }) => {
    const name = readsInput ? '__dsh_guard_input' : '__dsh_guard'
    return { pos: position, end: position, text: isShared ? `\${__dsh_guard+'${name}'} ` : `${name} ` }
  })
  const shadows = shadowed.map((name) => `__dsh_shadow ${name} >/dev/null`)
  return {
    ...prepared,
    text: applyEdits(text, edits),
    prelude: [prepared.prelude, guardPrelude(protection, text), ...shadows].join('\n'),
    powerShellLines: calls.flatMap(powerShellLineOf),
  }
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
    HAS_STAR: /[\s/\\"']\*(?![\w.-])/.test(command) ? '1' : '',
  })}`
}

interface Call {
  position: number
  program: string
  args: CommandArgument[]
  /** Behind xargs, where the process ids come from stdin. */
  readsInput: boolean
}

/** Whether it runs text, or a program, that is known only at run time. */
function isOpaque(node: SyntaxNode): boolean {
  if (node.type !== 'Command') return hasOwnSource(node)
  const name = node.name?.text ?? ''
  if (name === 'trap') return node.args.some(({ text }) => mayBeFatal(text))
  return name === 'eval' || /^"?\$(?:\w+|\{\w+\})"?$/.test(name)
}

function callOf(command: Command): Call | undefined {
  const words = wordsOf(command)
  const names = words.map((word) => (word.type === 'Word' ? programOf(word.value) : ''))
  let index = 0
  for (; !isGuarded(names[index]); index++) {
    const word = words[index]?.text
    if (word === undefined) return undefined
    if (LAUNCHER.test(word) || LAUNCHER.test(names[index] ?? '')) continue
    const isLaunchersOwn = /^[-\d]|=/.test(word) || /^-[CIdgksu]$/.test(words[index - 1]?.text ?? '')
    if (index === 0 || !isLaunchersOwn || (names[index - 1] === 'command' && /^-[vV]/.test(word))) return undefined
  }
  const [program = '', before] = [names[index], words.slice(0, index).map(({ text }) => text)]
  const readsInput =
    /^(?:task)?kill$/.test(program) &&
    names.slice(0, index).includes('xargs') &&
    !before.some((word) => /^-[a-z]*[0a]|^--(?:null|arg-file)/.test(word))
  return { position: words[0]?.pos ?? 0, program, args: words.slice(index + 1), readsInput }
}

function isGuarded(name = ''): boolean {
  return PROGRAMS.includes(name) || INTERPRETERS.includes(name)
}

/** False only where the words are harmless whatever the shell's state. Such a command stays exactly as it is. */
function isWorthJudging({ program, args, readsInput }: Call, protection: Protection): boolean {
  const literals = args.map(literalOf)
  if (readsInput) return true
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

function powerShellLineOf({ program, args }: Call): string[] {
  if (program === 'cmd' || !INTERPRETERS.includes(program)) return []
  // A variable of bash's is judged by the shell. Here it must not pass for PowerShell's of that name.
  const words = args.map((word) => literalOf(word) ?? (word.type === 'Word' ? word.value.replaceAll('$', '$?') : ''))
  return [words.slice(words.findIndex((word) => /^-c(?:ommand)?$/i.test(word)) + 1).join(' ')]
}
