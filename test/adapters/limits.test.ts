import { expect, test } from 'vitest'
import { Host } from '../../src/host/host.ts'
import { callLimits } from '../../src/host/limits.ts'

const options = { name: '@deepseek-ai/dsh-spill-policy' }

test.each([
  ["DSH 0.1's bytes", [{ options, fiber: { config: { maxInlineBytes: 9000 } } }], 9000],
  ["DSH 0.2's tokens", [{ options, fiber: { config: { maxInlineTokens: 3000 } } }], 12_000],
  ['a policy that is off', [{ options, disabled: true }], Infinity],
  ['a policy that cannot be read', [{ options: { name: 'other' } }], 50_000],
])('the limit on a result follows %s', (_name, rows, resultBytes) => {
  const services = {
    shell: { resolve: () => ({ stdoutMaxBytes: 500, timeoutMs: 7000 }) },
    loader: { entries: () => rows },
  }
  const host = new Host({ get: (name: string) => services[name] } as any)
  expect(callLimits(host)).toEqual({ timeoutMs: 7000, streamBytes: 500, fileBytes: 64 * 1024 * 1024, resultBytes })
})

test("the limit on a stream's file is read from DSH 0.2's live value", () => {
  const shell = { resolve: () => ({ timeoutMs: 1 }), config: { maxSpillBytes: { get: () => 1234 } } }
  expect(callLimits(new Host({ get: (name: string) => (name === 'shell' ? shell : undefined) } as any)).fileBytes).toBe(
    1234,
  )
})
