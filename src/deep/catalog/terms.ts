import { GLOSSARY } from './glossary.ts'

const HAN_RUN = /\p{Script=Han}+/gu
const STOP_WORDS = new Set(
  'a an and are as at be by can for from i in is it its me my of on one or that the this to tool use with you'.split(
    ' ',
  ),
)

/** The search terms of a query, a name or a description. */
export function termsOf(raw: string): string[] {
  const text = raw.normalize('NFKC')
  const runs = text.match(HAN_RUN) ?? []
  const glosses =
    runs.length > 0 ? GLOSSARY.filter(([chinese]) => chinese.test(text)).map(([, english]) => english) : []
  return [...wordsOf([text.replace(HAN_RUN, ' '), ...glosses].join(' ')), ...runs.flatMap(characterPairs)]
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
