// Puts the functions that passes ask for in front of calls.
import type { CommandArgument, SyntaxNode } from 'unbash'
import { ancestorsOf, nodesOf } from './analysis.ts'
import { surround } from './edits.ts'
import { LAUNCHER_PATTERNS } from './launchers.ts'
import type { Analysis, Edit, Range, SimpleCall, Target, Wrapper } from './pass.ts'
import { library } from './script.ts'
import { BUILTINS, literalOf, wordsOf } from './words.ts'
import wrappersFile from './wrappers.sh'

const PICKER = library(wrappersFile, { ...LAUNCHER_PATTERNS, BUILTINS: [...BUILTINS].map((name) => `'${name}'`) })
/** Enough for the program behind several launchers. */
const MAX_PICKED_WORDS = 16
/** Stands for the words that cannot be expanded twice. */
const UNSEEN = '__dsh_unseen'

/** `render` gives a part of the text with the passes' own edits. */
export function applyWrappers(
  analysis: Analysis,
  target: Target,
  wrappers: Wrapper[],
  render: (range: Range) => string,
): { edits: Edit[]; preludes: string[] } {
  const preludes = new Set<string>()
  const picks = new Map<SyntaxNode, string[]>()
  // An array, because `set -a` cannot export one.
  const whereDefined = (name: string, otherwise: string): string => {
    if (target.language === 'busybox') return name
    preludes.add(`${name}=(${name})`)
    return otherwise ? `"\${${name}-${otherwise}}"` : `\${${name}+"${name}"}`
  }

  const wordFor = ({ call, name, test = ':', mayTravel }: Wrapper): string => {
    const words = call.program === undefined ? wordsToPick(call, render) : undefined
    if (words === undefined) return mayTravel ? whereDefined(name, '') : name
    // A pick inside a pipeline or behind `&` would cost the program its process, and `$!` its meaning.
    const parent = analysis.parentOf(call.node)
    const place = parent?.type === 'Pipeline' ? parent : call.node
    const earlier = picks.get(place) ?? []
    preludes.add(PICKER)
    const enclosing = analysis.outer ?? ancestorsOf(analysis, place).find(({ type }) => type === 'Function')
    const pick = enclosing ? whereDefined('__dsh_pick', ':') : '__dsh_pick'
    picks.set(place, [...earlier, `${pick} ${earlier.length} ${test} ${words} && :; `])
    return `\${__dsh_via${earlier.length}:+"${name}"}`
  }

  const inFront = [...Map.groupBy(wrappers, ({ call }) => call.node)].map(([node, group]) =>
    surround(node.name ?? node, group.map((wrapper) => `${wordFor(wrapper)} `).join('')),
  )
  const around = [...picks].map(([place, lines]) =>
    analysis.parentOf(place)?.type === 'Statement'
      ? surround(place, lines.join(''))
      : surround(place, `{ ${lines.join('')}`, '; }'),
  )
  return { edits: [...around, ...inFront], preludes: [...preludes] }
}

/** The first words, as far as expanding them changes nothing. Undefined unless the program's is one of them. */
function wordsToPick({ node, name }: SimpleCall, render: (range: Range) => string): string | undefined {
  const words = wordsOf(node)
  // The pick is a command, and so sets these anew.
  if (words.some(({ text }) => /\$\{?(?:_\b|PIPESTATUS)/.test(text))) return undefined
  // Behind the program, a wildcard may stand for thousands of names.
  const isMany = ({ pos, text }: CommandArgument): boolean => pos > name.pos && /[*?]/.test(text) && !text.includes('$')
  // Its new text may rely on code that runs after the pick.
  const isRewritten = (word: CommandArgument): boolean => literalOf(word) === undefined && render(word) !== word.text
  const count = words.findIndex(
    (word, index) => index === MAX_PICKED_WORDS || isMany(word) || isRewritten(word) || !canExpandTwice(word),
  )
  const picked = count < 0 ? words : words.slice(0, count)
  return picked.includes(name)
    ? [...picked.map(({ text }) => text), ...(count < 0 ? [] : [UNSEEN])].join(' ')
    : undefined
}

export function canExpandTwice(word: SyntaxNode): boolean {
  return !nodesOf(word).some(hasEffect)
}

function hasEffect(node: SyntaxNode): boolean {
  if (node.type === 'ParameterExpansion') return /\+\+|--|=/.test(node.index?.text ?? '')
  return /^(?:CommandExpansion|ProcessSubstitution|ArithmeticExpansion|Assignment)$/.test(node.type)
}
