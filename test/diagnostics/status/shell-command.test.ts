import { describe, expect, test } from 'vitest'
import { GIT_BASH, MSYS2_BASH, statusHost } from './status-host.ts'

async function shellLines(options: Parameters<typeof statusHost>[0]) {
  const { host } = await statusHost(options)
  const { text } = await host.command(await host.createAgent(), '/shell')
  return text.split('\n')
}

test('/shell says that Git Bash stands beside PowerShell while confined', async () => {
  expect(await shellLines({})).toEqual([
    "Shell: Git Bash, beside DSH's own tool",
    `Path: ${GIT_BASH}`,
    'Permission: Workspace Write',
    expect.stringMatching(/^Why: Under Workspace Write, .* needs approval/),
    'Source: Follows Settings → General → Terminal tool. The program was found automatically.',
  ])
})

test("/shell names WSL's distribution and a persistent shell", async () => {
  const config = { dialect: 'wsl', wslDistribution: 'Debian', persistent: 'always' }
  expect(await shellLines({ config, mode: 'danger-full-access' })).toEqual(
    expect.arrayContaining(['Shell: WSL bash (persistent)', 'Distribution: Debian']),
  )
})

test("/shell says why a conversation has DSH's own tool", async () => {
  const lines = await shellLines({ bashes: [] })
  expect(lines[0]).toBe("Shell: DSH's own tool")
  expect(lines[1]).toMatch(/^Why: No Git Bash was found/)
})

describe.each(['0.1', '0.2'] as const)('choosing on DSH %s', (generation) => {
  async function start(options = {}) {
    const { host, ask, ...rest } = await statusHost({ generation, mode: 'danger-full-access', ...options })
    const agent = await host.createAgent()
    const shown = async () =>
      (await ask('live', { subjects: [{ kind: 'shell', sessionId: agent.id }] })).value.updates[0].value
    return { host, ask, agent, shown, ...rest }
  }

  test.each([
    ['wsl', 'WSL bash'],
    [' "PowerShell" ', 'PowerShell'],
    ['Ｇｉｔ Bash', 'Git Bash'],
  ])('/shell %s holds for this conversation alone, whatever the settings become', async (typed, name) => {
    const { host, agent, shown } = await start({ config: { dialect: 'fish' } })
    expect(await shown()).toMatchObject({ name: { en: 'PowerShell' }, isAmiss: true })
    expect((await host.command(agent, `/shell ${typed}`)).kind).toBe('success')
    await host.settings.update('shell-switch', { dialect: 'host' })
    expect(await shown()).toMatchObject({ name: { en: name }, sandbox: 'off', isAmiss: false })
    expect((await host.command(await host.createAgent(), '/shell')).text).toContain("Shell: DSH's own tool")
    await host.command(agent, '/shell default')
    expect(await shown()).toMatchObject({ name: { en: 'PowerShell' }, pick: 'default' })
  })

  test('a shell that cannot be had is refused with its cause, and changes nothing', async () => {
    const { host, agent, shown } = await start({ config: { wslDistribution: 'Arch' } })
    expect(await host.command(agent, '/shell wsl')).toMatchObject({
      kind: 'error',
      text: expect.stringContaining('"Arch"'),
    })
    expect((await host.command(agent, '/shell zsh')).text).toContain('"zsh" is not a shell that can be chosen here')
    expect(await shown()).toMatchObject({ pick: 'default', decision: { shell: { path: GIT_BASH } } })
  })

  test('a shell that cannot be confined needs approval', async () => {
    const { shown } = await start({ mode: 'workspace-write' })
    expect(await shown()).toMatchObject({ name: { en: 'Git Bash' }, sandbox: 'on-approval', isAmiss: true })
  })

  test('a shell that is deleted shows at once', async () => {
    const { windows, shown } = await start({ config: { bashPath: MSYS2_BASH } })
    windows.bashes = [GIT_BASH]
    expect(await shown()).toMatchObject({ name: { en: 'PowerShell' }, isAmiss: true })
  })

  test("answers use the page's language, and its names for the modes", async () => {
    const { host, ask, agent } = await start()
    await ask('language', { language: 'zh', terms: { 'Full access': '完全权限' } })
    expect((await host.command(agent, '/shell')).text).toContain('权限：完全权限')
  })
})
