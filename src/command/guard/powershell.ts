// Judges a line for PowerShell by its literal text. Whatever is known only at run time passes.
import { pathKey, type Machine } from '../../base/machine.ts'
import { powerShellTokens } from '../pauses/powershell.ts'
import { programOf } from '../words.ts'
import type { Harm, Protection } from './protection.ts'

const DELETES = /^(?:remove-item|ri|rm|rmdir|rd|del|erase)$/
const STOPS = /^(?:stop-process|spps|kill)$/
const LISTS_PROCESSES = /^(?:get-process|gps|ps)$/
const LISTS_FILES = /^(?:get-childitem|gci|ls|dir)$/
const MOVES = /^(?:set-location|push-location|pop-location|sl|cd|chdir|pushd|popd)$/
const FILTERS = /^(?:where-object|where|\?)$/
const LOOPS = /^(?:foreach-object|foreach|%)$/
/** Parameters whose value is no target. */
const TAKES_VALUE = /^-(?:erroraction|ea|errorvariable|ev|warningaction|wa|exclude)$/
/** Past these the rest is not read, so that DSH never stalls. */
const MAX_TOKENS = 10_000
const MAX_NESTING = 32
const MAX_INTERPRETERS = 2

/** A word without its quotes, or what stands in a pair of brackets. */
type Word = string | Pipeline[]
type Pipeline = Word[][]

interface Context {
  protection: Protection
  machine: Machine
  /** Undefined once it is not known. */
  directory: string | undefined
  /** How many interpreters the text is inside. */
  depth: number
}

export function judgePowerShell(
  command: string,
  protection: Protection,
  machine: Machine,
  directory: string | undefined,
): Harm | undefined {
  return judgeAll(parse(command), { protection, machine, directory, depth: 0 })
}

