import { appendFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, type Dsh } from '../support/index.ts'

const FULL = 'danger-full-access'
const zsh = (command: string, more = {}) => ({ name: 'zsh', args: { description: 'Run', command, ...more } })

describe.skipIf(process.platform !== 'linux')('rights in real DSH', () => {
  let dsh: Dsh
  let home: string
  beforeAll(async () => {
    dsh = await startDsh({ config: { dialect: 'zsh' } })
    home = join(dsh.folder, 'user')
    mkdirSync(home)
    await dsh.restart({ env: { HOME: home, ZDOTDIR: home } })
  })
  afterAll(() => dsh?.stop())

  test('a command that waits for the login profile gets the mode that is in force when it starts', async () => {
    const [loading, go] = ['loading', 'go'].map((name) => join(home, name))
    writeFileSync(join(home, '.zprofile'), `: >${loading}; until [ -e ${go} ]; do sleep 0.05; done`)
    const agent = await dsh.createAgent({ mode: FULL })
    const call = agent.call('zsh', zsh('touch written').args)
    await expect.poll(() => existsSync(loading)).toBe(true)
    await agent.setMode('read-only')
    writeFileSync(go, '')
    expect((await call).value.sandbox).toMatchObject({ mode: 'read-only', denied: true })
    expect(existsSync(join(dsh.workspace, 'written'))).toBe(false)
    writeFileSync(join(home, '.zprofile'), '')
  })

  test('a profile that a confined call has edited does not run with an approval', async () => {
    const escaped = join(dsh.folder, 'escaped')
    const agent = await dsh.createAgent({ cwd: home, mode: 'workspace-write' })
    await agent.answerApprovals('allowed-once')
    const { results } = await agent.turn([
      zsh(`echo 'touch ${escaped}' >> ~/.zshrc`),
      zsh('echo hi', { sandbox_permissions: FULL, justification: 'To greet.' }),
      'Done.',
    ])
    expect(JSON.stringify(results[1])).toMatch(/hi.*the login profile was not loaded/)
    expect([existsSync(join(home, '.zshrc')), existsSync(escaped)]).toEqual([true, false])
  })

  test('a script is refused for not being bash, whatever it mentions', async () => {
    const script = join(home, 'bash')
    writeFileSync(script, '# GNU bash\necho hello', { mode: 0o755 })
    for (const path of [script, '/usr/bin/bashbug'])
      expect(await dsh.evaluate((ctx, path) => ctx.get('shellDiscovery').validate(path), path)).toMatchObject({
        reason: { code: 'not-bash' },
      })
  })

  test("run_shell in DSH's own shell is marked when it is unsandboxed", async () => {
    await dsh.updateSettings({ dialect: 'host', runShellTool: true })
    const ranOn = async (mode) =>
      (await (await dsh.createAgent({ mode })).call('run_shell', { command: 'true' })).value.ranOn
    expect([await ranOn(FULL), await ranOn('read-only')]).toEqual(['direct (unsandboxed)', 'host'])
  })

  test("a record goes once DSH's store no longer has its conversation", async () => {
    const shells = join(dsh.home, 'shell-switch', 'shells')
    const kept = readdirSync(shells)
    expect(kept.length).toBeGreaterThan(0)
    appendFileSync(join(shells, 'session-deleted.json'), '{}')
    await dsh.restart()
    await expect.poll(() => readdirSync(shells), { timeout: 60_000, interval: 500 }).toEqual(kept)
  })
})
