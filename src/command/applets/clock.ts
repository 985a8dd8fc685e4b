// Reads and writes times as GNU's date does. Windows' C library knows no zones, few conversions and no year before 1970.
import { Refusal } from './call.ts'

/** The minutes that a zone is ahead of UTC at an instant, and its short name. */
export type Zone = (instant: number) => { offset: number; name: string }

const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000]
const MONTHS = 'January February March April May June July August September October November December'.split(' ')
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ')
/** English has no short names for these. */
const ZONE_NAMES: Record<string, string | undefined> = {
  'Asia/Shanghai': 'CST',
  'Asia/Taipei': 'CST',
  'Asia/Hong_Kong': 'HKT',
  'Asia/Tokyo': 'JST',
  'Asia/Seoul': 'KST',
}
const MACROS: Record<string, string | undefined> = {
  '%c': '%a %b %e %H:%M:%S %Y',
  '%D': '%m/%d/%y',
  '%F': '%Y-%m-%d',
  '%h': '%b',
  '%n': '\n',
  '%r': '%I:%M:%S %p',
  '%R': '%H:%M',
  '%t': '\t',
  '%T': '%H:%M:%S',
  '%x': '%m/%d/%y',
  '%X': '%H:%M:%S',
}
const PLAIN = /^%(?:[aAbBdeHIjmMpsSUwWyY%]|\d?N|-[dHIjmMSUwWyY])$/
const CONVERSION = /%([-_0^]*)(\d*)(:?[^])/g
/** In months, days and milliseconds. */
const UNITS: Record<string, [number, number, number] | undefined> = {
  year: [12, 0, 0],
  month: [1, 0, 0],
  fortnight: [0, 14, 0],
  week: [0, 7, 0],
  day: [0, 1, 0],
  hour: [0, 0, 60 * MINUTE_MS],
  minute: [0, 0, MINUTE_MS],
  min: [0, 0, MINUTE_MS],
  second: [0, 0, 1000],
  sec: [0, 0, 1000],
}
const ORDINALS: Record<string, number | undefined> = { last: -1, this: 0, next: 1, yesterday: -1, tomorrow: 1 }
const ADVICE =
  'here -d takes `2024-01-31 12:00`, `Jan 31 2024`, `@SECONDS`, `last friday` and shifts such as `30 days ago`'

/** An empty name is this computer's zone. */
export function zoneNamed(name: string): Zone {
  const [, letters, sign, hours, minutes] = /^([A-Za-z]{3,5})(?:([+-]?)(\d\d?)(?::(\d\d))?)?$/.exec(name) ?? []
  if (letters && (hours || /^(?:UTC|GMT)$/.test(letters)))
    return () => ({ offset: minutesOf(sign === '-' ? '+' : '-', hours, minutes), name: letters })
  try {
    const [long, short] = (['longOffset', 'short'] as const).map(
      (timeZoneName) =>
        new Intl.DateTimeFormat('en-US', { timeZone: name.replace(/^:/, '') || undefined, timeZoneName }),
    )
    return (instant) => {
      const [, ahead, ...parts] = /GMT([+-])(\d+):(\d+)/.exec(long?.format(instant) ?? '') ?? []
      const offset = minutesOf(ahead, ...parts)
      const known =
        ZONE_NAMES[short?.resolvedOptions().timeZone ?? ''] ?? /[A-Z]+$/.exec(short?.format(instant) ?? '')?.[0]
      return { offset, name: known ?? spellOffset(offset, '').replace(/00$/, '') }
    }
  } catch {
    throw new Refusal(`here date does not know the zone ${name.slice(0, 60)}. Write one such as Asia/Shanghai or UTC-8`)
  }
}

