import { expect, test } from 'vitest'
import { approvalReason } from '../../../src/services/escalation/approval-reason.ts'

const request = { mode: 'danger-full-access', justification: 'Why.' }

test.each([
  ['ls\n', undefined, ''],
  ['ls', {}, ' · Command: ls'],
  ['echo a # b\r\necho c', undefined, ' · The command has 2 lines, split at ⏎: echo a # b ⏎ echo c'],
  ['echo a\u202Eb\rc', undefined, ' · Command: echo a<U+202E>b<U+000D>c'],
  [
    `${'x'.repeat(1993)}\n# tidy\nrm a`,
    undefined,
    ` · 5 more characters, at […], are not shown here. To read all of it line by line, open this call in the conversation. · The command has 3 lines, split at ⏎: ${'x'.repeat(1400)} […] ${'x'.repeat(588)} ⏎ # tidy ⏎ rm a`,
  ],
])('the reason names what the prompt would hide (%#)', (command, parent, ending) => {
  const { en } = approvalReason(request, { parent } as any, { command, directory: '/w' })
  expect(en).toBe(`escalate sandbox to danger-full-access: Why. · Folder: /w${ending}`)
})
