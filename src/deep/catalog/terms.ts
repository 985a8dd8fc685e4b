import { GLOSSARY } from './glossary.ts'

const HAN_RUN = /\p{Script=Han}+/gu
const GLOSSED = new RegExp([...GLOSSARY.map(([{ source }]) => source), '帮我|一[个下]|的'].join('|'), 'g')
const STOP_WORDS = new Set(
  'a an and are as at be by can for from i in is it its me my of on one or that the this to tool use with you'.split(
    ' ',
  ),
)

/** One thing that a text speaks of, in each of its spellings. */
export type Idea = string[]

/** What a query, a name or a description speaks of. */
export function ideasIn(raw: string): Idea[] {
  let text = raw.normalize('NFKC')
  const ideas: Idea[] = []
  if (text.match(HAN_RUN)) {
    for (const [chinese, english] of GLOSSARY) if (chinese.test(text)) ideas.push(wordsOf(english))
    // What the glossary knows must not count a second time, as a pair of characters.
    text = text.replace(GLOSSED, ' ')
  }
  const terms = [...wordsOf(text.replace(HAN_RUN, ' ')), ...(text.match(HAN_RUN) ?? []).flatMap(characterPairs)]
  return [...ideas, ...terms.map((term) => [term])]
}

function wordsOf(text: string): string[] {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? []
  return words
    .flatMap((word) => [...new Set([word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)])])
    .map((word) => singular(word.toLowerCase()))
    .filter((word) => !STOP_WORDS.has(word))
}

function singular(word: string): string {
  return word.replace(/(?<=..)ies$/, 'y').replace(/(?<=ch|sh|ss|x)es$|(?<=..[^s])s$/, '')
}

/** Chinese has no spaces, and most of its words have two characters. */
function characterPairs(run: string): string[] {
  const characters = [...run]
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second)
}
