import type { Edit, Range } from './pass.ts'

/** Returns what gives any part of the text with the edits inside it made. Of two on one range, the first is the outer. */
export function renderer(text: string, edits: readonly Edit[]): (range: Range) => string {
  // An insertion comes before what starts at its place.
  const sorted = edits.toSorted(
    (a, b) => a.pos - b.pos || Number(isInsertion(b)) - Number(isInsertion(a)) || b.end - a.end,
  )
  const open = new Set<Edit>()

  function render({ pos, end }: Range, around?: Edit): string {
    let [result, from] = ['', pos]
    let previous: Edit | undefined
    for (let index = firstFrom(sorted, pos), edit; (edit = sorted[index]) && edit.pos <= end; index++) {
      if (edit.end > end || open.has(edit)) continue
      if (isInsertion(edit) && (edit.pos === around?.pos || edit.pos === around?.end)) continue
      if (edit.pos < from) {
        if (edit.end > from)
          throw new Error(`two rewrites of \`${text.slice(previous?.pos, edit.end).slice(0, 200)}\` overlap`)
        continue
      }
      const outer = (previous = edit)
      open.add(outer)
      result += text.slice(from, outer.pos)
      for (const piece of outer.pieces)
        result += typeof piece === 'string' ? piece : (piece.spell ?? String)(render(piece, outer))
      open.delete(outer)
      from = outer.end
    }
    return result + text.slice(from, end)
  }
  return (range) => render(range)
}

export function replace({ pos, end }: Range, ...pieces: Edit['pieces']): Edit {
  return { pos, end, pieces }
}

export function surround({ pos, end }: Range, before: string, after = ''): Edit {
  return { pos, end, pieces: [before, { pos, end }, after] }
}

function isInsertion({ pos, end }: Range): boolean {
  return pos === end
}

function firstFrom(sorted: Edit[], pos: number): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((sorted[middle]?.pos ?? pos) < pos) low = middle + 1
    else high = middle
  }
  return low
}
