import { expect, test } from 'vitest'
import { en } from '../../src/ui/locales/en.ts'
import { zh } from '../../src/ui/locales/zh.ts'

function placeholders(dictionary: Record<string, string>) {
  return Object.fromEntries(Object.entries(dictionary).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]))
}

test('both languages have the same sentences, with the same placeholders', () => {
  expect(placeholders(zh)).toStrictEqual(placeholders(en))
})
