import type { ParsedScript, SyntaxNode } from 'unbash'

/** Text to put in the place of a part of a command. */
export interface Edit {
  pos: number
  end: number
  text: string
}

/** Of two edits that overlap, only the one that starts first is made. */
export function applyEdits(source: string, edits: Edit[]): string {
  let [result, from] = ['', 0]
  for (const { pos, end, text } of edits.toSorted((a, b) => a.pos - b.pos)) {
    if (pos < from) continue
    result += source.slice(from, pos) + text
    from = end
  }
  return result + source.slice(from)
}

/** Backticks with escapes in them are parsed from a decoded copy, so the offsets inside them are not the command's. */
export function hasOwnSource(
  node: SyntaxNode,
): node is SyntaxNode & { text: string; script: ParsedScript & { source: string } } {
  return 'script' in node && node.script?.source !== undefined
}
