import type { Kernel } from './kernel.ts'
import { createLayers } from './layers.ts'

export type SystemPrompt = ReturnType<typeof createSystemPrompt>

const ORDERS: Record<string, number> = { TOOL_BASH: 1000, TOOL_PWSH: 1010 }

export function createSystemPrompt(kernel: Kernel) {
  const sections = createLayers<any>('prompt section')
  const contexts = createLayers<any>('prompt context')

  const registerIn = (layers: typeof sections) =>
    function (this: any, entry: any) {
      if (!Number.isFinite(entry.order))
        throw new TypeError(`prompt entry "${entry.name}" order must be a finite number`)
      return layers.addFrom(this.ctx, entry, entry.name)
    }

  function textOf(entry: any, agent: object) {
    const text: string = typeof entry.text === 'function' ? entry.text({ agent, scope: agent }) : entry.text
    const literal = kernel.modern && entry.interpolate === false
    if (!literal && /\{\{[^]*\}\}/.test(text)) throw new Error(`unknown prompt variable in "${entry.name}"`)
    return text
  }

  /** Non-empty texts by name, in prompt order. A `complete` section drops all the others. */
  function render(entries: any[], agent: object): Record<string, string> {
    const complete = entries.filter((entry) => entry.complete)
    const kept = (complete.length > 0 ? complete : entries).toSorted((a, b) => a.order - b.order)
    return Object.fromEntries(kept.map((entry) => [entry.name, textOf(entry, agent)]).filter(([, text]) => text))
  }

  const ownNames = (agent: object) =>
    [...sections.seenBy(agent), ...contexts.seenBy(agent)]
      .filter(({ scope }) => scope === agent)
      .map(({ name }) => name)

  return {
    service: {
      section: registerIn(sections),
      context: registerIn(contexts),
      ...(kernel.modern && { getSectionOrder: (name: string) => ORDERS[name] }),
    },
    sections,
    shellOrder: kernel.modern ? ORDERS[`TOOL_${kernel.shellTool.toUpperCase()}`] : 105,
    snapshot: (agent: object) => ({
      sections: render(sections.nearest(agent), agent),
      contexts: render(contexts.nearest(agent), agent),
      /** Also those that render as nothing. */
      ownPromptEntries: ownNames(agent),
    }),
  }
}
