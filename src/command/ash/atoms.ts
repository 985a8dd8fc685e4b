// A word as bash sees it before any expansion.
import type { CommandArgument, SyntaxNode } from 'unbash'
import { nodesOf } from '../analysis.ts'
import type { Range } from '../pass.ts'

/** One bare character, a backslash with the next one, or a whole quotation or expansion. */
export interface Atom extends Range {
  bare?: string
  escaped?: string
  node?: SyntaxNode
}

const TRANSPARENT = /^(?:Word|Assignment|Literal|Glob|BraceExpansion)$/

export function atomsOf(word: CommandArgument): Atom[] {
  const isTransparent = ({ type }: SyntaxNode): boolean => TRANSPARENT.test(type)
  const wholes = new Map(
    nodesOf(word, isTransparent).flatMap((node) => (isTransparent(node) ? [] : [[node.pos, node]])),
  )
  const characterAt = (pos: number): string => String.fromCodePoint(word.text.codePointAt(pos - word.pos) ?? 0x5c)
  const atoms: Atom[] = []
  for (let pos = word.pos, end; pos < word.end; pos = end) {
    const node = wholes.get(pos)
    const bare = characterAt(pos)
    const escaped = bare === '\\' ? characterAt(pos + 1) : ''
    end = node?.end ?? Math.min(word.end, pos + bare.length + escaped.length)
    if (escaped !== '\n') atoms.push({ pos, end, ...(node ? { node } : escaped ? { escaped } : { bare }) })
  }
  return atoms
}
