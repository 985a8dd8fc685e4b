// Runs the passes over a command and the code inside it, and makes their edits once.
import { ancestorsOf } from './analysis.ts'
import channelFile from './channel.sh'
import childBashFile from './child-bash.sh'
import { renderer, replace, surround } from './edits.ts'
import type { Analysis, Edit, Findings, InnerCode, Pass, Range, Target, Wrapper } from './pass.ts'
import { PASSES } from './passes.ts'
import { library, quoteForLauncher, singleQuote } from './script.ts'
import { exitTrapIn, mayExit, mayUpsetLoops, readPlainCommand, type PlainCommand } from './shell-effects.ts'
import { notesOnSourced } from './switches/pass.ts'
import { scriptNameEdits } from './switches/script-name.ts'
import { isBuiltin, literalOf } from './words.ts'
import { applyWrappers } from './wrappers.ts'

export const CHANNEL_LIBRARY = library(channelFile)
/** Bash closes its copy of the channel for every program. One that has been through a standard descriptor stays open. */
const PASS_DESCRIPTOR = '38>&2 2>&39 39>&2 2>&38 38>&- '
/** zsh and ash close theirs for none, and a server that held it would seem to hold the shell's stderr. */
const CLOSE_DESCRIPTOR: Partial<Record<Target['language'], string>> = {
  zsh: ' {__dsh_descriptor}>&-',
  busybox: ' 97>&-',
}
const RUNS_AS_IT_IS =
  'the script reads its call stack, so it ran unchanged: in it, MSYS2 turns arguments such as `/x` into Windows paths'
const MAX_REFUSALS_SHOWN = 5
const MAX_QUOTED_LENGTH = 200
const DESCRIPTOR_NAMES = { 1: /\/dev\/stdout|\/fd\/1\b/, 2: /\/dev\/stderr|\/fd\/2\b/ }

/** What a shell is sent. */
export interface ShellCode {
  text: string
  /** Shell code of our own to run first. */
  prelude: string
  /** Whether our code may speak to the plugin while the command runs. */
  needsChannel?: boolean
  runTime?: RunTimeFitter
  /** Output descriptors that the command opens by name, which neither Linux nor Cygwin can do with Node's pipes. */
  relayed?: (1 | 2)[]
  plain?: PlainCommand
  /** A persistent shell then runs it outside its own loops. */
  mayUpsetLoops?: boolean
  /** As it leaves, bash cannot tell an `exit` from an error, which must not cost a persistent shell. */
  mayExit?: boolean
  exitTrap?: 'named' | 'possible'
}

/** Answers `__dsh_fitted`. */
export interface RunTimeFitter {
  /** Where the answers go. Every sandbox mode can read it. */
  folder: string
  /** Throws a refusal for the model. */
  fit(origin: string, text: string): Promise<{ code: string; notes: string[] }>
}

export interface FittedCommand extends ShellCode {
  /** For the model, with the result. */
  notes: string[]
  /** Of the model's own text. */
  analysis: Analysis
}

/** This shell cannot give the command bash's meaning. Another may. */
export class UnfitCommandError extends Error {}

interface Fitted extends Required<Pick<Findings, 'notes' | 'refusals' | 'needsChannel'>> {
  text: string
  preludes: string[]
  /** Where a place in the original has come to be, unless an edit covers it. */
  placeOf(pos: number): number | undefined
}

/** Throws a refusal for the model. */
export function fitCommand(analysis: Analysis, target: Target, passes = PASSES): FittedCommand {
  const { text, preludes, notes, refusals, needsChannel, placeOf } = fit(analysis, target, passes)
  if (refusals.length > 0) throw new UnfitCommandError(refusalOf(refusals, 'nothing was run'))
  const plain = target.isFresh ? readPlainCommand(analysis, target.inheritsFunction) : undefined
  const last = plain?.lastProgram
  const pos = last && placeOf(last.pos)
  return {
    text,
    prelude: joined(preludes),
    needsChannel,
    relayed: ([1, 2] as const).filter(
      (descriptor) => target.windows !== 'native' && DESCRIPTOR_NAMES[descriptor].test(analysis.text),
    ),
    plain: plain && { ...plain, lastProgram: last && pos !== undefined ? { ...last, pos } : undefined },
    mayUpsetLoops: !target.isFresh && mayUpsetLoops(analysis),
    mayExit: !target.isFresh && mayExit(analysis),
    exitTrap: target.isFresh ? undefined : exitTrapIn(analysis),
    notes: [...new Set(notes)],
    analysis,
  }
}

