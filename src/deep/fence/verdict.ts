import { createHash } from 'node:crypto'
import type { JsonSchema, ToolResult } from '../../host/types.ts'
import type { Cause } from '../../shared/deep.ts'
import { fitsParameters } from './arguments.ts'
import * as words from './wording.ts'

export interface Failure {
  cause: Cause
  /** A digest of the error's words, where the failure counts only if they stay the same. */
  complaint?: string
  /** A digest of the arguments, where it counts only if they change. */
  input?: string
  /** The plugin that the error shows to be broken. */
  plugin?: string
}

/** What an error is weighed against. */
export interface Evidence {
  args: unknown
  parameters: JsonSchema
  workspace: string | undefined
  /** The package names and file URLs of the plugins that DSH has loaded. */
  plugins: string[]
  isService(name: string): boolean
}

/** Of a longer error, the two ends are read: a traceback has its cause last. */
const JUDGED_END_LENGTH = 1000
const MAX_JUDGED_INPUTS = 200
const MIN_ECHO_LENGTH = 2

const CAUSE_OF_CODE = new Map<string, Cause>([
  ['TOOL_TIMEOUT', 'timeout'],
  ['INVALID_TOOL_OUTPUT', 'result'],
])
const ANSWER_CODES = /ABORT|CANCEL|DENIED|REJECTED|APPROVAL|SANDBOX|^FS_|^INVALID_ARG|^UNKNOWN_TOOL$/
/** A tool that is given a script may be passing on that script's error. */
const USERS_CODE = /\.[cm]?[jt]sx?\b|\bctx\./
const ADDRESS = /(?:\b\d{1,3}(?:\.\d{1,3}){3}|\blocalhost):\d+|(?<=:\/\/|ENOTFOUND )[\w.:-]+/
/** Request ids, ports and times, which differ from one call to the next. */
const SERIAL = /(?<![\w.:-])(?=[\w.:-]*\d)[\w.:-]{4,}/g

/**
 * What an error shows against its tool, or nothing if it is an answer to the input. DSH keeps only the message of a
 * plugin's error, and no stack.
 */
export function failureIn(result: ToolResult, evidence: Evidence): Failure | undefined {
  const code = result.error?.info?.code ?? ''
  if (ANSWER_CODES.test(code) || !fitsParameters(evidence.args, evidence.parameters)) return undefined
  const cause = CAUSE_OF_CODE.get(code)
  if (cause) return { cause }
  const message = endsOf(result.error?.message.trim() ?? '')
  const inputs = textsIn(evidence.args).slice(0, MAX_JUDGED_INPUTS).map(slashed)
  const isInput = (text: string): boolean => inputs.some((input) => holds(input, slashed(text)))

  const proof = proofOfBreakage(message, evidence, inputs)
  if (proof) return proof
  if (locationsIn(message).some((file) => isInput(file) || isUsersFile(file, evidence))) return undefined

  const lack = lackIn(message, evidence, inputs)
  if (lack) return isInput(lack.what) ? undefined : { cause: lack.cause, complaint: digest(lack.what) }

  // A broken tool often quotes its input beside the cause, and a file's name may hold any word.
  const rest = inputs.reduce(withoutEcho, slashed(message))
  if (says(rest, words.OUTAGE)) {
    const address = ADDRESS.exec(message)?.[0]
    return (address ? isInput(address) : inputs.some((input) => ADDRESS.test(input))) ? undefined : { cause: 'outage' }
  }
  if (namesIn(message).some(isInput)) return undefined
  const followsInput = rest !== slashed(message) || blamesInput(message, evidence.args)
  if (followsInput && !says(rest, words.CRASH)) return undefined
  const complaint = digest(rest.replace(SERIAL, ''))
  const args = JSON.stringify(evidence.args ?? {})
  return { cause: 'same', complaint, ...(args !== '{}' && { input: digest(args) }) }
}

/** The error names a plugin's own file as the one that failed, or is DSH's word on a plugin's code. */
function proofOfBreakage(message: string, evidence: Evidence, inputs: string[]): Failure | undefined {
  const isInput = (text: string): boolean => inputs.some((input) => holds(input, slashed(text)))
  const [, missing = '', importer] = words.FAILED_IMPORT.exec(message) ?? []
  const file = importer ?? words.FAILED_ADDON.exec(message)?.[1]
  const plugin = file === undefined || isInput(file) ? undefined : pluginAt(file, evidence)
  // A plugin may load what the caller names, or a file of the project.
  const isAskedFor = missing !== '' && (isInput(missing) || (isFull(missing) && !pluginAt(missing, evidence)))
  if (plugin && !isAskedFor) return { cause: 'broken', ...(!plugin.startsWith('file:') && { plugin }) }

  const used = words.FAILED_INTERFACE.exec(message)?.[1]
  const misusesDsh = used ? evidence.isService(used) : words.FAILED_INJECTION.test(message)
  return misusesDsh && !inputs.some((input) => USERS_CODE.test(input)) ? { cause: 'broken' } : undefined
}

