// Makes a call of one of BusyBox's tools give GNU's result, or refuses it. Under Git Bash it sees only to line ends.
import type { Command, CommandArgument, SyntaxNode } from 'unbash'
import { replace } from '../edits.ts'
import { forwardingCallsIn, functionAround } from '../functions.ts'
import { launchedAt } from '../launchers.ts'
import type { Analysis, Edit, Findings, Pass, SimpleCall, Target } from '../pass.ts'
import { quote } from '../script.ts'
import { settingsFor } from '../settings.ts'
import { mayTrapErrors } from '../shell-effects.ts'
import { lastInTheirProcess } from '../switches/pass.ts'
import { isBuiltin, literalOf, programIn, wordsOf } from '../words.ts'
import {
  afterScript,
  given,
  has,
  isOneWord,
  isPipe,
  lateFunction,
  mayBeOption,
  NotYetKnown,
  readCall,
  Refusal,
  shellWord,
  textOf,
  valueOf,
  type Circumstances,
  type Fit,
  type Option,
  type ToolCall,
  type Value,
} from './call.ts'
import { RAW_BYTE } from './characters.ts'
import { isKept, isPiped, outputOf, sharesInput, spellFile } from './destination.ts'
import { find, readFind } from './find.ts'
import { FITTERS } from './fitters.ts'
import { definitionsFor, isInSetUp } from './library.ts'
import { isPipeForProgram, mapPaths, pathWord, programFiles, testedFiles, type Site } from './paths.ts'
import { gnuSedInPlace } from './sed.ts'
import { isFileOption, optionsOf, OTHER_FILE_TOOLS, OTHER_TEXT_TOOLS, OWN_ON_LINUX, TOOLS } from './table.ts'
import { keepLineEnds, MAY_DROP_CR, noteCapturedLines } from './text-mode.ts'

