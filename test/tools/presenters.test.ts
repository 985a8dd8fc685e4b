import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { presentCall, presentResult } from '../../src/tools/presenters.ts'
import { RunShellTool } from '../../src/tools/run-shell-tool.ts'
import { PromptService } from '../../src/index.ts'
import { renderValue } from '../../src/tools/render.ts'

const PROMOTED = '[still running after 5ms; moved to background job bash-1]'
const resultOf = (text: string, isError = false) => ({ isError, content: [{ type: 'text', text }] })
const fenced = (text: string) => ({ card: 'generic', content: [{ type: 'text', text }] })

test.each([
  [
    { command: 'ls', description: 'List', workdir: 'a' },
    { card: 'terminal', title: 'ls', description: 'List', cwd: 'a' },
  ],
  [
    { command: 'ls', description: 7, workdir: null },
    { card: 'terminal', title: 'ls' },
  ],
  [
    { command: 'ls', run_in_background: true },
    { card: 'generic', title: 'ls', kind: 'execute', rawInput: 'ls', content: [] },
  ],
  [{ command: 7 }, undefined],
  [null, undefined],
])('the card of the call %j', (args, card) => {
  expect(presentCall(args)).toStrictEqual(card)
})

test.each([
  [{}, resultOf('a\n[exit code: 2]'), { card: 'terminal', output: 'a', exitCode: 2 }],
  [null, resultOf('a\n[killed by signal: SIGTERM]'), { card: 'terminal', output: 'a', signal: 'SIGTERM' }],
  [{}, resultOf(PROMOTED), fenced(`\`\`\`console\n${PROMOTED}\n\`\`\``)],
  [{ run_in_background: true }, resultOf('started'), fenced('```console\nstarted\n```')],
  [{}, resultOf('```\n# not a heading', true), fenced('````console\n```\n# not a heading\n````')],
  [{}, { isError: false, content: [] }, undefined],
])('the card of result %#', (args, result, card) => {
  expect(presentResult(args, result)).toStrictEqual(card)
})

test('the card shows how the command really ended, whatever it printed', async () => {
  const lookAlike = fc.constantFrom('\n', 'x', '[exit code: 9]', '[killed by signal: SIGHUP]', PROMOTED)
  const stream = fc.record({ text: fc.string({ unit: lookAlike, maxLength: 3 }), truncated: fc.boolean() })
  const ending = fc.constantFrom({ exitCode: 0 }, { exitCode: 1 }, { signal: 'SIGKILL' })
  const runShell = new RunShellTool(
    undefined,
    {} as any,
    undefined,
    undefined,
    new PromptService(undefined),
  ).definition(undefined)
  const property = fc.property(stream, stream, ending, (stdout, stderr, end) => {
    const value: any = { kind: 'foreground', exitCode: null, signal: null, stdout, stderr, ...end }
    for (const text of [renderValue(value, true), runShell.output.render({}, value)[0].text]) {
      expect(presentResult({}, resultOf(text))).toEqual({ card: 'terminal', output: expect.any(String), ...end })
    }
  })
  const only = (text: string) => ({ text, truncated: false })
  await fc.assert(property, { seed: 6, numRuns: 500, examples: [[only('[exit code: 9]'), only(''), { exitCode: 0 }]] })
})