/** Milliseconds since 1970. Undefined for a day or a time that does not exist. */
export function readTime(text: string, zone: Zone, now: number): number | undefined {
  if (/^@-?\d+(?:\.\d+)?$/.test(text.trim())) return valid(Number(text.trim().slice(1)) * 1000)
  let rest = ` ${text
    .slice(0, 200)
    .toLowerCase()
    .replace(/(?<=\d)t(?=\d)|,/g, ' ')} `
  const take = (pattern: string): (string | undefined)[] => {
    const match = new RegExp(`(?<= )(?:${pattern})(?= )`).exec(rest)
    if (match) rest = rest.slice(0, match.index) + rest.slice(match.index + match[0].length)
    return match ? [...match] : []
  }
  const named = (names: string[]): string => `(${names.map((name) => name.slice(0, 3).toLowerCase()).join('|')})[a-z]*`
  const indexIn = (names: string[], start = '?'): number =>
    names.findIndex((name) => name.toLowerCase().startsWith(start))

  // A signed number right after a time is its zone, even in `12:00 +1 day`.
  const [hasTime, hour = '0', minute = '0', second = '0', half, sign, zoneHours, zoneMinutes, utc] = take(
    String.raw`(\d\d?)(?::(\d\d)(?::(\d\d(?:\.\d+)?))?|(?= *[ap]m)) *(?:([ap])m|([+-])(\d\d?):?(\d\d)?|(z))?`,
  )
  const isUtc = Boolean(utc ?? take('utc|gmt')[0])
  let [, year, month, day] = take(String.raw`(\d{4})(?:[-/](?=\d\d?[-/])|(?=\d{4} ))(\d\d?)[-/]?(\d\d?)`)
  if (!year) [, month, day, year] = take(String.raw`(\d\d?)/(\d\d?)/(\d{4})`)
  if (!year) [, day, month, year] = take(String.raw`(\d\d?)[ -]${named(MONTHS)}(?:[ -](\d{4}))?`)
  if (!day) [, month, day, year] = take(String.raw`${named(MONTHS)} +(\d\d?)(?: +(\d{4}))?`)
  const shift = [0, 0, 0]
  const shifts = String.raw`(?:(last|this|next) +|([+-]? *\d+) *)?(${Object.keys(UNITS).join('|')})s?( +ago)?|(yesterday|tomorrow|today|now)`
  for (let found; (found = take(shifts)).length > 0;) {
    const [, ordinal, count = '1', unit = 'day', ago, word] = found
    const times =
      (word || ordinal ? (ORDINALS[word ?? ordinal ?? ''] ?? 0) : Number(count.replaceAll(' ', ''))) * (ago ? -1 : 1)
    UNITS[unit]?.forEach((size, index) => (shift[index] = (shift[index] ?? 0) + size * times))
  }
  const [, which = 'this', weekday] = take(`(?:(last|this|next) +)?${named(WEEKDAYS)}`)
  if (day) year ??= take(String.raw`\d{4}`)[0]
  if (/[a-z]/.test(rest) || /^ *[-+]?\d+ *$/.test(rest)) throw new Refusal(ADVICE)
  if (rest.trim()) return undefined

  const given: Zone = sign || isUtc ? () => ({ offset: minutesOf(sign, zoneHours, zoneMinutes), name: '' }) : zone
  // Its UTC fields are what a clock in that zone shows.
  const wall = new Date(now + given(now).offset * MINUTE_MS)
  const monthIndex = Number(month) ? Number(month) - 1 : indexIn(MONTHS, month)
  if (day) wall.setUTCFullYear(Number(year ?? wall.getUTCFullYear()), monthIndex, Number(day))
  if ((day && wall.getUTCMonth() !== monthIndex) || Number(hour) > 23 || Math.max(Number(minute), Number(second)) >= 60)
    return undefined
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour)
  if (hasTime || day || weekday || !text.trim()) wall.setUTCHours(hours, Number(minute), 0, Number(second) * 1000)
  const [months = 0, days = 0, milliseconds = 0] = shift
  const ahead = (indexIn(WEEKDAYS, weekday) - wall.getUTCDay() + 7) % 7
  if (weekday && !day)
    wall.setUTCDate(wall.getUTCDate() + (which === 'last' ? ahead - 7 : ahead || (which === 'next' ? 7 : 0)))
  const local = valid(wall.setUTCMonth(wall.getUTCMonth() + months, wall.getUTCDate() + days))
  if (local === undefined) return undefined
  return valid(local - given(local - given(local).offset * MINUTE_MS).offset * MINUTE_MS + milliseconds)
}

