import bash from 'highlight.js/lib/languages/bash'
import powershell from 'highlight.js/lib/languages/powershell'
import { createLowlight } from 'lowlight'
import { useMemo, type ReactNode } from 'react'
import type { CommandCall } from './read-call.ts'

const lowlight = createLowlight({ bash, powershell })
type Token = ReturnType<typeof lowlight.highlight>['children'][number]

/** Colouring runs on the page's only thread, so a longer command stays plain. */
const MAX_COLOURED_LENGTH = 10_000

/** Built from text nodes, never from HTML. */
export function Highlighted({ command, grammar }: Pick<CommandCall, 'command' | 'grammar'>): ReactNode {
  return useMemo(
    () => (command.length > MAX_COLOURED_LENGTH ? command : lowlight.highlight(grammar, command).children.map(render)),
    [command, grammar],
  )
}

function render(token: Token, index: number): ReactNode {
  if (token.type !== 'element') return token.type === 'text' ? token.value : null
  return (
    <span key={index} className={[token.properties.className].flat().join(' ')}>
      {token.children.map(render)}
    </span>
  )
}
