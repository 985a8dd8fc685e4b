// sort, and the tools that need sorted input.
import { except, given, has, option, Refusal, shellWord, textOf } from './call.ts'
import type { Circumstances, Fit, ToolCall } from './call.ts'
import { keepingCr, losingCr } from './stand-ins.ts'

/** BusyBox's -u keeps any line of those that are equal. Its -V is not GNU's, and it misplaces a key's last character. */
export function sort(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const specs = given(call, 'k').map(({ value }) => textOf(value))
  const endsInField = specs.some((spec) => /,(?!1\.)\d+\.[1-9]/.test(spec))
  const canExtract = !has(call, 'o c z')
  if (endsInField && !canExtract) throw new Refusal('here a key that ends inside a field takes no -o, -c or -z')
  // It reads numbers as floats, so long ones are equal. That shows only where the whole line does not decide.
  const isNumeric = has(call, 'n') || specs.join('').includes('n')
  const mayTie = isNumeric && (has(call, 'u s') || specs.length > 1)
  if (canExtract && (endsInField || mayTie || has(call, 'V') || specs.join('').includes('V')))
    return sortByKeys(call, specs, circumstances)
  const needsOrder = has(call, 'u') && !has(call, 's c') && except(call, 'u r o z').length > 0
  const fit = keepingCr(call, circumstances)
  return needsOrder ? { ...fit, options: [...call.options, option('s')] } : fit
}

function sortByKeys(call: ToolCall, specs: string[], { isKept }: Circumstances): Fit {
  const shared = except(call, 'k t u s').map(({ name }) => name)
  const keys = (specs.length > 0 ? specs : ['1']).map((spec) => {
    const [, field = 1, from = 1, last = 0, to = 0] =
      /^(\d+)(?:\.(\d+))?[a-z]*(?:,(\d+)(?:\.(\d+))?)?/i.exec(spec) ?? []
    return { place: [field, from, last, to], letters: spec.replace(/[^a-z]/gi, '') || shared.join('') }
  })
  // Each key has two columns: the second has a number's digits.
  const orders = keys.flatMap(({ letters }, index) =>
    [letters.replace(/[Vb]/g, ''), letters.replace(/[^r]/g, '')].map(
      (own, part) => `-k${2 * index + part + 1},${2 * index + part + 1}${own}`,
    ),
  )
  const ties = has(call, 'u') ? '-su' : has(call, 's') ? '-s' : `-k${2 * keys.length + 1}${has(call, 'r') ? 'r' : ''}`
  const words = [
    keys.map(({ place, letters }) => [...place, letters].join()).join(' '),
    `sort -t $'\\001' ${orders.join(' ')} ${ties}`,
  ]
  const separator = shellWord(textOf(given(call, 't').at(-1)?.value))
  const code = `__dsh_opt_t=${separator} __dsh_sort_by ${words.map(shellWord).join(' ')}`
  return { options: [], around: () => (isKept ? `__dsh_with_cr ${shellWord(code)} "$@"` : `${code} "$@"`) }
}

/** GNU's comm and join say when their input is not sorted. */
export function inOrder(call: ToolCall, circumstances: Circumstances): Fit {
  const last = (name: string): string => textOf(given(call, name).at(-1)?.value)
  const checks = ['1', '2'].map((side) => {
    const field = last(side) || last('j') || '1'
    const key =
      call.tool === 'join'
        ? `${last('t') ? `-t ${shellWord(last('t'))}` : '-b'} -k ${shellWord(`${field},${field}`)}`
        : ''
    return `__dsh_check_order ${call.tool} "$${side}" ${key}; `
  })
  return {
    options: except(call, 'nocheck-order').flatMap((each) =>
      each.name === 'j' ? ['1', '2'].map((name) => ({ ...each, name })) : each,
    ),
    around: (code) =>
      (has(call, 'nocheck-order') ? '' : checks.join('')) +
      (losingCr(call, circumstances)?.around?.(code) ?? `${code} -- "$@"`),
  }
}
