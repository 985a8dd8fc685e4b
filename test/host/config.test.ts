import { afterAll, beforeAll, expect, test } from 'vitest'
import { RPC_TRANSPORT } from '../../src/shared/routes.ts'
import { SETTING_KEYS } from '../../src/shared/settings.ts'
import { startDsh, type Dsh } from '../support/index.ts'

let dsh: Dsh
beforeAll(async () => void (dsh = await startDsh()))
afterAll(() => dsh?.stop())

async function statusAfterStartWith(lines: string) {
  await dsh.restart({ patch: `- id: shell-switch\r\n${lines.replace(/^/gm, '  ').replaceAll('\n', '\r\n')}\r\n` })
  const response = await fetch(new URL(RPC_TRANSPORT.path('status'), dsh.url), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(RPC_TRANSPORT.body('status', {})),
  })
  return (RPC_TRANSPORT.reply(await response.json()) as any).value
}

test('loose spelling is understood', async () => {
  const status = await statusAfterStartWith('config:\n  Dialect: ｂａｓｈ\n  prestart: no\n  foreground_seconds: "30"')
  expect(status).toMatchObject({ problems: [], settings: { dialect: 'bash', prestart: false, foregroundSeconds: 30 } })
})

test.each([
  ['a bad value for every key', `config:${SETTING_KEYS.map((key) => `\n  ${key}: [{ a: 1 }]`).join('')}`, SETTING_KEYS],
  ['a list for config', 'config:\n  - dialect: bash', ['config']],
  ['text for config, and a key beside it', 'config: bash\nprestart: false', ['prestart', 'config']],
])('with %s DSH starts, keeps its own tool, and the cause is named', async (_, lines, keys) => {
  const { problems, forecast } = await statusAfterStartWith(lines)
  expect(problems.map(({ key }) => key)).toEqual(keys)
  expect(forecast).toMatchObject({ placement: 'none', reason: { code: 'bad-setting' } })
  await expect.poll(() => dsh.diagnostics()).toContain(JSON.stringify(forecast.reason.en))
})
