import { describe, expect, test } from 'vitest'
import { deepHost } from '../deep/deep-host.ts'
import { statusHost } from '../diagnostics/status/status-host.ts'
import { FULL, pluginHost } from '../tools/plugin-host.ts'

describe.each([false, true])('DSH 0.2 with root registries: %s', (rootRegistries) => {
  test.each(['standard', 'ptc'] as const)('the %s preset gets bash in place of pwsh', async (preset) => {
    const { host } = await statusHost({ rootRegistries, mode: 'danger-full-access', config: { prestart: false } })
    const { tools, sdk } = host.request(await host.createAgent({ preset }))
    const names = [...tools, ...sdk].map(({ name }) => name)
    expect(names.filter((name) => name === 'bash' || name === 'pwsh')).toEqual(['bash'])
  })

  test("deep mode's catalog finds a plugin's tool from a program", async () => {
    const { host, load } = await deepHost({ rootRegistries })
    await load()
    const agent = await host.createAgent({ preset: 'ptc' })
    const { isError, text } = await host.call(agent, 'deep_ptc_tools', { action: 'search', query: 'stock quote' })
    expect([isError, text]).toEqual([false, expect.stringContaining('flaky')])
  })
})

test('a DSH that has dropped the private methods behind PTC is reported, for PTC agents only', async () => {
  const { host, why } = await pluginHost({ generation: '0.2', rootRegistries: true, mode: FULL })
  host.ctx.get('tools').registered = undefined
  expect(await why(await host.createAgent({ preset: 'ptc' }))).toContain('it lacks tools.registered')
  expect(await why(await host.createAgent())).toContain('Commands run in Git Bash')
})
