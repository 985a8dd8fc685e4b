// The page's source of updates, joined to the wait that answers it.
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { systemClock } from '../../src/base/clock.ts'
import { watch } from '../../src/diagnostics/live/watch.ts'
import type { Subject } from '../../src/shared/live.ts'
import { Updates } from '../../src/ui/live/updates.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms)
const call = (id: string): Subject<'call'> => ({ kind: 'call', sessionId: 's', id })

function start() {
  const values = new Map<string, any>()
  const read = ({ kind, id }: Subject) => values.get(id ?? kind)
  const readers = { call: read, shell: read, deep: read, file: read }
  const page = Object.assign(new EventTarget(), { hidden: false })
  const line = { requests: [] as any[], open: 0, isDown: false }
  const updates = new Updates(async (_operation, request, signal): Promise<any> => {
    line.requests.push(request)
    if (line.isDown) throw new Error('HTTP 502')
    line.open++
    const answer = await watch(readers, request, systemClock, signal)
    line.open--
    signal.throwIfAborted()
    return answer
  }, page)
  updates.start()
  function show(isShown: boolean) {
    page.hidden = !isShown
    page.dispatchEvent(new Event('visibilitychange'))
  }
  return { values, readers, line, updates, show }
}

test('fifty cards of ended calls share one request, and there is none after it', async () => {
  const { values, line, updates } = start()
  for (let index = 0; index < 50; index++) {
    values.set(`c${index}`, { exitCode: index })
    updates.watch(call(`c${index}`), () => {})
  }
  await pass(120_000)
  expect([line.requests.length, line.open, updates.known(call('c49'))]).toEqual([1, 0, { value: { exitCode: 49 } }])
})

test('more cards than one request takes are all read', async () => {
  const { line, updates } = start()
  for (let index = 0; index < 450; index++) updates.watch(call(`c${index}`), () => {})
  await pass(1000)
  expect(line.requests.map(({ subjects }) => subjects.length)).toEqual([200, 200, 50])
})

test('a flood gives at most four updates a second, to its own card alone, and its end is not missed', async () => {
  const { values, line, updates } = start()
  const [flooded, quiet] = [vi.fn(), vi.fn()]
  values.set('quiet', { runningSince: 0 })
  updates.watch(call('flood'), flooded)
  updates.watch(call('quiet'), quiet)
  for (let ms = 0; ms < 5000; ms += 5) {
    values.set('flood', { runningSince: 0, latest: { stdout: String(ms), stderr: '' } })
    await pass(5)
  }
  expect(flooded.mock.calls.length).toBeGreaterThan(15)
  expect(flooded.mock.calls.length).toBeLessThanOrEqual(21)
  expect(quiet).toHaveBeenCalledOnce()

  values.set('flood', { exitCode: 0 }).set('quiet', { exitCode: 1 })
  await pass(1000)
  expect([updates.known(call('flood')).value, line.open]).toEqual([{ exitCode: 0 }, 0])
})

test('a hidden page asks for nothing, and catches up when it is shown', async () => {
  const { values, line, updates, show } = start()
  values.set('job', { runningSince: 0 })
  updates.watch(call('job'), () => {})
  await pass(1000)
  expect(line.open).toBe(1)
  show(false)
  values.set('job', { exitCode: 3 })
  const before = line.requests.length
  await pass(60_000)
  expect([line.requests.length, line.open]).toEqual([before, 0])
  show(true)
  await pass(50)
  expect(updates.known(call('job')).value).toEqual({ exitCode: 3 })
})

test('a refresh does not queue behind a request that waits, and a card that leaves ends the wait', async () => {
  const { values, line, updates } = start()
  const shell = { kind: 'shell', sessionId: 's' } as const
  values.set('job', { runningSince: 0 }).set('shell', 'before')
  const leave = updates.watch(call('job'), () => {})
  updates.watch(shell, () => {})
  await pass(1000)
  values.set('shell', 'after')
  updates.refresh({ kind: 'shell' })
  await pass(100)
  expect([updates.known(shell).value, line.open]).toEqual(['after', 1])
  leave()
  await pass(100)
  expect(line.open).toBe(0)
})

test('a conversation that DSH opens late is found, and one that it never opens is given up', async () => {
  const { values, line, updates } = start()
  const shell = { kind: 'shell', sessionId: 's' } as const
  updates.watch(shell, () => {})
  updates.watch({ kind: 'deep', sessionId: 's' }, () => {})
  await pass(5000)
  values.set('shell', 'bash')
  await pass(300)
  expect(updates.known(shell).value).toBe('bash')
  await pass(60_000)
  expect(line.open).toBe(0)
})

test('a failure puts the value in doubt, and is retried ever more slowly', async () => {
  const { values, line, updates } = start()
  values.set('job', { runningSince: 0 })
  updates.watch(call('job'), () => {})
  await pass(100)
  line.isDown = true
  await pass(120_000)
  expect(updates.known(call('job'))).toEqual({ value: { runningSince: 0 }, isInDoubt: true })
  expect(line.requests.length).toBeLessThan(12)
  line.isDown = false
  await pass(30_000)
  expect(updates.known(call('job'))).toEqual({ value: { runningSince: 0 } })
})

test.each([
  [null, '"subjects" must be a list of 1 to 200'],
  [{ subjects: Array(201).fill(call('c')) }, '"subjects" must be a list of 1 to 200'],
  [{ subjects: [{ kind: 'constructor', sessionId: 's' }] }, '"kind" must be one of'],
  [{ subjects: [null] }, '"kind" must be one of'],
  [{ subjects: [{ kind: 'call', sessionId: 's', id: 7 }] }, 'must be text'],
])('a bad request is refused with the cause (%#)', async (request, message) => {
  await expect(watch(start().readers, request, systemClock, new AbortController().signal)).rejects.toThrow(message)
})
