import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, type Dsh } from '../support/index.ts'

describe.skipIf(process.platform === 'win32')('run_shell in real DSH', () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ config: { runShellTool: true } })
  })
  afterAll(() => dsh?.stop())

  test.each([
    ['bash', 'workspace-write', 'bash', 'host'],
    ['zsh', 'danger-full-access', 'zsh', 'direct (unsandboxed)'],
    ['host', 'workspace-write', 'bash', 'host'],
  ] as const)('with the %s dialect under %s it names %s and "%s"', async (dialect, mode, shell, ranOn) => {
    await dsh.updateSettings({ dialect })
    const agent = await dsh.createAgent({ mode })
    const { text, value, meta } = await agent.call('run_shell', { command: 'pwd; echo $0 >&2; exit 2', workdir: '/' })

    expect(text).toBe(`[shell: ${shell} (${value.shellPath}); ran on: ${ranOn}]\n/\n[stderr]\n${shell}\n[exit code: 2]`)
    expect(value).toMatchObject({
      exitCode: 2,
      stdout: { text: '/\n' },
      shell,
      shellPath: expect.stringContaining(shell),
      ranOn,
    })
    expect(meta).toMatchObject({ cwd: '/', ranOn, note: { en: expect.stringContaining('sandbox') } })
  })

  test.each(['bash', 'host'])(
    'with the %s dialect it is confined, and its result stays under the limit',
    async (dialect) => {
      await dsh.updateSettings({ dialect })
      const agent = await dsh.createAgent()
      const { text } = await agent.call('run_shell', { command: 'seq 1 90000; seq 1 90000 >&2; touch ../outside' })
      expect(text).toMatch(/\[sandbox: file access denied under workspace-write mode\]\n\[exit code: 1\]$/)
      expect(Buffer.byteLength(text)).toBeLessThan(50_000)
    },
  )

  test('it is not offered in place of a chosen shell that is missing', async () => {
    await dsh.updateSettings({ dialect: 'bash', bashPath: '/absent/bash' })
    expect(await (await dsh.createAgent()).toolNames()).not.toContain('run_shell')
  })
})
