import { except, given, has, option, Refusal, shellWord, textOf } from './call.ts'
import type { Circumstances, Fit, ToolCall } from './call.ts'

/** One conversion that Windows' strftime does not know empties the whole result. */
const KNOWN = /^%(?:[aAbBdeHIjmMpsSTUwWyYzZ%]|\d?N|-[dHIjmMSUwWyY])$/
const MACROS: Record<string, string | undefined> = {
  '%c': '%a %b %e %H:%M:%S %Y',
  '%D': '%m/%d/%y',
  '%F': '%Y-%m-%d',
  '%h': '%b',
  '%n': '\n',
  '%r': '%I:%M:%S %p',
  '%R': '%H:%M',
  '%t': '\t',
  '%x': '%m/%d/%y',
  '%X': '%H:%M:%S',
  '%-e': '%-d',
  '%-k': '%-H',
  '%-l': '%-I',
  '%_d': '%e',
}
/** A conversion that is near, and the sed script that corrects what it prints after a mark. */
const CORRECTED: Record<string, [string, string] | undefined> = {
  '%u': ['%w', 's/§0/7/g'],
  '%k': ['%H', 's/§0/ /g'],
  '%l': ['%I', 's/§0/ /g'],
  '%P': ['%p', 's/§AM/am/g;s/§PM/pm/g'],
  '%C': ['%Y', 's/§(..)../\\1/g'],
  '%:z': ['%z', 's/§(...)/\\1:/g'],
}
/** What awk makes of the year, the day of the year and the day of the week. A week belongs to the year of its Thursday. */
const ISO_WEEKS = `function days(y) { return 365 + (y % 4 == 0 && (y % 100 || y % 400 == 0)) }
  { while (match($0, /\x1c[^\x1c]*\x1c/)) {
    split(substr($0, RSTART + 1, RLENGTH - 2), part, " "); year = part[2]; day = part[3] + 4 - (part[4] + 6) % 7 - 1
    if (day < 1) day += days(--year); else if (day > days(year)) day -= days(year++)
    value = part[1] == "G" ? year : sprintf(part[1] == "-V" ? "%d" : "%02d", part[1] == "g" ? year % 100 : (day + 6) / 7)
    $0 = substr($0, 1, RSTART - 1) value substr($0, RSTART + RLENGTH) }
  print }`
