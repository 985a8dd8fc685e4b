// The variables that a command sets, by an assignment or by a word of `env` or `export`.
import type { SyntaxNode } from 'unbash'
import type { Analysis, Range, SimpleCall } from './pass.ts'
import { literalOf } from './words.ts'

export interface Setting {
  name: string
  /** Absent if quotes hold the name too. */
  value?: Range
  /** The value, if it is known before the command runs. */
  text: string | undefined
}

export function settingsIn(nodes: readonly SyntaxNode[]): Setting[] {
  return nodes.flatMap((node) => {
    if (node.type === 'Assignment')
      return node.value.type === 'Word' ? { name: node.name, value: node.value, text: literalOf(node.value) } : []
    if (node.type !== 'Word') return []
    const [start = '', quote, name] = /^(["']?)(\w+)=/.exec(node.text) ?? []
    const value = quote ? undefined : { pos: node.pos + start.length, end: node.end }
    return name ? { name, value, text: literalOf(node)?.slice(name.length + 1) } : []
  })
}

export function passedByEnv({ launchers }: SimpleCall): Setting[] {
  return settingsIn(launchers.flatMap(({ name, args }) => (name === 'env' ? args : [])))
}

/** The variables that the text exports before a call, and those that it sets for the call. */
export function settingsFor({ calls }: Analysis, call: SimpleCall): Setting[] {
  const exported = calls
    .filter(({ program, node }) => program === 'export' && node.pos < call.node.pos)
    .flatMap(({ args }) => args)
  return [...settingsIn([...exported, ...call.node.prefix]), ...passedByEnv(call)]
}
