// What a command may do to the shell that runs it. Most only start programs, and change nothing that outlasts them.
import type { SyntaxNode } from 'unbash'
import { ancestorsOf, isCommandSubstitution, withInnerCode } from './analysis.ts'
import type { Analysis, SimpleCall } from './pass.ts'
import { exactly, INERT_BUILTINS, isBuiltin, literalOf } from './words.ts'

/** A bare name or a full path. `exec` would hand a script with a relative one another `$0`. */
const EXECUTABLE_AS_IS = /^(?:\/|[^-%~/][^/]*$)/
const LOOPS = new Set(['For', 'ArithmeticFor', 'While', 'Select'])
const JUMP = /\b(?:break|continue)\b/
const JUMP_OR_NO_EXEC = /\b(?:break|continue)\b|\bset\s[^;&|\n]{0,40}(?:-[a-zA-Z]{0,12}n|noexec)/

/** A command whose fresh shell need not be waited for, or can be given to its last program. */
export interface PlainCommand {
  /** Without a program, nothing can outlive it. */
  startsProgram: boolean
  /** Where `exec` may be put into the text, provided that the shell finds this program. */
  lastProgram?: { name: string; pos: number }
}

/** `isFunction` tells of the functions that the shell inherits, which may do anything. */
export function readPlainCommand(
  analysis: Analysis,
  isFunction: (name: string) => boolean = () => false,
): PlainCommand | undefined {
  const parts = inThisShell(analysis)
  if (parts.some(({ unread, nodes }) => unread || nodes.some(outlastsItsStatement))) return undefined
  const names = parts.flatMap(({ calls }) => calls.map(({ node }) => exactly(node.name)))
  const isHarmless = (name: string | undefined): boolean =>
    name !== undefined && (INERT_BUILTINS.has(name) || !isBuiltin(name)) && !isFunction(name)
  if (!names.every(isHarmless)) return undefined

  const startsProgram = names.some((name = '') => !isBuiltin(name))
  const list = analysis.script?.commands.at(-1)?.command
  const last = list?.type === 'AndOr' ? list.commands.at(-1) : list
  // The shell looks for the program before the command begins.
  if (last?.type !== 'Command' || !last.name || /\bPATH\b/.test(analysis.text.slice(0, last.name.pos)))
    return { startsProgram }
  const { value: name, pos } = last.name
  return { startsProgram, ...(EXECUTABLE_AS_IS.test(name) && !isBuiltin(name) && { lastProgram: { name, pos } }) }
}

/**
 * Whether the command may upset a loop around it. A `break` or `continue` may count more loops than the command has, and
 * after a syntax error under `set -n` bash never leaves one.
 */
export function mayUpsetLoops(analysis: Analysis): boolean {
  return inThisShell(analysis).some((part) => {
    if (hidesCode(part) && JUMP_OR_NO_EXEC.test(analysis.text)) return true
    return part.calls.some(
      (call) =>
        setsNoExec(call) ||
        (call.program === 'alias' && call.args.some(({ text }) => JUMP.test(text))) ||
        (JUMP.test(builtinOf(call)) &&
          loopsLeftBy(call) > ancestorsOf(part, call.node).filter(({ type }) => LOOPS.has(type)).length),
    )
  })
}

export function mayExit(analysis: Analysis): boolean {
  return inThisShell(analysis).some(
    (part) =>
      part.calls.some((call) => builtinOf(call) === 'exit') || (hidesCode(part) && /\bexit\b/.test(analysis.text)),
  )
}

/** Whether it sets an EXIT trap by name, or runs code that might. */
export function exitTrapIn(analysis: Analysis): 'named' | 'possible' | undefined {
  const parts = inThisShell(analysis)
  const calls = parts.flatMap((part) => part.calls)
  const setsOne = (call: SimpleCall): boolean =>
    builtinOf(call) === 'trap' &&
    call.args[0]?.text !== '-' &&
    call.args.slice(1).some(({ text }) => /^["']?(?:exit|0|\$)/i.test(text))
  if (parts.some((part) => part.calls.some((call) => setsOne(call) && !isInSubshell(part, call.node)))) return 'named'
  return parts.some(hidesCode) || calls.some((call) => /^(?:\.|source)$/.test(builtinOf(call))) ? 'possible' : undefined
}

/** The first statement that leaves something in the shell which a later command may count on. */
export function firstLastingChange(analysis: Analysis): string | undefined {
  const isLasting = (call: SimpleCall): boolean =>
    /^(?:\.|source|export|eval)$/.test(builtinOf(call)) ||
    (/^(?:declare|typeset)$/.test(builtinOf(call)) && /^-\w*x/.test(call.args[0]?.text ?? '')) ||
    /^(?:conda|mamba|micromamba) activate|^(?:nvm|fnm|sdk) use|^module load/.test(
      `${call.program} ${call.args[0]?.text}`,
    )
  const node = [
    ...analysis.calls.filter(isLasting).map((call) => call.node),
    ...analysis.nodes.filter(
      (node) => node.type === 'Command' && !node.name && /^PATH\+?=/.test(analysis.text.slice(node.pos, node.pos + 6)),
    ),
  ].find((node) => !isInSubshell(analysis, node))
  return node && analysis.text.slice(node.pos, node.end)
}

function isInSubshell(analysis: Analysis, node: SyntaxNode): boolean {
  return (
    analysis.origin === 'backticks' ||
    ancestorsOf(analysis, node).some((outer) => isCommandSubstitution(outer) || outer.type === 'Subshell')
  )
}

/** Whether it runs text that is known only at run time. */
export function runsUnreadCode({ inner }: Analysis, call: SimpleCall): boolean {
  if (!/^(?:eval|trap)$/.test(builtinOf(call)) || call.args.every((word) => exactly(word) !== undefined)) return false
  return !inner.some((code) => code.call === call)
}

function hidesCode(analysis: Analysis): boolean {
  return Boolean(analysis.unread) || analysis.calls.some((call) => !call.program || runsUnreadCode(analysis, call))
}

function inThisShell(analysis: Analysis): Analysis[] {
  const isOurs = ({ origin, outer }: Analysis): boolean => !outer || (origin !== 'child-shell' && isOurs(outer))
  return withInnerCode(analysis).filter((part) => part === analysis || isOurs(part))
}

function builtinOf({ launchers, name }: SimpleCall): string {
  return (launchers.every((launcher) => isBuiltin(launcher.name)) && literalOf(name)) || ''
}

function setsNoExec(call: SimpleCall): boolean {
  if (builtinOf(call) !== 'set') return false
  const words = call.args.map(literalOf)
  return words
    .slice(0, words.includes('--') ? words.indexOf('--') : undefined)
    .some((word = '') => /^-[a-zA-Z]*n|^noexec$/.test(word))
}

function loopsLeftBy({ args }: SimpleCall): number {
  const count = args[0] ? Number(literalOf(args[0])) : 1
  // `break 0` is an error that leaves every loop.
  return count > 0 ? count : Infinity
}

function outlastsItsStatement(node: SyntaxNode): boolean {
  if (node.type === 'Statement') return node.background === true
  return node.type === 'Function' || node.type === 'Coproc' || node.type === 'ProcessSubstitution'
}

/** Whether an ERR trap may be set. A script shares it with the files that it sources. */
export function mayTrapErrors({ calls, origin }: Analysis): boolean {
  const sources = origin === 'script' && calls.some(({ name }) => /^(?:source|\.)$/.test(name.text))
  const traps = calls.some(({ program, args }) => program === 'trap' && args.some(({ text }) => text === 'ERR'))
  return traps || sources || origin === 'sourced'
}