/** A single-quoted `$` stays text, as `` `$ ``. */
function parse(command: string): Pipeline[] {
  const outer: Pipeline[][] = []
  let pipelines: Pipeline[] = [[[]]]
  let [end, count] = [-1, 0]
  for (const { 0: token, index } of powerShellTokens(command)) {
    if (++count > MAX_TOKENS || outer.length > MAX_NESTING) return (outer[0] ?? pipelines).slice(0, -1)
    const pipeline = pipelines.at(-1) ?? []
    const words = pipeline.at(-1) ?? []
    const isJoined = index === end
    end = -1
    if (/^(?:<?#|`\r?\n)/.test(token) || (token === '\n' && words.length === 0)) continue
    if (token === '(' || token === '{') {
      outer.push(pipelines)
      words.push((pipelines = [[[]]]))
    } else if (token === ')' || token === '}') pipelines = outer.pop() ?? pipelines
    else if (token === '|') pipeline.push([])
    else if (/^(?:&&|\|\||[;&\n])$/.test(token)) pipelines.push([[]])
    else if (/^[\d*]?>/.test(token)) pipeline.push(['>'])
    else {
      const text = token.startsWith("'") ? token.slice(1, -1).replaceAll('$', '`$') : token.replace(/^"|"$/g, '')
      words.push(isJoined ? `${String(words.pop())}${text}` : text)
      end = index + token.length
    }
  }
  return outer[0] ?? pipelines
}

function judgeAll(pipelines: Pipeline[], context: Context): Harm | undefined {
  return firstOf(pipelines, (pipeline) => judgePipeline(pipeline, context))
}

function judgePipeline(pipeline: Pipeline, context: Context): Harm | undefined {
  let [hasDsh, hasKeptFolder] = [false, false]
  return firstOf(pipeline, (words) => {
    const [name, args] = [nameOf(words), words.slice(1)]
    const texts = args.filter((word) => typeof word === 'string').map((word) => word.toLowerCase())
    if (texts.includes('-whatif')) return undefined
    const isNarrowed = texts.some((word) => /^-(?:filter|include)$/.test(word))
    const isRecursive = texts.some((word) => /^-r(?:e[a-z]*)?(?::\$true)?$|^(?:\/[a-z])*\/s(?:\/[a-z])*$/.test(word))
    const targets = targetsOf(args)

    if (STOPS.test(name) && (hasDsh || targets.some((word) => isDsh(word, context)))) return 'ends-dsh'
    if (LOOPS.test(name) && hasDsh && /^(?:stop-process|spps|kill|taskkill|\$_\.kill)\b/i.test(textOf(args)))
      return 'ends-dsh'
    if (words.some((word, at) => /^\.kill$/i.test(String(words[at + 1])) && listsDsh(word, context))) return 'ends-dsh'
    if (name === 'taskkill' && taskkillHits(texts, context.protection)) return 'ends-dsh'
    if (
      DELETES.test(name) &&
      isRecursive &&
      !isNarrowed &&
      (hasKeptFolder || targets.some((word) => isKept(word, context)))
    )
      return 'wipes-folder'

    if (/^(?:cmd|powershell|pwsh)$/.test(name) && context.depth < MAX_INTERPRETERS) {
      const start = args.findIndex((word) => /^(?:\/[ck]|-c|-command)$/i.test(String(word)))
      const rest = args.slice(start + 1)
      const inner = rest.length === 1 && typeof rest[0] === 'string' ? parse(rest[0].replaceAll('`$', '$')) : [[rest]]
      const harm = judgeAll(inner, { ...context, depth: context.depth + 1 })
      if (harm) return harm
    }
    if (MOVES.test(name)) context.directory = resolve(targets.at(-1), context)
    hasDsh = LISTS_PROCESSES.test(name)
      ? targets.length === 0 || targets.some((word) => isDsh(word, context))
      : hasDsh && FILTERS.test(name) && filterKeepsDsh(args, context.protection)
    hasKeptFolder =
      LISTS_FILES.test(name) &&
      !isNarrowed &&
      targets.length < 2 &&
      !texts.includes('-file') &&
      isKept(targets[0] ?? '.', context)
    return firstOf(words, (word) => (typeof word === 'string' ? undefined : judgeAll(word, context)))
  })
}

function textOf(words: Word[]): string {
  return words
    .map((word) => (typeof word === 'string' ? word : textOf(word.flat(2))))
    .join(' ')
    .trim()
}

function nameOf([first]: Word[]): string {
  return typeof first === 'string' ? programOf(first) : ''
}

/** The arguments that are not parameters or switches, with each item of a list by itself. */
function targetsOf(args: Word[]): Word[] {
  return args.flatMap((word, at): Word[] => {
    if (TAKES_VALUE.test(String(args[at - 1]).toLowerCase())) return []
    if (typeof word !== 'string') return args[at - 1] === '@' ? targetsOf(word.flat(2)) : [word]
    if (/^(?:\/[a-z])+$/i.test(word)) return []
    return word
      .replace(/^-\w+(?::(?!\$(?:true|false))|.*)/i, '')
      .split(',')
      .filter((item) => item !== '' && item !== '@')
  })
}

function isDsh(word: Word, context: Context): boolean {
  if (typeof word !== 'string') return listsDsh(word, context)
  return word === String(context.protection.pid) || matchesName(word, context.protection)
}

/** `(Get-Process node)`. */
function listsDsh(word: Word, context: Context): boolean {
  const [words = [], ...others] = typeof word === 'string' ? [] : (word[0] ?? [])
  const targets = targetsOf(words.slice(1)).filter((target) => typeof target === 'string')
  return others.length === 0 && LISTS_PROCESSES.test(nameOf(words)) && targets.some((name) => isDsh(name, context))
}

/** True only for one comparison of the process's name. */
function filterKeepsDsh(args: Word[], protection: Protection): boolean {
  const [, operator, name = ''] = /^(?:\$_\.)?(?:process)?name -(eq|like|match) (\S+)$/i.exec(textOf(args)) ?? []
  return matchesName(operator?.toLowerCase() === 'match' ? `*${name.replace(/[$^`]/g, '')}*` : name, protection)
}

function taskkillHits(words: string[], protection: Protection): boolean {
  const line = words.join(' ').replace(/(?<=^| )-/g, '/')
  if (
    new RegExp(
      `/fi (?:pid eq (?!${protection.pid}\\b)|pid ne ${protection.pid}\\b|windowtitle eq|status eq not)|/s `,
    ).test(line)
  )
    return false
  const names = Array.from(line.matchAll(/(?:\/im|imagename eq) (\S+)/g), ([, name = '']) => name)
  const pids = Array.from(line.matchAll(/(?:\/pid|pid eq) (\d+)/g), ([, pid]) => Number(pid))
  return (
    names.some((name) => matchesName(name, protection)) ||
    pids.includes(protection.pid) ||
    (pids.includes(protection.parentPid) && /\/t\b/.test(line))
  )
}

function matchesName(pattern: string, { names }: Protection): boolean {
  if (!/^[\w.*? -]{1,60}$/.test(pattern)) return false
  const source = pattern.replaceAll('.', '\\.').replaceAll('?', '.').replace(/\*+/g, '.*')
  return names.some((name) => new RegExp(`^${source}$`, 'i').test(name))
}

/** Whether it is such a folder, or everything in one. */
function isKept(word: Word, context: Context): boolean {
  const { machine, protection } = context
  const path = typeof word === 'string' ? resolve(word.replace(/(?<=^|[\\/])\*(?:\.\*)?$/, '.'), context) : undefined
  if (path === undefined) return false
  const key = pathKey(path, machine)
  return machine.path.dirname(path) === path || protection.folders.some((folder) => pathKey(folder, machine) === key)
}

function resolve(word: Word | undefined, { machine, directory, protection }: Context): string | undefined {
  if (typeof word !== 'string' || word.length > 300) return undefined
  const path = word
    .replace(/^(?:~|\$home)(?=$|[\\/])/i, () => machine.home)
    .replace(/^\$pwd(?:\.path)?(?=$|[\\/])/i, '.')
    .replace(/(?<!`)\$env:(\w+)|%(\w+)%/gi, (text, ...[a, b]: string[]) => machine.variable(a ?? b ?? '') ?? text)
    .replace(/^[a-z]:$/i, '$&\\')
  if (/[$%]/.test(path)) return undefined
  if (directory === undefined && !machine.path.isAbsolute(path)) return undefined
  return machine.path.resolve(directory ?? `${protection.drive}/`, path)
}

function firstOf<Item>(items: Item[], judge: (item: Item) => Harm | undefined): Harm | undefined {
  for (const item of items) {
    const harm = judge(item)
    if (harm) return harm
  }
  return undefined
}
