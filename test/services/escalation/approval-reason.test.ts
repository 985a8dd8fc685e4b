import { expect, test } from 'vitest'
import { approvalReason } from '../../../src/services/escalation/approval-reason.ts'

const request = { mode: 'danger-full-access', justification: 'Why.' }

test.each([
  ['ls\n', undefined, ''],
  ['ls', {}, ' · Command: ls'],
  ['echo a # b\r\necho c', undefined, ' · The command has 2 lines, split at ⏎: echo a # b ⏎ echo c'],
  ['echo a\u202Eb\rc', undefined, ' · Command: echo a<U+202E>b<U+000D>c'],
  ['x'.repeat(2005), {}, ` · Command: ${'x'.repeat(2000)} · 5 more characters are not shown here.`],
])('the reason names what the prompt would hide (%#)', (command, parent, ending) => {
  const { en } = approvalReason(request, { parent } as any, { command, directory: '/w' })
  expect(en).toBe(`escalate sandbox to danger-full-access: Why. · Folder: /w${ending}`)
})
