import type { ParsedScript } from 'unbash'
import { hasOwnSource } from './edits.ts'
import { literalOf, type Syntax } from './syntax.ts'

const NUL = /nul/gi
/** MSYS2's bash drops the CR of a CRLF. */
const NUL_TARGET = /^nul\r?$/i

export function mayRedirectToNul(command: string): boolean {
  return /[<>&|][\s\\"'$]*nul\b/i.test(command)
}

/** Only the three letters change, so any quotes around them stay balanced. */
export function redirectNulToDevNull(syntax: Syntax): string {
  const targets = nulTargets(syntax, syntax.script)
  return syntax.source.replace(NUL, (letters, offset: number) => (targets.has(offset) ? '/dev/null' : letters))
}

/** Offsets in the text that `script` was parsed from. */
function nulTargets(syntax: Syntax, script: ParsedScript): Set<number> {
  const offsets = syntax
    .nodesOf(script, (node) => !hasOwnSource(node))
    .flatMap((node) => {
      if (node.type === 'Redirect' && node.target && NUL_TARGET.test(literalOf(node.target) ?? '')) {
        return offsetsOfNul(node.target.text, node.target.pos)
      }
      if (!hasOwnSource(node)) return []
      // Decoding drops only backslashes, so the nth `nul` of the decoded text is the nth of the original.
      const targets = nulTargets(syntax, node.script)
      const isTarget = offsetsOfNul(node.script.source, 0).map((offset) => targets.has(offset))
      const original = offsetsOfNul(node.text, node.pos)
      return original.length === isTarget.length ? original.filter((_, index) => isTarget[index]) : []
    })
  return new Set(offsets)
}

function offsetsOfNul(text: string, start: number): number[] {
  return Array.from(text.matchAll(NUL), ({ index }) => start + index)
}
