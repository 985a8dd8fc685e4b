import { expect, test } from 'vitest'
import { formatPreferences, parsePreferences, parseSeconds } from '../../src/ui/row/typed-values.ts'

test.each([
  ['5', 5],
  [' 600 ', 600],
  ['30s', 30],
  ['３０ 秒', 30],
  ['  ', ''],
])('%j seconds is saved as %j', (text, value) => {
  expect(parseSeconds(text)).toEqual({ value })
})

test.each(['4', '601', 'soon', '2m', 's'])('%j seconds is refused', (text) => {
  expect(parseSeconds(text)).toMatchObject({ details: { min: 5, max: 600 } })
})

test('preferences are read with blank lines, tight spacing and full-width signs, and written back', () => {
  const { value } = parsePreferences(' a>b \r\n\nc ＞ d\ne》f') as any
  expect(formatPreferences(value)).toBe('a > b\nc > d\ne > f')
})

test.each(['a', 'a >', 'a > b > c', 'a b > c'])('the line %j is refused by its number', (line) => {
  expect(parsePreferences(`x > y\n${line}`)).toMatchObject({ details: { line: 2 } })
})