/** For code that a running command has come upon. Throws a refusal for the model. */
export function fitAtRunTime(analysis: Analysis, target: Target, passes = PASSES): { code: string; notes: string[] } {
  if (analysis.origin === 'sourced' && target.windows === 'msys') return { code: '', notes: notesOnSourced(analysis) }
  const isOwnShell = analysis.origin === 'script' || analysis.origin === 'child-shell'
  const isFile = analysis.origin === 'script' && target.language === 'bash'
  const naming = isFile ? scriptNameEdits(analysis) : []
  const named: Pass = (part) => (part === analysis ? { edits: naming } : undefined)
  const { text, preludes, notes, refusals } = fit(analysis, { ...target, isFresh: isOwnShell }, [...passes, named])
  if (
    isFile &&
    (!naming || preludes.length + refusals.length === 0) &&
    text === (naming ? renderer(analysis.text, naming)(whole(analysis)) : analysis.text)
  )
    return { code: analysis.text, notes }
  if (!naming) return { code: analysis.text, notes: [RUNS_AS_IT_IS] }
  const what = { script: 'a script', sourced: 'a sourced file' }[analysis.origin as string] ?? 'a part of the command'
  if (refusals.length > 0) throw new UnfitCommandError(refusalOf(refusals, `${what} was not run`))
  // The shell that asks has the channel's functions, and is inside one.
  return { code: onFirstLine(preludes.filter((piece) => isOwnShell || piece !== CHANNEL_LIBRARY)) + text, notes }
}

function fit(analysis: Analysis, target: Target, passes: readonly Pass[]): Fitted {
  const findings = [
    ...passes.flatMap((pass) => pass(analysis, target) ?? []),
    ...analysis.inner.map((code) => fitInnerCode(code, target, passes)),
  ]
  const needsChannel = findings.some((found) => found.needsChannel)
  const wrappers = findings.flatMap((found) => found.wrappers ?? [])
  const edits = findings.flatMap((found) => found.edits ?? [])
  if (needsChannel) edits.push(...withoutChannel(analysis, target, wrappers))
  const wrapped = applyWrappers(analysis, target, wrappers, renderer(analysis.text, edits))
  // A command of one word has that word's range. What goes around it is for the command, and the rest for the word.
  const all = [...edits.filter(keepsItsText), ...wrapped.edits, ...edits.filter((edit) => !keepsItsText(edit))]
  const render = renderer(analysis.text, all)
  const isNewBash = target.language === 'bash' && (analysis.origin === 'script' || analysis.origin === 'child-shell')
  const channel = needsChannel ? [CHANNEL_LIBRARY, ...(isNewBash ? [library(childBashFile)] : [])] : []
  return {
    text: render(whole(analysis)),
    preludes: [...channel, ...findings.flatMap((found) => found.prelude || []), ...wrapped.preludes],
    notes: findings.flatMap((found) => found.notes ?? []),
    refusals: findings.flatMap((found) => found.refusals ?? []),
    needsChannel,
    placeOf: (pos) =>
      all.some((edit) => edit.pos <= pos && pos <= edit.end) ? undefined : render({ pos: 0, end: pos }).length,
  }
}

/** Closes the channel for the programs that go to the background. On Windows, BusyBox's wrappers do that. */
function withoutChannel(analysis: Analysis, { language, windows, isFresh }: Target, wrappers: Wrapper[]): Edit[] {
  const closing = CLOSE_DESCRIPTOR[language]
  if (!closing || windows || !isFresh || analysis.origin !== 'command') return []
  const speaking = new Set([...wrappers, ...analysis.inner].map(({ call }) => call))
  return analysis.calls.flatMap((call) => {
    const parent = analysis.parentOf(call.node)
    const isProgram = call.program && !isBuiltin(call.program) && !analysis.functions.has(call.name.text)
    const isServer = parent?.type === 'Statement' && parent.background && isProgram && !speaking.has(call)
    return isServer ? surround(call.node, '', closing) : []
  })
}

