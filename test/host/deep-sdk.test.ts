import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { runCode, startDsh, type Agent, type Dsh } from '../support/index.ts'

const ROOT = join(import.meta.dirname, '..', '..')

let dsh: Dsh

beforeAll(async () => {
  dsh = await startDsh({ plugins: [join(ROOT, 'test', 'fixtures', 'deep', 'fifty.ts')], config: { deepMode: true } })
})
afterAll(() => dsh?.stop())

const load = (names: string[]) => runCode(`await tools.deep_ptc_tools(${JSON.stringify({ action: 'load', names })})`)
const declared = (prompt: string) => [...new Set(prompt.match(/(?<=^ {2})\w+(?=: )/gm))]
const fixtureTools = (prompt: string) =>
  declared(prompt).filter((name) => /_(create|get|list|update|archive)$/.test(name) && name !== 'job_list')
const firstPrompt = async (agent: Agent) => (await agent.turn()).requests[0].system

async function wholePrompt() {
  await dsh.updateSettings({ compactToolCatalog: false })
  try {
    return await firstPrompt(await dsh.createAgent({ preset: 'code' }))
  } finally {
    await dsh.updateSettings({ compactToolCatalog: true })
  }
}

test('saves the prompt bytes that docs/deep-mode.md states, with 50 plugin tools', async () => {
  const whole = await wholePrompt()
  const compact = await firstPrompt(await dsh.createAgent({ preset: 'code' }))
  expect([fixtureTools(whole).length, fixtureTools(compact).length]).toEqual([50, 0])
  expect(declared(compact)).toEqual(declared(whole).filter((name) => !fixtureTools(whole).includes(name)))

  const saved = Buffer.byteLength(whole) - Buffer.byteLength(compact)
  console.log(
    `system prompt: ${Buffer.byteLength(whole)} bytes whole, ${Buffer.byteLength(compact)} compact, ${saved} saved`,
  )
  expect(readFileSync(join(ROOT, 'docs', 'deep-mode.md'), 'utf8')).toContain(`${saved.toLocaleString('en-US')} bytes`)
})

test('declares a tool from the step after its load, and keeps the last 12 across a resume', async () => {
  const names = fixtureTools(await wholePrompt()).slice(0, 13)
  const agent = await dsh.createAgent({ preset: 'code' })
  const { requests } = await agent.turn([
    load(names.slice(0, 6)),
    load(names.slice(6, 12)),
    load([names[0], names[12], 'read']),
  ])
  const lastTwelve = names.toSpliced(1, 1)
  expect(requests.map(({ system }) => fixtureTools(system))).toEqual([
    [],
    names.slice(0, 6),
    names.slice(0, 12),
    lastTwelve,
  ])
  expect(fixtureTools(await firstPrompt(await agent.resume()))).toEqual(lastTwelve)
})

test('a tool that is not loaded can still be called', async () => {
  const agent = await dsh.createAgent({ preset: 'code' })
  expect((await agent.turn([runCode(`return await tools.order_get({ id: '7' })`)])).results[0].text).toBe('get 7')
})

test('leaves alone an SDK section that another plugin rewrote, and says so', async () => {
  const agent = await dsh.createAgent({ preset: 'code' })
  await agent.evaluate((_ctx, own) => {
    own.ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
      const assembly = await next()
      assembly.sections.find(({ name }) => name === 'tools:sdk').text += '\nA rival was here.'
      return assembly
    })
  })
  const prompt = await firstPrompt(agent)
  expect([fixtureTools(prompt).length, prompt.includes('A rival was here.')]).toEqual([50, true])
  expect((await agent.command('/deep')).text).toContain('another plugin rewrote it')
})

test('leaves the tool list of the standard preset whole', async () => {
  const [request] = (await (await dsh.createAgent()).turn()).requests
  expect(request.toolNames).toEqual(expect.arrayContaining(fixtureTools(await wholePrompt())))
})

test("takes a new tool of DSH's preset for DSH's own, and one agent's tool for a plugin's", async () => {
  const agent = await dsh.createAgent({ preset: 'code' })
  await agent.evaluate(async (ctx, own) => {
    const { createScope, scopeParentOf } = await import('@deepseek-ai/dsh-scope' as string)
    const preset = createScope(ctx, scopeParentOf(own))
    const read = ctx.tools.get('read', own)
    globalThis.removeNewTool = preset.ctx.get('tools').register({ ...read, name: 'next_version' })
    own.ctx.get('tools').register({ ...read, name: 'one_agent' })
  })
  onTestFinished(() => dsh.evaluate(() => void globalThis.removeNewTool()))
  const names = declared(await firstPrompt(agent))
  expect([names.includes('next_version'), names.includes('one_agent')]).toEqual([true, false])
})
