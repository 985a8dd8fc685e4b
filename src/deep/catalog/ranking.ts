import type { ToolPreference } from '../../shared/settings.ts'

interface Rankable {
  name: string
  isDisabled: boolean
}

/**
 * The order of `matches`, with disabled tools last. A preferred tool comes ahead of the one it is preferred over, even
 * if it did not match.
 */
export function rankTools<Tool extends Rankable>(matches: Tool[], all: Tool[], preferences: ToolPreference[]): Tool[] {
  const seen = new Set<Tool>()
  const ranked: Tool[] = []

  function place(tool: Tool): void {
    if (seen.has(tool)) return
    seen.add(tool)
    for (const { prefer, over } of preferences) {
      const preferred = over === tool.name && all.find(({ name }) => name === prefer)
      if (preferred && !preferred.isDisabled) place(preferred)
    }
    ranked.push(tool)
  }

  for (const tool of matches.toSorted((a, b) => Number(a.isDisabled) - Number(b.isDisabled))) place(tool)
  return ranked
}