const CONVERSION = /%[-_0^#:]*\d*[^]/g
const SECONDS_IN: Record<string, number | undefined> = {
  sec: 1,
  second: 1,
  min: 60,
  minute: 60,
  hour: 3600,
  day: 86_400,
  week: 604_800,
}
const MONTHS_IN: Record<string, number | undefined> = { month: 1, year: 12 }
const SHIFT =
  /\s*(?:(yesterday)|(tomorrow)|today|now|(?:(last)|next|([+-]?\s*\d+))\s*(sec|second|min|minute|hour|day|week|month|year)s?( ago)?)$/i
const OWN_TIME = /^(?:@-?\d+|(?:\d{4}-\d\d?-\d\d? ?)?(?:\d\d?:\d\d(?::\d\d)?)?)$/

export function date(call: ToolCall, { zone }: Circumstances): Fit | undefined {
  const operand = call.operands.length === 1 ? textOf(call.operands[0]) : ''
  if (call.operands.length > 0 && !operand.startsWith('+')) return undefined
  const zoneName = has(call, 'u') ? 'UTC' : textOf(zone)
  const offset = zoneName && offsetOf(zoneName)
  const original = operand || (zoneName && !has(call, 'I R') ? '+%a %b %e %H:%M:%S %Z %Y' : '')

  const corrections: string[] = []
  const format = withoutMacros(original).replace(CONVERSION, (conversion) => {
    // BusyBox cuts a zone's name short.
    if (conversion === '%Z' && zoneName)
      return /^(?:UTC|GMT)$/.test(zoneName) ? zoneName : zoneName === 'Asia/Shanghai' ? 'CST' : '%z'
    if (KNOWN.test(conversion)) return conversion
    if (/^%(?:-?V|G|g)$/.test(conversion)) return `\x1c${conversion.slice(1)} %Y %j %w\x1c`
    const [near, script] = CORRECTED[conversion] ?? []
    if (!script) throw new Refusal(`this shell's date is BusyBox's, which has no ${conversion}. Use node or python`)
    const mark = String.fromCharCode(14 + corrections.length)
    corrections.push(`${script};s/§//g`.replaceAll('§', mark))
    return mark + near
  })
  // A zone may also come from the environment, a sourced file or an earlier call.
  const tool = zoneName || zone ? 'date' : '__dsh_date'
  const before = offset ? `TZ=${shellWord(offset)} ` : ''
  const time = timeOf(call, before + tool)
  if (format === operand && !time && (!offset || offset === zoneName)) return tool === 'date' ? undefined : { tool }
  const after =
    (corrections.length > 0 ? ` | sed -E ${shellWord(corrections.join(';'))}` : '') +
    (format.includes('\x1c') ? ` | awk ${shellWord(ISO_WEEKS)}` : '')
  const options = time ? except(call, 'd') : call.options
  if (!before && !after && !time) return { tool, options: [...options, option('', format)], operands: [] }
  return {
    tool,
    options,
    operands: [],
    around: (head) => `${before}${head} ${time ?? ''} ${format && shellWord(format)} "$@"${after}`,
  }
}

/** touch reads -d as date does. */
export function touch(call: ToolCall): Fit | undefined {
  const time = timeOf(call, '__dsh_date')
  return time ? { options: except(call, 'd'), around: (head) => `${head} ${time} -- "$@"` } : undefined
}

export function withoutMacros(format: string): string {
  return format.replace(CONVERSION, (conversion) => MACROS[conversion] ?? conversion)
}

/** Shell code for the option -d, unless BusyBox understands it as it is. */
function timeOf(call: ToolCall, dateTool: string): string | undefined {
  const text = textOf(given(call, 'd').at(-1)?.value).trim()
  if (OWN_TIME.test(text)) return undefined
  let [rest, seconds, months] = [text.slice(0, 200), 0, 0]
  for (let shift; (shift = SHIFT.exec(rest)); rest = rest.slice(0, shift.index)) {
    const [, yesterday, tomorrow, last, count = last ? '-1' : '1', unit = '', ago] = shift
    const times = Number(count.replace(/\s/g, '')) * (ago ? -1 : 1)
    seconds += yesterday ? -86_400 : tomorrow ? 86_400 : times * (SECONDS_IN[unit.toLowerCase()] ?? 0)
    months += times * (MONTHS_IN[unit.toLowerCase()] ?? 0)
  }
  const base = rest.replace(/^(\d{4})\/?(\d\d)\/?(\d\d)\b/, '$1-$2-$3').replace(/(?<=\d)T/, ' ')
  const instant = /^\d{4}-\d\d-\d\d [\d:.]+ ?(?:Z|UTC|[+-]\d\d:?\d\d)$/.test(base) ? Date.parse(base) / 1000 : NaN
  if (Number.isNaN(instant) && !OWN_TIME.test(base))
    throw new Refusal(
      'here -d takes `2024-01-31 12:00`, `@SECONDS`, and shifts such as `30 days ago` or `+1 month`. For more, use node or python',
    )
  const tool = `${dateTool}${has(call, 'u') ? ' -u' : ''}`
  const start = Number.isNaN(instant) ? base : `@${Math.floor(instant)}`
  const from = `${tool}${start && ` -d ${shellWord(start)}`}`
  const shifted = months
    ? `__dsh_add_months ${months} ${shellWord(tool)} $(${from} '+%Y %m %d %H:%M:%S')`
    : `${from} +%s`
  return `-d "@$(($(${shifted}) + ${seconds}))"`
}

/** Windows' C library has no names of zones. One with no summer time is the same as its offset. */
function offsetOf(zone: string): string {
  if (!zone.includes('/')) return zone
  const advice = `here date knows only zones without summer time. Use \`node -p 'new Date().toLocaleString("sv", { timeZone: "${zone.slice(0, 60)}" })'\``
  const offsets = ['2025-01-15', '2025-07-15'].map((day) => {
    try {
      return new Date(day).toLocaleString('en', { timeZone: zone, timeZoneName: 'longOffset' }).split('GMT')[1]
    } catch {
      throw new Refusal(advice)
    }
  })
  if (offsets[0] !== offsets[1]) throw new Refusal(advice)
  return `GMT${offsets[0]?.replace(/^[+-]/, (sign) => (sign === '+' ? '-' : '+')) || '0'}`
}
