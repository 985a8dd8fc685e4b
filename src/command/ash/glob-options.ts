// `shopt -s nullglob` and `globstar`. In a text that names them, each glob is expanded by a step that obeys them.
import type { Command, Word } from 'unbash'
import { singleQuote } from '../script.ts'
import { literalOf } from '../words.ts'
import { atomsOf } from './atoms.ts'
import { expandBraces, piecesOf, type Items } from './braces.ts'
import { isPure, type Pieces, type Translation } from './translation.ts'

const OPTION = /^(?:nullglob|globstar)$/
const NAMES_OPTION = /\bshopt .*\b(?:nullglob|globstar)\b/
const ADVICE = 'use `find` for `**`, and `[ -e "$f" ] || continue` for a glob without a match'
const WITHOUT: Record<string, string | undefined> = Object.assign(Object.create(null), {
  dotglob: 'add the glob `.[!.]*`',
  inherit_errexit: 'write `$(set -e; …)` where it matters',
  lastpipe: 'write `< <(command)`',
  nocasematch: 'compare `${x,,}`',
})

export function translateShopt(translation: Translation, command: Command): void {
  const [flag = '', ...names] = command.args.map((word) => literalOf(word) ?? '')
  const { analysis, target } = translation
  // Only on Windows has ash an option of that name.
  const isOwn = (name: string): boolean => name === 'nocaseglob' && target.windows !== undefined
  const missing = names.find((name) => !OPTION.test(name) && !isOwn(name))
  if (!/^-[su]$/.test(flag) || names.length === 0) return translation.refuse(command, 'here shopt takes only -s or -u')
  if (missing !== undefined)
    return translation.refuse(command, `there is no ${missing}; ${WITHOUT[missing] ?? 'leave it out'}`)
  // The globs of other code in the same shell would not obey.
  if (!target.isFresh || analysis.calls.some(({ name }) => /^(?:source|\.|eval)$/.test(name.text)))
    return translation.refuse(command, `here it works only in a fresh shell without \`source\` or \`eval\`; ${ADVICE}`)
  const isOn = flag === '-s'
  const settings = names.map((name) =>
    isOwn(name) ? `set ${isOn ? '-' : '+'}o ${name}` : `__dsh_${name}=${isOn ? 1 : ''}`,
  )
  translation.replace(command, `{ ${settings.join('; ')}; }`)
}

/** Tells whether the word is such a glob. In a list, so is a variable that may hold one. */
export function translateGlob(translation: Translation, word: Word, isInList: boolean): boolean {
  if (!NAMES_OPTION.test(translation.wholeText)) return false
  const atoms = atomsOf(word)
  const isVariable = isInList && /^\$(?:\w+|\{\w+\})$/.test(word.text)
  if (!isVariable && !/[*?]|\[.+\]/.test(shapeOf(atoms))) return false
  const choices = translation.attempt(word, () => expandBraces(atoms)) ?? []
  const lists = choices.map((items) =>
    translation.step(word, ...(isVariable ? [`__dsh_glob ${word.text}`] : stepFor(translation, word, items))),
  )
  const all = translation.step(word, `__dsh_text "${lists.map((list) => `$${list}`).join('')}"`)
  translation.splice(translation.hostOf(word), word, all)
  return true
}

function stepFor(translation: Translation, word: Word, items: Items): Pieces {
  // No piece may be the whole word, or it would bring the splice with it.
  const code = (part: Items): Pieces =>
    piecesOf(part.map((item) => (typeof item === 'object' && /[*?[]/.test(item.bare ?? '') ? (item.bare ?? '') : item)))
  const stars = [...shapeOf(items).matchAll(/(?<=^|\/)\*\*(?=\/|$)/g)]
  const at = stars[0]?.index
  if (at === undefined) return ['__dsh_glob ', ...code(items)]
  if (stars.length > 1 || !isPure(word))
    translation.refuse(word, 'here a glob takes one `**`, and no command; use `find`')
  const quoted = (part: Items): Pieces => [
    " ''",
    ...code(part)
      .slice(0, -1)
      .map((piece) => (typeof piece === 'string' ? singleQuote(piece) : { ...piece, spell: singleQuote })),
  ]
  return ['__dsh_glob_tree', ...quoted(items.slice(0, at)), ...quoted(items.slice(at + 2)), ' "$@"']
}

/** One character for each item. A quoted part that ends in a slash counts as one. */
function shapeOf(items: Items): string {
  return items
    .map((item) =>
      typeof item === 'string'
        ? 'x'
        : (item.bare?.[0] ?? (item.node && 'text' in item.node && /\/["']$/.test(item.node.text ?? '') ? '/' : 'x')),
    )
    .join('')
}