function whole({ text }: Analysis): Range {
  return { pos: 0, end: text.length }
}

function keepsItsText({ pos, end, pieces }: Edit): boolean {
  return pieces.some((piece) => typeof piece !== 'string' && piece.pos === pos && piece.end === end)
}

function fitInnerCode(code: InnerCode, outer: Target, passes: readonly Pass[]): Findings {
  const { analysis, places, spelling } = code
  const isChild = analysis.origin === 'child-shell'
  const target = isChild ? childTarget(code, outer) : { ...outer, isFresh: false }
  if (!target) return {}
  const { preludes, text: fitted, notes, refusals, needsChannel } = fit(analysis, target, passes)
  const text = (isChild ? onFirstLine(preludes) : '') + fitted
  const spelt = { words: singleQuote(text), heredoc: text, backticks: `\`${text.replace(/[\\`]/g, '\\$&')}\`` }[
    spelling
  ]
  const edits = places.map((place: Range, index) => replace(place, index === 0 ? spelt : ''))
  if (isChild && needsChannel) edits.push(...passChannel(code, outer))
  return { edits: text === analysis.text ? [] : edits, prelude: isChild ? [] : preludes, notes, refusals, needsChannel }
}

/** A function may be copied to a shell that has no channel. */
function passChannel({ call, analysis: { outer } }: InnerCode, { language }: Target): Edit[] {
  if (!call || !outer || language === 'busybox') return []
  if (ancestorsOf(outer, call.node).some(({ type }) => type === 'Function')) return []
  return [
    surround(
      call.node,
      `__dsh_channel=\${__dsh_channel-} ${language === 'bash' && !outer.outer ? PASS_DESCRIPTOR : ''}`,
    ),
  ]
}

/** Undefined for a shell that may not know our code, as `sh` on Linux, and where xargs would write into that code. */
function childTarget({ call, spelling, analysis }: InnerCode, outer: Target): Target | undefined {
  const options = call?.launchers.flatMap(({ name, args }) => (name === 'xargs' ? args.map(literalOf) : [])).join(' ')
  if (/(?:^| )(?:-\w*I ?|-i|--replace=)(?!(?:\{\}|%|@)(?: |$))\S/.test(options ?? '')) return undefined
  // Our code has characters that such a heredoc would expand.
  const input = spelling === 'heredoc' && call?.node.redirects.findLast((redirect) => redirect.type === 'HereDoc')
  if (input && !input.delimiter?.quoted && analysis.text) return undefined
  const name = call?.program
  const isAsh = outer.language === 'busybox' && (name !== 'bash' || outer.windows)
  const language =
    name === 'zsh' ? name : isAsh ? 'busybox' : name === 'bash' || outer.windows === 'msys' ? 'bash' : undefined
  return language && { ...outer, language, isFresh: true }
}

function joined(preludes: string[]): string {
  return [...new Set(preludes)].join('\n')
}

/** So that the other lines keep their numbers. */
function onFirstLine(preludes: string[]): string {
  return preludes.length === 0 ? '' : `eval ${quoteForLauncher(joined(preludes))}; `
}

function refusalOf(refusals: Fitted['refusals'], result: string): string {
  const first = [...Map.groupBy(refusals, ({ advice }) => advice).values()].flatMap((group) => group[0] ?? [])
  const message = first.find(({ text }) => !text)
  if (message) return message.advice
  const lines = first.slice(0, MAX_REFUSALS_SHOWN).map(({ text, advice }) => `- \`${shortened(text)}\`: ${advice}`)
  return [`this shell would not do what the code means, so ${result}.`, ...lines].join('\n')
}

export function shortened(text: string): string {
  const [line = ''] = text.trim().split('\n', 1)
  return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH).toWellFormed()}…` : line
}
