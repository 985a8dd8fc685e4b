import { expect, test } from 'vitest'
import { formatPreferences, parseNames, parsePreferences, parseSeconds } from '../../src/ui/row/typed-values.ts'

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

test.each(['a', 'a >', 'a > b > c', 'a b > c', 'a > a'])('the line %j is refused by its number', (line) => {
  expect(parsePreferences(`x > y\n${line}`)).toMatchObject({ details: { line: 2 } })
})

// Made up, in the shapes of real ones.
test.each([
  `ghp_${'x7Kq2LmZp9'.repeat(3)}`,
  `hf_${'QzRtwYbNcV'.repeat(3)}`,
  `github_pat_${'11AB3CD5E0'.repeat(2)}_${'aZ3'.repeat(19)}`,
  'a1b2c3d4e5f6'.repeat(3),
  `AKIA${'EXAMPLE7'.repeat(2)}`,
])('%s is taken for a secret, and is not repeated', (token) => {
  expect(parseNames(`GH_TOKEN, ${token}`)).toEqual({ error: 'passEnv.secret', details: {} })
})

test.each([
  'AWS_SECRET_ACCESS_KEY',
  'npm_config_authToken',
  'ORG_GRADLE_PROJECT_signingInMemoryKeyPassword',
  'ORG_GRADLE_PROJECT_s3BucketOauth2Secret',
  'SENDGRIDPRODUCTIONAPIKEY',
  'ConnectionStrings__DefaultConnection',
])('%s is a name', (name) => expect(parseNames(name)).toEqual({ value: [name] }))
