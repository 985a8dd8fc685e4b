import { termsOf } from './terms.ts'

const NAME_BOOST = 3
const MIN_PREFIX_LENGTH = 4
const MIN_FUZZY_LENGTH = 6

interface Searchable {
  name: string
  description: string
}

/** The items that match, best first. A blank query lists them all by name. */
export async function matching<Item extends Searchable>(items: Item[], query: string): Promise<Item[]> {
  if (query.trim() === '') return items.toSorted((a, b) => (a.name < b.name ? -1 : 1))
  const { default: MiniSearch } = await import('minisearch')
  const index = new MiniSearch({ fields: ['name', 'description'], tokenize: termsOf })
  index.addAll(items.map(({ name, description }, id) => ({ id, name, description })))
  const hits = index.search(query, {
    boost: { name: NAME_BOOST },
    prefix: (term) => term.length >= MIN_PREFIX_LENGTH,
    fuzzy: (term) => term.length >= MIN_FUZZY_LENGTH && 1,
  })
  return hits.flatMap(({ id }) => items[id as number] ?? [])
}