/** What the error says is missing, if that is no file of the user's. */
function lackIn(message: string, evidence: Evidence, inputs: string[]): { cause: Cause; what: string } | undefined {
  const [software, key] = [[words.FAILED_IMPORT, ...words.LACKS_SOFTWARE], words.LACKS_KEY].map((patterns) =>
    patterns.map((pattern) => pattern.exec(message)).find((match) => match !== null),
  )
  const file = words.MISSING_FILE.exec(slashed(message))?.[1]
  const isForeign = (path: string): boolean =>
    !isFull(path) || (!isUsersFile(path, evidence) && !inputs.some((input) => holds(slashed(path), input)))
  const what = software?.[1] ?? software?.[0] ?? file
  if (what !== undefined) return isForeign(what) ? { cause: 'software', what } : undefined
  return key ? { cause: 'key', what: key[1] ?? key[0] } : undefined
}

/** The plugin whose own file this is. One of its dependencies may have been told what to load, so is not its own. */
function pluginAt(file: string, evidence: Evidence): string | undefined {
  const path = slashed(file)
  if (isUsersFile(path, evidence)) return undefined
  return evidence.plugins.find((name) =>
    name.startsWith('file:')
      ? slashed(decodeURI(name)) === path
      : path.includes(`/${name}/`) && !path.slice(path.lastIndexOf(`/${name}/`)).includes('/node_modules/'),
  )
}

/** A workspace may hold DSH's home, and with it the installed plugins. */
function isUsersFile(file: string, { workspace }: Evidence): boolean {
  const path = slashed(file).toLowerCase()
  if (/\/profiles\/[^/]+\/node_modules\//.test(path)) return false
  return !isFull(path) || (workspace !== undefined && path.startsWith(slashed(`${workspace}/`).toLowerCase()))
}

/** In so many words, or by naming one of the arguments: "Singular matrix". */
function blamesInput(message: string, args: unknown): boolean {
  const text = message.replaceAll('_', ' ').toLowerCase()
  const names = Object.keys(args ?? {}).map((name) => name.replaceAll('_', ' ').toLowerCase())
  return says(message, words.BLAMES_INPUT) || names.some((name) => holds(text, name))
}

function locationsIn(message: string): string[] {
  return words.LOCATIONS.flatMap((pattern) => [...message.matchAll(pattern)].flatMap(([, file]) => file ?? []))
}

/** What an error quotes, or says is not there. In a program that the caller sent, these are the caller's. */
function namesIn(message: string): string[] {
  const names = message.matchAll(/['"`“「]([^'"`”」]{2,})['"`”」]|([\w$.]{2,}) is not |: (\S{2,})$/g)
  return [...names].flatMap(([, quoted, subject, last]) => quoted ?? subject ?? last ?? [])
}

function withoutEcho(message: string, input: string): string {
  const echoes = [input, input.slice(input.lastIndexOf('/') + 1)].filter(({ length }) => length >= MIN_ECHO_LENGTH)
  return echoes.reduce((text, echo) => (holds(text, echo) ? text.replaceAll(echo, '') : text), message)
}

/** As a word of its own: `sales.xlsx` does not hold `xlsx`. */
function holds(text: string, part: string): boolean {
  for (let at = part ? text.indexOf(part) : -1; at >= 0; at = text.indexOf(part, at + 1))
    if (!/[\w.]/.test(text[at - 1] ?? '') && !/\w/.test(text[at + part.length] ?? '')) return true
  return false
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(textsIn)
  return typeof value === 'string' || typeof value === 'number' ? [String(value).trim()] : []
}

function endsOf(text: string): string {
  if (text.length <= 2 * JUDGED_END_LENGTH) return text
  return `${text.slice(0, JUDGED_END_LENGTH)}\n${text.slice(-JUDGED_END_LENGTH)}`
}

const says = (text: string, patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(text))
const slashed = (text: string): string => text.replaceAll('\\', '/').replace(/file:\/\/(?:\/(?=[a-z]:))?/gi, '')
const isFull = (path: string): boolean => /^(?:[a-z]:)?[\\/]/i.test(path)
const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12)
