import type { Notice } from '../../host/notice.ts'
import { RESET_COMMAND } from '../../shared/deep.ts'

const MAX_LISTED_TOOLS = 8

export interface TurnFailures {
  count: number
  isUnavailable: boolean
  provider?: string
}

/** Holds no error text: the model reads a notice as it reads the user. */
export function failureNotice(failures: Map<string, TurnFailures>, disabled: string[]): Notice | undefined {
  const names = [...failures.keys()]
  if (names.length === 0) return undefined
  const lines = [...failures].slice(0, MAX_LISTED_TOOLS).map(([name, { count, isUnavailable, provider }]) => {
    const what = isUnavailable ? 'lacks a module or an interface' : `failed ${count === 1 ? 'once' : `${count} times`}`
    return `- ${name}${provider ? ` (${provider})` : ''}: ${what}${disabled.includes(name) ? '; disabled' : ''}`
  })
  if (names.length > lines.length) lines.push(`- and ${names.length - lines.length} more`)
  if (names.some((name) => disabled.includes(name))) lines.push(`/${RESET_COMMAND} enables disabled tools again.`)
  return {
    summary: `Plugin tools failed: ${names.join(', ')}`,
    text: ['Plugin tools that failed in this turn:', ...lines].join('\n'),
  }
}
