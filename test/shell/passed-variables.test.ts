import { expect, test } from 'vitest'
import { analyse } from '../../src/command/analysis.ts'
import { hintsFor } from '../../src/command/hints/hints.ts'
import { passedVariables, withheldVariables } from '../../src/shell/passed-variables.ts'
import { readVariableNames } from '../../src/shared/variable-names.ts'

const ENVIRONMENT = { GH_TOKEN: 'a', gh_token: 'b', NPM_TOKEN: 'c', EMPTY_KEY: '', DSH_HOME: 'd', PATH: 'e' }

test.each([
  ['GH_TOKEN', ['GH_TOKEN']],
  [' "A_KEY"，$B ${C}、%D%; $env:E\nA_KEY', ['A_KEY', 'B', 'C', 'D', 'E']],
  [
    ['A, B', ''],
    ['A', 'B'],
  ],
  ['GH_TOKEN=abc', undefined],
  ['*_TOKEN', undefined],
  [[1], undefined],
])('the setting %j reads as %j', (saved, names) => {
  expect(readVariableNames(saved)).toEqual(names)
})

test('only removed variables are passed, and the exact spelling comes first', () => {
  expect(passedVariables(ENVIRONMENT, ['GH_TOKEN', 'npm_token', 'PATH', 'ABSENT_KEY'])).toEqual({
    GH_TOKEN: 'a',
    NPM_TOKEN: 'c',
  })
})

test.each([
  ['npm publish', 'Failed to replace env in config: ${NPM_TOKEN}', [], 'NPM_TOKEN is'],
  ['curl -fH "x: ${GH_TOKEN}$NPM_TOKEN" x', '401', [], 'GH_TOKEN, NPM_TOKEN are'],
  ['gh pr list', 'bad GH_TOKEN', ['GH_TOKEN'], undefined],
  ['GH_TOKEN=x gh pr list', 'bad GH_TOKEN', [], undefined],
  ['gh --help', 'GH_TOKEN: a token', [], undefined],
  ["echo '$GH_TOKEN'", '', [], undefined],
  ['grep GH_TOKEN file', '', [], undefined],
  ['x', 'MY_GH_TOKEN EMPTY_KEY DSH_HOME PATH OTHER_TOKEN', [], undefined],
])('the note for %j with the output %j', async (command, stderr, passEnv, start) => {
  const ended = { language: 'bash', isFresh: true, exitCode: 1, stdout: '', stderr } as const
  const analysis = await analyse(command)
  const withheld = () => withheldVariables(ENVIRONMENT, passEnv)
  expect(hintsFor({ ...ended, analysis, withheld })[0]?.split(' set ')[0]).toBe(start)
})
