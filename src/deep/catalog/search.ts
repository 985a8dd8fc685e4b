import { ideasIn } from './terms.ts'

const NAME_BOOST = 2
const MIN_PREFIX_LENGTH = 4
const MIN_FUZZY_LENGTH = 6
/** Verbs that fit almost any tool. In "get weather" it is the weather that tells them apart. */
const VAGUE_TERMS = new Set('get query look up lookup check show make do run'.split(' '))
const VAGUE_WEIGHT = 0.3

interface Searchable {
  name: string
  description: string
}

/** The items that match, best first, each with its score times `favour`. A blank query lists them all. */
export async function matching<Item extends Searchable>(
  items: Item[],
  query: string,
  favour: (item: Item) => number = () => 1,
): Promise<Item[]> {
  if (query.trim() === '') return items.toSorted((a, b) => favour(b) - favour(a) || (a.name < b.name ? -1 : 1))
  const { default: MiniSearch } = await import('minisearch')
  const index = new MiniSearch({ fields: ['name', 'description'], tokenize: (text) => ideasIn(text).flat() })
  index.addAll(items.map(({ name, description }, id) => ({ id, name, description })))
  const scoresOf = (term: string): Map<number, number> => {
    const hits = index.search(term, {
      tokenize: (whole) => [whole],
      boost: { name: NAME_BOOST },
      prefix: term.length >= MIN_PREFIX_LENGTH,
      fuzzy: term.length >= MIN_FUZZY_LENGTH && 1,
    })
    return new Map(hits.map(({ id, score }) => [id as number, score * (VAGUE_TERMS.has(term) ? VAGUE_WEIGHT : 1)]))
  }
  const ideas = ideasIn(query).map((spellings) => spellings.map(scoresOf))
  const scored = items.map((item, id) => {
    // An idea counts once, however many of its spellings match. Meeting more of the ideas outweighs a strong one.
    const met = ideas.map((spellings) => Math.max(...spellings.map((scores) => scores.get(id) ?? 0))).filter(Boolean)
    return { item, score: met.reduce((sum, score) => sum + score, 0) * met.length * favour(item) }
  })
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item)
}
