// The everyday forms of tools that BusyBox lacks altogether.
import { readScripts } from '../script.ts'
import programsFile from './absent.sh'
import { given, has, Refusal, shellWord, textOf, type Fit, type ToolCall } from './call.ts'
import { withHighBytes } from './regex-reader.ts'

const PROGRAMS = readScripts<'column' | 'numfmt'>(programsFile)

export function column(call: ToolCall): Fit {
  if (!has(call, 't')) throw new Refusal('here column makes only tables. Add -t, or write `paste - - -`')
  const marks = [...(lastValue(call, 's') ?? '')].map((mark) =>
    /[\\^]/.test(mark) ? `\\${mark}` : /[!-~ ]/.test(mark) ? `[${mark}]` : mark,
  )
  const variables = { separator: marks.join('|') || ' ', gap: lastValue(call, 'o') ?? '  ' }
  return inAwk('column', variables, 'cat -- "$@"')
}

export function numfmt(call: ToolCall): Fit {
  const [unit = '', field = '1', suffix = ''] = ['to', 'field', 'suffix'].map((name) => lastValue(call, name))
  if (!/^(?:si|iec|iec-i)$/.test(unit) || !/^[1-9]\d*$/.test(field))
    throw new Refusal('here numfmt has only --to=si, iec or iec-i, for one field. For more, use awk')
  const variables = { base: unit === 'si' ? '1000' : '1024', letter: unit === 'iec-i' ? 'i' : '', field, suffix }
  return inAwk('numfmt', variables, call.operands.length > 0 ? `printf '%s\\n' "$@"` : 'cat')
}

function lastValue(call: ToolCall, name: string): string | undefined {
  return has(call, name) ? textOf(given(call, name).at(-1)?.value) : undefined
}

function inAwk(tool: keyof typeof PROGRAMS, variables: Record<string, string>, input: string): Fit {
  const settings = Object.entries(variables).flatMap(([name, text]) => [
    '-v',
    `${name}=${text.replaceAll('\\', '\\\\')}`,
  ])
  const program = withHighBytes(PROGRAMS[tool].slice(1, -1).join('\n'))
  return { options: [], around: () => `${input} | awk ${[...settings, program].map(shellWord).join(' ')}` }
}
