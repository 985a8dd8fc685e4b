// BusyBox's date prints only the present time, in the plain conversions. The plugin answers any other call when it runs.
import { except, given, has, NotYetKnown, option, Refusal, shellWord, textOf } from './call.ts'
import type { Circumstances, Fit, ToolCall } from './call.ts'
import { formatTime, isPlainFormat, readTime, withoutMacros, zoneNamed, type Zone } from './clock.ts'
import { standIn } from './stand-ins.ts'

/** By the first letter of the precision. */
const ISO_FORMATS: Record<string, string | undefined> = {
  d: '%F',
  h: '%FT%H%:z',
  m: '%FT%H:%M%:z',
  s: '%FT%T%:z',
  n: '%FT%T,%N%:z',
}

export function date(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const [operand, ...others] = call.operands.map(textOf)
  if (others.length > 0 || (operand && !operand.startsWith('+'))) return undefined
  const format = withoutMacros(operand?.slice(1) ?? formatFor(call))
  if (has(call, 'f'))
    return { ...standIn(call), options: [...given(call, 'u'), option('', `+${format}`)], operands: [] }
  const file = given(call, 'r').at(-1)?.value
  const isPlain = !has(call, 'd') && !circumstances.zone && isPlainFormat(format)
  // A zone may also come from the environment, a sourced file or an earlier call.
  if (isPlain && !circumstances.isLate)
    return { tool: '__dsh_date', options: [...given(call, 'u r'), option('', `+${format}`)], operands: [] }
  const zone = zoneOf(call, circumstances)
  const instant = instantOf(call, zone)
  // What would be refused at run time is refused now.
  const text = instant === undefined ? '' : formatTime(format, instant, zone)
  if (!circumstances.isLate) throw new NotYetKnown({})
  if (!file)
    return {
      options: [],
      operands: [],
      around: () => (instant === undefined ? invalid(call) : `printf '%s\\n' ${shellWord(text)}`),
    }
  const again = `${circumstances.zone ? `TZ=${shellWord(textOf(circumstances.zone))} ` : ''}__dsh_late date${has(call, 'u') ? ' -u' : ''}`
  return {
    options: [...given(call, 'r'), option('', '+%s')],
    operands: [],
    around: (head) => `__dsh_time=$(${head}) && ${again} -d "@$__dsh_time" ${shellWord(`+${format}`)}`,
  }
}

/** touch reads -d as date does. */
export function touch(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  if (!has(call, 'd')) return undefined
  const instant = instantOf(call, zoneOf(call, circumstances))
  if (!circumstances.isLate) throw new NotYetKnown({})
  if (instant === undefined) return { around: () => invalid(call) }
  if (instant < 0) throw new Refusal('here a file cannot have a time before 1970')
  return { options: [...except(call, 'd'), option('d', `@${Math.floor(instant / 1000)}`)] }
}

function formatFor(call: ToolCall): string {
  if (has(call, 'R')) return '%a, %d %b %Y %T %z'
  const [iso] = given(call, 'I rfc-3339')
  if (!iso) return '%a %b %e %T %Z %Y'
  const format = ISO_FORMATS[textOf(iso.value).charAt(0) || 'd']
  if (!format) throw new Refusal('the precision is one of date, hours, minutes, seconds and ns')
  return iso.name === 'I' ? format : format.replace('FT', 'F ').replace(',', '.')
}

function zoneOf(call: ToolCall, { zone }: Circumstances): Zone {
  return zoneNamed(has(call, 'u') ? 'UTC' : textOf(zone))
}

function instantOf(call: ToolCall, zone: Zone): number | undefined {
  return has(call, 'd') ? readTime(textOf(given(call, 'd').at(-1)?.value), zone, Date.now()) : Date.now()
}

function invalid(call: ToolCall): string {
  return `printf '%s\\n' ${shellWord(`${call.tool}: invalid date '${textOf(given(call, 'd').at(-1)?.value)}'`)} >&2; false`
}