export function formatTime(format: string, instant: number, zone: Zone): string {
  const { offset, name } = zone(instant)
  const wall = new Date(Math.floor(instant) + offset * MINUTE_MS)
  const [year, month, weekday, hour] = [wall.getUTCFullYear(), wall.getUTCMonth(), wall.getUTCDay(), wall.getUTCHours()]
  const dayOfYear = (date: Date): number =>
    Math.floor((date.getTime() - new Date(0).setUTCFullYear(date.getUTCFullYear())) / DAY_MS)
  const sinceMonday = (weekday + 6) % 7
  // A week belongs to the year of its Thursday.
  const thursday = new Date(wall.getTime() + (3 - sinceMonday) * DAY_MS)
  const fields: Record<string, string | [value: number, width: number, padding?: string] | undefined> = {
    a: WEEKDAYS[weekday]?.slice(0, 3),
    A: WEEKDAYS[weekday],
    b: MONTHS[month]?.slice(0, 3),
    B: MONTHS[month],
    C: [Math.floor(year / 100), 2],
    d: [wall.getUTCDate(), 2],
    e: [wall.getUTCDate(), 2, ' '],
    g: [thursday.getUTCFullYear() % 100, 2],
    G: [thursday.getUTCFullYear(), 4],
    H: [hour, 2],
    I: [hour % 12 || 12, 2],
    j: [dayOfYear(wall) + 1, 3],
    k: [hour, 2, ' '],
    l: [hour % 12 || 12, 2, ' '],
    m: [month + 1, 2],
    M: [wall.getUTCMinutes(), 2],
    p: hour < 12 ? 'AM' : 'PM',
    P: hour < 12 ? 'am' : 'pm',
    q: [Math.floor(month / 3) + 1, 1],
    s: [Math.floor(instant / 1000), 1],
    S: [wall.getUTCSeconds(), 2],
    u: [sinceMonday + 1, 1],
    U: [Math.floor((dayOfYear(wall) + 7 - weekday) / 7), 2],
    V: [Math.floor(dayOfYear(thursday) / 7) + 1, 2],
    w: [weekday, 1],
    W: [Math.floor((dayOfYear(wall) + 7 - sinceMonday) / 7), 2],
    y: [year % 100, 2],
    Y: [year, 4],
    z: spellOffset(offset, ''),
    ':z': spellOffset(offset, ':'),
    Z: name,
    '%': '%',
  }
  return withoutMacros(format).replace(CONVERSION, (all, flags: string, width: string, letter: string) => {
    const size = Math.min(Number(width), 100)
    if (letter === 'N')
      return String(wall.getUTCMilliseconds())
        .padStart(3, '0')
        .padEnd(size || 9, '0')
        .slice(0, size || 9)
    const field = fields[letter]
    if (field === undefined) throw new Refusal(`here date has no ${all}. Use node or python`)
    const [value, usual = 0, padding = '0'] = typeof field === 'string' ? [field, 0, ' '] : field
    const text = flags.includes('^') ? String(value).toUpperCase() : String(value)
    return flags.includes('-')
      ? text
      : text.padStart(size || usual, flags.includes('_') ? ' ' : flags.includes('0') ? '0' : padding)
  })
}

/** Whether Windows' C library has all its conversions. One that it lacks empties the whole result. */
export function isPlainFormat(format: string): boolean {
  return (format.match(CONVERSION) ?? []).every((conversion) => PLAIN.test(conversion))
}

export function withoutMacros(format: string): string {
  return format.replace(CONVERSION, (conversion) => MACROS[conversion] ?? conversion)
}

function minutesOf(sign = '+', hours = '0', minutes = '0'): number {
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes))
}

function spellOffset(offset: number, colon: string): string {
  const parts = [Math.floor(Math.abs(offset) / 60), Math.abs(offset) % 60].map((part) => String(part).padStart(2, '0'))
  return (offset < 0 ? '-' : '+') + parts.join(colon)
}

/** With room for a zone's offset. */
function valid(instant: number): number | undefined {
  return Math.abs(instant) < 8e15 ? instant : undefined
}
