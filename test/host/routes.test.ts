import { afterAll, beforeAll, expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { RPC_TRANSPORT, type Operation } from '../../src/shared/routes.ts'
import { startDsh, type Dsh } from '../support/index.ts'

let dsh: Dsh
beforeAll(async () => void (dsh = await startDsh({ config: { dialect: 'bash' } })))
afterAll(() => dsh?.stop())

/** The reply, or the HTTP status if there is none. */
async function post(operation: Operation, request: object = {}, headers: object = {}): Promise<any> {
  const response = await fetch(new URL(RPC_TRANSPORT.path(operation), dsh.url), {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(RPC_TRANSPORT.body(operation, request)),
  })
  return response.ok ? RPC_TRANSPORT.reply(await response.json()) : response.status
}

test('status reports the installed version and what recent agents got', async () => {
  const agent = await dsh.createAgent()
  const { value } = await post('status')
  expect(value).toMatchObject({ platform: process.platform, version: manifest.version, settings: { dialect: 'bash' } })
  expect(value.recent[0]).toMatchObject({ agentId: agent.id, shell: value.forecast.shell })
})

test('discover, check and test agree on a bash that really starts', async () => {
  const [{ path }] = (await post('discover')).value.shells
  expect((await post('check', { path })).value).toMatchObject({ ok: true, shell: { path } })
  expect((await post('test')).value).toMatchObject({ shell: { path }, version: expect.stringMatching(/^\d+\.\d+/) })
})

test("a page of another origin is stopped by DSH's fence", async () => {
  expect(await post('status', {}, { origin: 'http://example.invalid' })).toBe(403)
})

test('an unknown operation is named', async () => {
  expect((await post('run' as Operation)).error.message).toContain('unknown operation "run"')
})

test('the routes go with the plugin, and come back with it', async () => {
  await dsh.unloadPlugin()
  expect(await post('status')).toBeOneOf([404, 405])
  await dsh.loadPlugin()
  await expect.poll(() => post('status')).toMatchObject({ ok: true })
})
