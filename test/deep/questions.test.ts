import { expect, test } from 'vitest'
import { addQuestions } from '../doubles/deep.ts'
import { deepHost } from './deep-host.ts'

const QUESTIONS = [{ id: 'q', question: 'Which?', options: [{ label: 'A' }], multi_select: true }]

async function setUp(generation: '0.1' | '0.2' = '0.2') {
  const { host, load, timers } = await deepHost({ generation })
  const open = addQuestions(host)
  await load()
  const agent = await host.createAgent()
  const call = (args: object, options = {}) =>
    host.call(agent, 'ask_user_question', { questions: QUESTIONS, ...args }, options)
  async function ask(args: object = {}, options = {}) {
    const result = call(args, options)
    await expect.poll(() => open.length, { interval: 1 }).toBe(1)
    return { result, ...open[0] }
  }
  return { host, agent, timers, call, ask }
}

test.each([
  [{}, 120],
  [{ timeout: 10 }, 10],
  [{ timeout: 0.2 }, 1],
  [{ timeout: 301 }, 300],
  [{ timeout: -1 }, 300],
])('%j waits %i seconds, and then the question is pending', async (args, seconds) => {
  const { timeoutMs, settle, result } = await (await setUp()).ask(args)
  expect(timeoutMs).toBe(seconds * 1000)
  settle({ pending: true })
  expect(JSON.parse((await result).text)).toEqual({
    pending: true,
    callId: expect.any(String),
    message: expect.stringContaining('not consent'),
  })
})

test("passes questions and answers on in DSH's shapes", async () => {
  const { request, settle, result } = await (await setUp()).ask()
  expect(request.questions).toEqual([{ id: 'q', question: 'Which?', options: [{ label: 'A' }], multiSelect: true }])
  settle({ answers: [{ id: 'q', selected: ['A'], custom: undefined }] })
  expect((await result).text).toBe('{"answers":[{"id":"q","selected":["A"]}]}')
})

test('a typed reply ends the wait', async () => {
  const { host, agent, ask } = await setUp()
  const { result } = await ask()
  host.steer(agent, 'Take A')
  expect((await result).value).toMatchObject({ pending: true, message: expect.stringContaining('wrote a message') })
})

test('the wait ends at 300 seconds even if the page holds it', async () => {
  const { ask, timers } = await setUp()
  const { result } = await ask()
  for (const [fire, delayMs] of timers) if (delayMs === 300_000) fire()
  expect((await result).value).toMatchObject({ pending: true })
  expect([...timers.values()]).not.toContain(300_000)
})

test('cancelling the turn is an error, not a pending question', async () => {
  const turn = new AbortController()
  const { result } = await (await setUp()).ask({}, { signal: turn.signal })
  turn.abort()
  expect(await result).toMatchObject({ isError: true, text: expect.stringContaining('aborted') })
})

test.each([
  { questions: 'Which?' },
  { questions: [{ id: 'q' }] },
  { timeout: 'soon' },
  { questions: [...QUESTIONS, ...QUESTIONS] },
])('refuses %j', async (args) => {
  expect((await (await setUp()).call(args)).text).toContain('invalid arguments')
})

test('never gives the tool to a subagent that may not ask', async () => {
  const { host, agent } = await setUp()
  host.request(agent)
  const child = await host.createSubagent(agent, { filter: { allow: ['read'] } })
  expect(Object.keys(host.snapshot(child).tools).toSorted()).toEqual(['deep_ptc_tools', 'read'])
})

test('DSH 0.1 keeps its own tool, and /deep says so', async () => {
  const { host, agent, call } = await setUp('0.1')
  expect((await call({})).text).toBe('blocking answer')
  expect((await host.command(agent, '/deep')).text).toContain('Timed questions are unsupported')
})
