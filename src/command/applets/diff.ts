import { singleQuote } from '../script.ts'
import { except, given, has, option, shellWord, textOf, type Fit, type ToolCall } from './call.ts'
import { pathWord } from './paths.ts'
import { isFitted } from './stand-ins.ts'

/** BusyBox's ignores a CR, prints only the unified format, and cannot leave files out. */
export function diff(call: ToolCall): Fit {
  const context = given(call, 'unified').map(({ value }) => (value ? option('U', textOf(value)) : option('u')))
  const options = [...call.options.filter((each) => !isFitted(call, each) && each.name !== 'binary'), ...context]
  if (!has(call, 'strip-trailing-cr')) options.push(option('binary'))
  const width = shellWord(textOf(given(call, 'W').at(-1)?.value) || '130')
  const sides = `__dsh_side_by_side ${width} ${has(call, 'suppress-common-lines') ? "''" : 'all'} "$1"`
  const filter = has(call, 'u U q unified') ? '' : has(call, 'y') ? sides : '__dsh_normal_diff'
  if (filter) options.push(option('U', has(call, 'y') ? '9999999' : '0'))
  const forPair = (code: string): string => `${code} -- "$@"${filter && ` | ${filter}`}`
  const settings = [
    given(call, 'x')
      .map(({ value }) => textOf(value))
      .join('\n'),
    given(call, 'N s r b w')
      .map(({ name }) => name)
      .join('') + (has(call, 'strip-trailing-cr') ? 'b' : ''),
    ['diff', ...call.written.map((word) => (/^[\w=.,/\P{ASCII}-]+$/u.test(word) ? word : singleQuote(word)))].join(' '),
  ]
  return { options, around: (code) => `__dsh_diff_trees ${[...settings, forPair(code)].map(shellWord).join(' ')} "$@"` }
}

export function patch(call: ToolCall): Fit {
  const [strip, input, folder] = ['p', 'i', 'd'].map((name) => given(call, name).at(-1)?.value)
  const inPlace = (code: string): string =>
    `${has(call, 'b') ? '__dsh_opt_b=.orig ' : ''}__dsh_patch ${shellWord(textOf(strip) || '99')} ${shellWord(code)} "\${1-}" ${input ? pathWord(textOf(input)) : '"${2:--}"'}`
  const enter = folder ? `cd ${pathWord(textOf(folder))} && ` : ''
  return {
    options: except(call, 's d i b'),
    around: (code) => `(${enter}${inPlace(code)})${has(call, 's') ? ' >/dev/null' : ''}`,
  }
}