/** Windows has nothing for them to do, and BusyBox lacks them. */
const IDLE_LAUNCHERS = /^(?:nice|nohup|setsid|stdbuf)$/
const SHARES_FUNCTIONS = /\b(?:export|declare|typeset) +-[a-z]*f/
const USES_ZONE: Record<string, RegExp | undefined> = {
  awk: /strftime|mktime/,
  find: /%T[^@]/,
  stat: /%[xyz]/,
  touch: /^-t/,
}
/** What __dsh_late puts before a call. */
const OUR_SETTINGS = /__dsh_(?:waiting|kept|saved)=1 /g
const SHELL_OR_SCRIPT = /(?:^|[./])(?:b?a)?sh["']?$|^\.\.?\/[^.]*$/
const LOCALE_NAMES = /^(?:LC_ALL|LC_CTYPE|LANG)$/

export const applets: Pass = (analysis, target) => {
  const isBusybox = target.language === 'busybox'
  if (!isBusybox && !(target.windows === 'msys' && target.language === 'bash' && MAY_DROP_CR.test(analysis.text)))
    return undefined
  // On Linux only the plugin's own shell has the aliases that give it BusyBox's tools.
  if (!target.windows && isInNewShell(analysis)) return undefined
  const found: Required<Pick<Findings, 'edits' | 'wrappers' | 'refusals'>> = { edits: [], wrappers: [], refusals: [] }
  const sites: Site[] = []
  const last = lastInTheirProcess(analysis, false)
  // An ERR trap would not see a function from another file fail inside ours.
  const trapsErrors = mayTrapErrors(analysis)
  const runnerFor = ({ name }: SimpleCall): string =>
    trapsErrors && /^\w+$/.test(name.text) ? `\${__dsh_function_${name.text}-"__dsh_run"}` : '__dsh_run'
  for (const call of analysis.calls) {
    const fitting = new CallFitting(call, analysis, target)
    sites.push(...fitting.sites)
    const output = fitting.needsOutput ? outputOf(analysis, call.node) : undefined
    if (output) found.wrappers.push({ call, name: `__dsh_telling __dsh_output ${spellFile(output, target)}` })
    if (target.windows === 'native' && runsScript(analysis, call) && isKept(analysis, call.node))
      found.wrappers.push({ call, name: '__dsh_telling __dsh_to_file 1' })
    if (fitting.refusal)
      found.refusals.push({
        text: analysis.text.slice(call.node.pos, call.node.end).replace(OUR_SETTINGS, ''),
        advice: fitting.refusal,
      })
    else if (fitting.lateWrapper) found.wrappers.push({ call, name: fitting.lateWrapper })
    else found.edits.push(...fitting.edits)
    if (target.windows === 'native' && call.program === undefined && !fitting.lateWrapper)
      found.wrappers.push({ call, name: isKept(analysis, call.node) ? '__dsh_named_kept' : '__dsh_named' })
    const readsPipe = fitting.savesPipes || fitting.sites.some(isPipeForProgram)
    if (readsPipe) found.wrappers.push({ call, name: '__dsh_with_files' })
    // Any name may turn out to be a batch file.
    if (fitting.startsProgram)
      found.wrappers.push({ call, name: last.has(call.node) && !readsPipe ? '__dsh_exec' : runnerFor(call) })
  }
  const paths = target.windows === 'native' ? mapPaths(analysis, sites) : {}
  const notes = target.windows && !sharesFunctions(analysis, target) ? noteCapturedLines(analysis) : []
  const edits = [...notes, ...found.edits, ...(paths.edits ?? [])]
  const code = [
    ...edits.flatMap(({ pieces }) => pieces.filter((piece) => typeof piece === 'string')),
    ...found.wrappers.map(({ name }) => name),
  ].join(' ')
  const { own, channel } = definitionsFor(code, isBusybox)
  return {
    edits,
    wrappers: found.wrappers,
    refusals: [...found.refusals, ...(paths.refusals ?? [])],
    prelude: target.windows === 'native' && isInOwnShell(analysis) ? own.filter((each) => !isInSetUp(each)) : own,
    needsChannel: channel.length > 0,
  }
}

/** Goes through the launchers of one simple command, its program, and what that runs in turn. */
class CallFitting {
  readonly sites: Site[] = []
  readonly edits: Edit[] = []
  refusal?: string
  /** Set if the call has to be fitted once the shell has expanded its words. */
  lateWrapper?: string
  /** Whether the shell itself starts a program that is not BusyBox's. */
  startsProgram = false
  savesPipes = false
  /** Whether our code must be told which file the call writes to. */
  needsOutput = false
  /** What xargs or find will replace in the words after it. */
  private readonly placeholders: string[] = []
  /** Stands for the names that one of them will put after the last word. */
  private appended?: Value

  constructor(
    private readonly call: SimpleCall,
    private readonly analysis: Analysis,
    private readonly target: Target,
    /** The call's words, with the arguments of a function in the place of its `"$@"`. */
    forwarded?: readonly CommandArgument[],
  ) {
    const { node } = call
    if (!node.name) return
    if (analysis.functions.has(node.name.value) && !forwarded) {
      if (target.windows === 'native') this.addForwardedSites(node)
      return
    }
    const mayTravel = sharesFunctions(analysis, target) && functionAround(analysis, node) !== undefined
    this.command(forwarded ?? wordsOf(node), mayTravel)
    if (mayTravel) this.lateWrapper = undefined
    if (this.lateWrapper)
      this.needsOutput = target.language === 'busybox' && /^(?:cat|[ef]?grep)$/.test(call.program ?? '')
  }

  /** A function's arguments name files where they would in the commands that get them as `"$@"`. */
  private addForwardedSites({ name, args }: Command): void {
    for (const inner of forwardingCallsIn(this.analysis, name?.value ?? '')) {
      const words = wordsOf(inner.node).flatMap((word) => (word.text === '"$@"' ? args : [word]))
      const { sites } = new CallFitting(inner, this.analysis, this.target, words)
      this.sites.push(...sites.filter(({ word }) => args.includes(word)))
    }
  }

  /** `isLaunched`: another program starts it, so it cannot be a function, and its words must be valid text. */
  private command(words: readonly CommandArgument[], isLaunched: boolean): void {
    const [name] = words
    if (!name) return
    const spelt = literalOf(name)?.replace(/^(?:\/usr)?\/bin\//, '') ?? ''
    const next = launchedAt(spelt, words, 0)
    const args = words.slice(1, next)
    const isIdle = next !== undefined && this.target.windows === 'native' && IDLE_LAUNCHERS.test(spelt)
    if (isIdle) this.edits.push(...[name, ...args].map((word) => respell(word, '')))
    else this.attempt(() => this.program(name, spelt, args, isLaunched, next !== undefined))
    // On Linux a launcher finds GNU's tools.
    if (next !== undefined && this.target.windows) this.command(words.slice(next), isLaunched || !isIdle)
  }

  private attempt(work: () => void): void {
    try {
      work()
    } catch (error) {
      if (error instanceof Refusal) this.refusal ??= error.message
      else if (!(error instanceof NotYetKnown)) throw error
      else this.lateWrapper = this.shortcut(error.value) ?? lateFunction(isKept(this.analysis, this.call.node))
    }
  }

  /** Where a plain pattern would leave the call as it is, the shell asks the plugin only about another. */
  private shortcut(unknown: Value): string | undefined {
    const { name, args, launchers } = this.call
    const index = args.findIndex((word) => word === unknown.word)
    const isPlaced = index >= 0 && !unknown.offset && args.slice(0, index + 1).every((word) => isOneWord({ word }))
    if (this.target.windows !== 'native' || launchers.length > 0 || !isPlaced || !/^(?:[ef]?grep|sed)$/.test(name.text))
      return undefined
    try {
      const call = readCall(name.text, args)
      const operands = call.operands.map((value) => (value.word === unknown.word ? { text: 'p' } : value))
      const changes =
        call.isRespelt || call.strange || FITTERS[name.text]?.({ ...call, operands }, this.circumstances())
      return changes ? undefined : `__dsh_late_unless_plain ${index + 2}`
    } catch {
      return undefined
    }
  }

  private program(
    name: CommandArgument,
    tool: string,
    args: readonly CommandArgument[],
    isLaunched: boolean,
    launches: boolean,
  ): void {
    const { windows } = this.target
    const apply = (call: ToolCall, fit: Fit | undefined): void =>
      void (fit && this.rewrite(name, args, call, fit, isLaunched))
    if (tool === 'find' && (windows || OWN_ON_LINUX.includes(tool))) {
      const operands = args.map(valueOf)
      const expression = readFind(operands)
      const files = [
        ...expression.roots,
        ...expression.steps.flatMap(([{ text }, file]) => (/^-(?:newer|samefile)$/.test(text ?? '') && file) || []),
      ]
      this.addSites(files)
      if (windows === 'native') this.checkZone(tool, args)
      if (windows !== 'msys')
        this.attempt(() =>
          apply(
            { tool, options: [], operands, written: [], isRespelt: false },
            find(expression, windows !== undefined),
          ),
        )
      this.placeholders.push('{}')
      for (const [{ text }, ...rest] of windows ? expression.steps : []) {
        if (!/^-(?:exec|ok)$/.test(text ?? '')) continue
        this.appended = rest.at(-1)?.text === '+' ? { text: '{}', isMany: true } : undefined
        const words = rest.slice(0, this.appended ? -2 : -1).flatMap(({ word }) => word ?? [])
        this.command(words, true)
      }
    } else if (windows === 'msys') {
      if (tool === 'xargs') this.notePlaceholder(readLeniently(tool, args))
      const call = /^(?:sed|awk)$/.test(tool) ? readLeniently(tool, args) : undefined
      if (call && tool === 'sed' && has(call, 'i')) return apply(call, call.strange ? undefined : gnuSedInPlace(call))
      this.edits.push(...keepLineEnds(tool, { name, args, call, isKept: this.circumstances().isKept, isLaunched }))
    } else if (TOOLS[tool] && (windows || OWN_ON_LINUX.includes(tool))) {
      const appended = launches ? undefined : this.appended
      const call = readCall(tool, args, appended)
      this.addSites(filesOf(call))
      call.operands.filter(({ word }) => word && listsOptions(this.analysis, word)).forEach(textOf)
      if (tool === 'xargs') this.notePlaceholder(call)
      if (isLaunched && !launches && FITTERS[tool] && this.hasPlaceholderInText(call)) return this.fitLate(name, tool)
      if (call.strange) return void (TOOLS[tool].texts === 'script' && textOf(call.strange))
      if (tool === 'timeout' && !launches) return
      this.checkZone(tool, args)
      const fit = FITTERS[tool]?.(call, this.circumstances()) ?? (call.isRespelt ? {} : undefined)
      if (fit && appended && !(fit.operands ?? call.operands).includes(appended)) this.fitLate(name, tool)
      else apply(call, fit)
    } else if (windows) this.other(name, tool, args, isLaunched, launches)
  }

  private other(
    name: CommandArgument,
    tool: string,
    args: readonly CommandArgument[],
    isLaunched: boolean,
    launches: boolean,
  ): void {
    const lookedUp = /^(?:command|type|which)$/.test(tool) && !launches ? args : []
    const mayBePython = lookedUp.length > 0 && this.analysis.text.includes('python')
    for (const word of [...(isLaunched ? [name] : []), ...lookedUp])
      if (/^python3?$/.test(word.text) || (mayBePython && /^"?\$(?:\w+|\{\w+\})"?$/.test(word.text)))
        this.edits.push(respell(word, `"$(__dsh_python ${word.text})"`))
    if (tool === 'unzip' && !isLaunched && args.some(({ text }) => /^-\w*[lvZ]/.test(text)))
      this.edits.push(respell(name, '__dsh_list_zip'))
    else if (tool === 'unzip' && !isLaunched && args.some(({ text }) => /^-q*t/.test(text)))
      this.edits.push(respell(name, '__dsh_test_zip'))
    if (/^(?:test|\[)$/.test(tool)) this.sites.push(...testedFiles(args))
    else if (/^(?:cd|pushd|source|\.)$/.test(tool) || OTHER_FILE_TOOLS.has(tool))
      this.sites.push(...args.map((word) => ({ word })))
    else if (tool === 'kill' && !isLaunched) this.edits.push(respell(name, '__dsh_tree kill'))
    else if (!isBuiltin(tool) && !OTHER_TEXT_TOOLS.has(tool)) {
      this.sites.push({ word: name, program: '' }, ...programFiles(programIn(name) ?? '', args))
      if (tool === 'zip' && !isLaunched) this.edits.push(respell(name, '__dsh_zip'))
      else this.startsProgram ||= !isLaunched && !launches
    }
  }

  /** Only date and `touch -d` are told what a zone's name means. */
  private checkZone(tool: string, args: readonly CommandArgument[]): void {
    const usesZone = args.some(({ text }) => USES_ZONE[tool]?.test(text))
    if (usesZone && this.target.windows && this.circumstances().zone?.text?.includes('/'))
      this.refusal ??= `here ${tool} knows a zone only by its offset. Write TZ=CST-8 for Asia/Shanghai`
  }

  private addSites(values: Value[]): void {
    this.sites.push(...values.flatMap(({ word, offset }) => (word ? { word, offset } : [])))
  }

  private notePlaceholder(xargs: ToolCall | undefined): void {
    for (const { name, value } of xargs?.options ?? [])
      if (/^[iI]$/.test(name)) this.placeholders.push(value?.text ?? '{}')
    if (xargs && !has(xargs, 'i I'))
      this.appended = { text: '{}', isMany: given(xargs, 'n').at(-1)?.value?.text !== '1' }
  }

  private circumstances(): Circumstances {
    const { analysis, call } = this
    const settings = settingsFor(analysis, call)
    const isSet = (variable: string): boolean => settings.some(({ name }) => name === variable)
    return {
      isOnWindows: this.target.windows !== undefined,
      isKept: isSet('__dsh_kept') || isKept(analysis, call.node),
      // Few tools ask for these three.
      get sharesInput() {
        return sharesInput(analysis, call.node)
      },
      get isPiped() {
        return isPiped(analysis, call.node)
      },
      get output() {
        return isSet('__dsh_saved') ? {} : outputOf(analysis, call.node)
      },
      isLate: isSet('__dsh_waiting'),
      isBytewise: /^(?:C|POSIX)$/.test(settings.findLast(({ name }) => LOCALE_NAMES.test(name))?.text ?? ''),
      zone: settings.findLast(({ name }) => name === 'TZ'),
    }
  }

  /** The program's word becomes the tool with all its options, whose own words go. */
  private rewrite(
    name: CommandArgument,
    args: readonly CommandArgument[],
    call: ToolCall,
    fit: Fit,
    isLaunched: boolean,
  ): void {
    const { tool = call.tool, options = call.options, operands = call.operands, around, wrapper } = fit
    const isFile = (each: Option): boolean => this.target.windows === 'native' && isFileOption(call.tool, each.name)
    const head = [wrapper ?? [], tool, options.map((each) => spellOption(call.tool, each, isFile(each)))]
      .flat()
      .join(' ')
    const end = args.some(({ text }) => text === '--') && call.tool !== 'find' ? ' --' : ''
    const stays = new Set(operands.map(({ word }) => word))
    const leaving = args.filter((word) => !stays.has(word))
    const mayHideOption = !isLaunched && !end && operands.some(mayBeOption)
    const again = [
      lateFunction(isKept(this.analysis, this.call.node)),
      call.tool,
      ...leaving.map((word) => shellWord(literalOf(word) ?? '')),
    ]
    const check =
      mayHideOption && this.target.windows === 'native' && call.tool !== 'find'
        ? `if __dsh_has_option "$@"; then ${again.join(' ')} "$@"; return; fi; `
        : ''
    const code = around && check + around(head)
    const needsShell =
      code !== undefined || head.startsWith('__dsh_') || options.some(({ value }) => RAW_BYTE.test(value?.text ?? ''))
    const script = isLaunched && needsShell ? (code ?? `${head}${end} "$@"`) : undefined
    if (script && this.hasPlaceholder(script)) return this.fitLate(name, call.tool)
    const front = script ? this.inNewShell(script, call.tool) : code ? `__dsh_with ${shellWord(code)}` : head + end
    const pipes = fit.needsFiles && this.target.windows === 'native' ? operands.filter(isPipe) : []
    this.savesPipes ||= pipes.length > 0
    this.needsOutput ||= fit.needsOutput ?? false
    this.edits.push(
      respell(name, front),
      ...pipes.flatMap(({ word }) => (word?.text === '-' ? respell(word, '/dev/stdin') : [])),
      ...leaving.map((word) => respell(word, '')),
      ...[...(fit.respelt ?? [])].flatMap(([{ word }, text]) => (word ? respell(word, text) : [])),
    )
  }

  private hasPlaceholder(text = ''): boolean {
    return this.placeholders.some((placeholder) => text.includes(placeholder))
  }

  /** In a pattern, a script or an option, and not in a file's name. */
  private hasPlaceholderInText(call: ToolCall): boolean {
    const files = filesOf(call)
    const values = [...call.options.flatMap(({ value }) => value ?? []), ...call.operands]
    return values.some((value) => value.word && !files.includes(value) && this.hasPlaceholder(value.text))
  }

  /** Each call that xargs or find makes is fitted by itself, once its words are filled in. */
  private fitLate(name: CommandArgument, tool: string): void {
    if (this.target.language !== 'busybox')
      throw new Refusal(
        `here xargs and find cannot put a name into the script of ${tool}. Loop with \`while read -r name\``,
      )
    const code = `${lateFunction(this.circumstances().isKept)} ${tool} "$@"`
    this.edits.push(respell(name, this.inNewShell(code, tool)))
  }

  private inNewShell(code: string, tool: string): string {
    const { own, channel } = definitionsFor(code, this.target.language === 'busybox')
    const definitions = [...own, ...channel].join('')
    // In escapes, so that xargs and find see nothing in them to replace.
    const escaped = quote(definitions)
      .slice(2, -1)
      .replace(/\\x..|([^])/g, (all, mark?: string) =>
        mark && this.placeholders.some((each) => each.startsWith(mark)) ? `\\x${mark.charCodeAt(0).toString(16)}` : all,
      )
    const script = `${definitions && `eval $'${escaped}'; `}set -o pipefail; ${code}`
    return `${this.target.windows === 'msys' ? 'bash' : 'ash'} -c ${shellWord(script)} ${tool}`
  }
}

/** A function that is copied to another shell has none of ours there, and no channel. */
function sharesFunctions({ text }: Analysis, { language }: Target): boolean {
  return language === 'bash' && SHARES_FUNCTIONS.test(text)
}

function runsScript({ inner }: Analysis, call: SimpleCall): boolean {
  return SHELL_OR_SCRIPT.test(call.name.text) && !inner.some((code) => code.call === call)
}

/** On Windows that shell has the everyday functions from its set-up. Code that is fitted at run time may come from another. */
function isInOwnShell({ origin, outer }: Analysis): boolean {
  return outer ? origin !== 'child-shell' && isInOwnShell(outer) : origin === 'command'
}

function isInNewShell({ origin, outer }: Analysis): boolean {
  return origin === 'child-shell' || origin === 'script' || (outer !== undefined && isInNewShell(outer))
}

/** Whether the word is an array that the text fills with options, as in `grep "${options[@]}"`. */
function listsOptions({ nodes }: Analysis, { text }: CommandArgument): boolean {
  const array = /^"?\$\{(\w+)\[@\]/.exec(text)?.[1]
  const hasOptions = (node: SyntaxNode): boolean =>
    node.type === 'Assignment' && node.name === array && /[\s(]["']?-/.test(node.value.type === 'Word' ? '' : node.text)
  return array !== undefined && nodes.some(hasOptions)
}

/** Keeps the word's line breaks, so that later lines keep their numbers. */
function respell(word: CommandArgument, code: string): Edit {
  return replace(word, code + ' \\\n'.repeat(word.text.split('\n').length - 1))
}

/** GNU's own tool has options that the table lacks. A call with one stays as it is. */
function readLeniently(tool: string, args: readonly CommandArgument[]): ToolCall | undefined {
  try {
    return readCall(tool, args)
  } catch {
    return undefined
  }
}

function spellOption(tool: string, { name, value }: Option, isFile: boolean): string {
  const text = value?.code ?? (isFile ? pathWord : shellWord)(textOf(value))
  if (!name) return text
  if (name.length > 1) return value ? `--${name}=${text}` : `--${name}`
  return value ? `-${name}${optionsOf(tool).get(`-${name}`)?.value === 'optional' ? '' : ' '}${text}` : `-${name}`
}

function filesOf(call: ToolCall): Value[] {
  const { tool, options, operands } = call
  const { texts } = TOOLS[tool] ?? {}
  const values = options.flatMap((each) => (isFileOption(tool, each.name) && each.value) || [])
  return [...values, ...(texts === 'all' ? [] : texts === 'script' ? afterScript(call) : operands)]
}
