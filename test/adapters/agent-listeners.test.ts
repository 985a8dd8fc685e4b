import { Context } from '@deepseek-ai/cordis'
import { expect, test, vi } from 'vitest'
import { HostAgent } from '../../src/host/agent.ts'
import { Host } from '../../src/host/host.ts'

const STAGE = 'tools/pre-execute'

function setUp() {
  const ctx: any = new Context()
  const host = new Host(ctx)
  const [one, other] = ['one', 'other'].map((id) => new HostAgent(host, { id } as any))
  const passed: string[] = []
  const noting = (name: string) => (_call, next) => (passed.push(name), next())
  async function call({ raw }: HostAgent) {
    await ctx.waterfall(STAGE, { agent: raw }, async () => ({ kind: 'allow' }))
    return passed.splice(0)
  }
  return { ctx, host, one, other, noting, call }
}

test("a call passes its own agent's listeners, the latest first, ahead of another plugin's", async () => {
  const { ctx, one, other, noting, call } = setUp()
  other.intercept(STAGE, noting('other'))
  ctx.on(STAGE, noting('plugin'), { prepend: true })
  const stop = one.intercept(STAGE, noting('first'))
  one.intercept(STAGE, noting('second'))
  expect(await call(one)).toEqual(['second', 'first', 'plugin'])
  stop()
  expect(await call(one)).toEqual(['second', 'plugin'])
  expect(await call(other)).toEqual(['other', 'plugin'])
})

test('DSH holds one listener however many agents there are, and none after the last', () => {
  const { ctx, one, other, noting } = setUp()
  const stops = [one, one, other].map((agent) => agent.intercept(STAGE, noting('any')))
  const held = () => ctx.events.dispatch('waterfall', [STAGE]).length
  expect(held()).toBe(1)
  for (const stop of stops) stop()
  expect(held()).toBe(0)
})

test("an event reaches its own agent's listeners, also past one that throws", () => {
  const { ctx, host, one, other } = setUp()
  const warn = vi.spyOn(host, 'warn').mockReturnValue()
  const heard = []
  one.onEvent(() => {
    throw new Error('broken')
  })
  for (const agent of [one, other]) agent.onEvent(({ type }) => heard.push([agent.id, type]))
  ctx.emit('session/event', { id: 'one' }, { type: 'turn/start' })
  expect(heard).toEqual([['one', 'turn/start']])
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('broken'))
})
