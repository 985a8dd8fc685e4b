import type { JsonSchema, ToolResult } from '../../host/types.ts'
import { fitsParameters } from './arguments.ts'

/** `excused` is an error that says nothing about the tool's health: it neither counts nor resets the count. */
export type Verdict = 'success' | 'excused' | 'fault' | 'unavailable'

const MAX_JUDGED_LENGTH = 2000

const FAULT_CODES = /^(INVALID_TOOL_OUTPUT|TOOL_TIMEOUT)$/
const EXCUSED_CODES = /ABORT|CANCEL|DENIED|REJECTED|APPROVAL|SANDBOX|^FS_|^INVALID_ARG|^UNKNOWN_TOOL$/

/** Each captures what is missing, if it names it. */
const UNAVAILABLE = [
  /Cannot find (?:module|package) ['"]([^'"]+)/,
  /No module named ['"]?([\w.]+)/,
  /does not provide an export named ['"]([^'"]+)/,
  /cannot get property "([^"]+)" without inject/,
  /([\w$]+)\)? is not a (?:function|constructor)/,
  /\b(?:ERR_)?MODULE_NOT_FOUND\b|\bERR_DLOPEN_FAILED\b|\bERR_PACKAGE_PATH_NOT_EXPORTED\b|MCP error -32601\b/,
  /(?:找不到|缺少)(?:模块|依赖)|(?:模块|接口)(?:不存在|缺失)/,
]

/** What follows such words is some program's output, whatever errors it holds. */
const NON_ZERO_EXIT = /\bexit(?:ed)?(?: with)?(?: (?:code|status))?[:= ]+-?[1-9]|non-?zero exit|^Command failed|退出码/i

/** Trouble on the way to a service, though its words may sound like an excuse. */
const PASSING_FAULT =
  /\btimed out\b|due to timeout|connection (?:refused|aborted)|\bspawn \S+ ENOENT|\b(?:HTTP|status(?: code)?):? 5\d\d\b/i

const EXCUSES = [
  // Bad arguments
  /\b(?:invalid|missing|unknown|unsupported|bad|malformed) (?:required )?(?:arg|param|input|option|field|value|request|path|file|url|query|pattern|regular|action|name|id\b)/i,
  /\bis required\b|\bmust (?:be|not|have|contain|match)\b|validation (?:error|failed)|syntax error|MCP error -32602\b|参数|必须|不能为空/i,
  // Bad paths
  /\bE(?:NOENT|NOTDIR|ISDIR|EXIST|NAMETOOLONG)\b|\b(?:not|is) a (?:directory|file)\b|outside (?:of )?the workspace|路径/i,
  // Denials
  /\bE(?:ACCES|PERM|ROFS)\b|\b(?:denied|forbidden|unauthori[sz]ed|declined)\b|not (?:allowed|permitted)|user rejected|拒绝|权限|无权/i,
  // Cancellation
  /\b(?:aborted|cancell?ed)\b|取消/i,
  // Empty results and other negative answers
  /\bnot found\b|\bno (?:such|results?|match|data)|\bno .{1,40} found\b|\bnothing (?:to|found)\b|\bis empty\b|\bempty result/i,
  /(?:does not|doesn't|already) exists?\b|\b(?:could not|couldn't|cannot) find (?!module|package)|\b(?:tests?|checks?|build) failed\b/i,
  /\b(?:HTTP|status(?: code)?):? (?:40[0134]|409|410|422)\b|未找到|找不到|没有找到|不存在|已存在|无结果|没有结果|为空/i,
]

/** DSH keeps only a plugin error's message, so most of this goes by wording. */
export function verdictOn(result: ToolResult, args: unknown, parameters: JsonSchema): Verdict {
  if (!result.isError) return 'success'
  const code = result.error?.info?.code ?? ''
  const message = (result.error?.message ?? '').slice(0, MAX_JUDGED_LENGTH)
  if (EXCUSED_CODES.test(code) || !fitsParameters(args, parameters)) return 'excused'
  if (FAULT_CODES.test(code)) return 'fault'
  if (NON_ZERO_EXIT.test(message)) return 'excused'
  const headline = `${code} ${message.trim().split('\n', 1)[0]}`
  const missing = UNAVAILABLE.map((pattern) => pattern.exec(headline)).find((match) => match !== null)
  if (missing) return verdictOnMissing(missing, args)
  if (PASSING_FAULT.test(message)) return 'fault'
  return EXCUSES.some((excuse) => excuse.test(message)) ? 'excused' : 'fault'
}

function verdictOnMissing([words, subject]: RegExpExecArray, args: unknown): Verdict {
  if (subject === undefined) return 'unavailable'
  // The caller asked for it: a module to load, or code to evaluate.
  if (mentions(args, subject)) return 'excused'
  // `rows.map is not a function` is a surprise in the data, and the next call may work.
  const isBuiltInMethod = words.endsWith('a function') && (subject in Array.prototype || subject in String.prototype)
  return isBuiltInMethod ? 'fault' : 'unavailable'
}

/** A plain name must be a whole word. */
function mentions(value: unknown, text: string): boolean {
  if (typeof value === 'string')
    return value.split(/[^\w$]+/).includes(text) || (/\W/.test(text) && value.includes(text))
  return typeof value === 'object' && value !== null && Object.values(value).some((inner) => mentions(inner, text))
}
