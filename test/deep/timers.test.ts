import { runInNewContext } from 'node:vm'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { longestTimerMs } from '../../src/deep/waiting/timers.ts'

const SEED = 7
const SLEEP = 'const sleep = (ms: number) => new Promise<void>((done) => setTimeout(done, ms));'

test.each([
  ['await new Promise((r) => setTimeout(r, 10_000))', 10_000],
  ['setInterval(tick, 6e3); setTimeout(tick, 5)', 6000],
  ['globalThis.setTimeout(f, 60 * 1000)', 60_000],
  ['const SECOND = 1000 as const; let wait = 7 * SECOND; setTimeout(f, wait)', 7000],
  [`${SLEEP} await sleep(8000)`, 8000],
  [`${SLEEP} await pause(9); function pause(seconds) { return sleep(seconds * 1000) }`, 9000],
  ['const nap = (ms = 6000) => new Promise((r) => setTimeout(r, ms)); await nap()', 6000],
  ["const { setTimeout: sleep } = await import('node:timers/promises'); await sleep(6000)", 6000],
  ["const { setTimeout } = await import('timers/promises'); await setTimeout(10, 9000)", 10],
  ["await (await import('node:timers/promises')).scheduler.wait(6000)", 6000],
  ['const later = setTimeout; later(f, 6000)', 6000],
  ['Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6000)', 6000],
  ['{ const ms = 9000 } { const ms = 10; setTimeout(f, ms) }', 10],
])('%s waits %i ms', (program, ms) => expect(longestTimerMs(program)).toBe(ms))

test.each([
  '// setTimeout(f, 9000)',
  "await tools.write({ content: 'setTimeout(f, 9000)' }); `sleep(9000)`; /setTimeout(f, 9000)/",
  'let ms = 9000; ms = 1; setTimeout(f, ms)',
  'let ms = 9000; [ms] = [1]; setTimeout(f, ms)',
  'var ms = 9000; { var ms = 1 } setTimeout(f, ms)',
  'const ms = 9000; list.map((ms) => setTimeout(f, ms))',
  'const ms = 9000; try {} catch (ms) { setTimeout(f, ms) }',
  'const ms = 9000; for (const ms of list) setTimeout(f, ms)',
  'setTimeout(f, Math.min(9000, limit))',
  'setTimeout(f, Math.random() * 9000)',
  'setTimeout(...pair, 9000)',
  'socket.setTimeout(9000, 9000)',
  'const setTimeout = () => {}; setTimeout(f, 9000)',
  'const sleep = (ms) => { ms = 1; setTimeout(f, ms) }; sleep(9000)',
  'const sleep = (ms) => { if (ms > 100) return; setTimeout(f, ms) }; sleep(9000)',
  'await sleep(9000)',
  'const a = b, b = a; setTimeout(f, a)',
  'setTimeout(f, 9000',
])('%s has no certain timer', (program) => expect(longestTimerMs(program)).toBe(0))

test('reads plain sleeps in Python', () => {
  expect(longestTimerMs('import asyncio\nawait asyncio.sleep(7.5)\ntime.sleep(2)', 'python')).toBe(7500)
  expect(longestTimerMs('s = """\ntime.sleep(60)\n"""\n# time.sleep(60)\ntime.sleep(n)', 'python')).toBe(0)
})

test('ends on programs built to explode', () => {
  const doubling = Array.from({ length: 80 }, (_, n) => `const c${n + 1} = c${n} + c${n}`).join('\n')
  expect(longestTimerMs(`const c0 = 1\n${doubling}\nsetTimeout(f, c80)`)).toBe(0)
  expect(longestTimerMs(`function f(n) { setTimeout(g, 1); ${'f(n);'.repeat(300)} } f(1)`)).toBe(1)
})

const amount = fc.letrec<{ sum: string }>((tie) => ({
  sum: fc.oneof(
    { maxDepth: 3 },
    fc.integer({ min: 1, max: 200 }).map(String),
    fc.tuple(tie('sum'), fc.constantFrom('+', '*'), tie('sum')).map((parts) => `(${parts.join(' ')})`),
  ),
})).sum

const CERTAIN = [
  (ms: string) => `setTimeout(f, ${ms})`,
  (ms: string) => `const wait = ${ms}; setInterval(f, wait)`,
  (ms: string) => `const sleep = (ms) => setTimeout(f, ms); sleep(${ms})`,
  (ms: string) => `outer(${ms}); function outer(ms) { inner(ms + 1) } function inner(ms) { setTimeout(f, ms) }`,
  (ms: string) => `const ms = 999999; { const ms = ${ms}; setTimeout(f, ms) }`,
  (ms: string) => `f('setTimeout(f, ${ms})') /* setTimeout(f, ${ms}) */`,
]
const UNCERTAIN = [
  (ms: string) => `let ms = ${ms}; ms = 0; setTimeout(f, ms)`,
  (ms: string) => `const ms = ${ms}; [0].forEach((ms) => setTimeout(f, ms))`,
  (ms: string) => `const sleep = (ms) => setTimeout(f, Math.min(ms, 1)); sleep(${ms})`,
  (ms: string) => `const sleep = (ms) => ms < 3 && setTimeout(f, ms); sleep(${ms})`,
]
const programOf = (shapes: typeof CERTAIN) =>
  fc
    .array(fc.tuple(fc.constantFrom(...shapes), amount))
    .map((parts) => parts.map(([shape, ms]) => `{ ${shape(ms)} }`).join('\n'))

function longestWhenRun(program: string) {
  const delays = [0]
  const note = (_callback: unknown, ms: number) => delays.push(ms < 2 ** 31 ? ms : 0)
  runInNewContext(`'use strict'; ${program}`, { f() {}, setTimeout: note, setInterval: note })
  return Math.max(...delays)
}

test('finds the very delay that running the program sets', () => {
  const property = fc.property(
    programOf(CERTAIN),
    (program) => void expect(longestTimerMs(program)).toBe(longestWhenRun(program)),
  )
  return fc.assert(property, { seed: SEED })
})

test('never finds more than running the program sets', () => {
  const property = fc.property(programOf([...CERTAIN, ...UNCERTAIN]), (program) => {
    expect(longestTimerMs(program)).toBeLessThanOrEqual(longestWhenRun(program))
  })
  return fc.assert(property, { seed: SEED })
})

test('text in a string is never a timer', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), fc.string(), (before, after) => {
    expect(longestTimerMs(`setTimeout(f, 1); f(${JSON.stringify(`${before}setTimeout(f, 9000)${after}`)})`)).toBe(1)
  })
  return fc.assert(property, { seed: SEED })
})
