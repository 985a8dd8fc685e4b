import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, type Dsh } from '../support/index.ts'

describe.skipIf(process.platform === 'win32')('the login profile in real DSH', () => {
  let dsh: Dsh
  let home: string
  beforeAll(async () => {
    dsh = await startDsh()
    home = join(dsh.folder, `it's [my] 家`)
    mkdirSync(home)
    await dsh.restart({ env: { HOME: home, ZDOTDIR: home } })
  })
  afterAll(() => dsh?.stop())

  /** A workspace of its own, because a capture serves one shell and policy. */
  async function withProfile(dialect: string, files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(home, name), text)
    await dsh.updateSettings({ dialect, loadProfile: dialect === 'bash' })
    const cwd = join(dsh.folder, crypto.randomUUID())
    mkdirSync(cwd)
    const agent = await dsh.createAgent({ cwd })
    return { cwd, run: async (command: string) => (await agent.call(dialect, { description: 'Run', command })).text }
  }

  test.each([
    ['bash', '.bash_profile'],
    ['zsh', '.zshrc'],
  ])(
    'R25, R29: %s takes exported variables once, confined, without secrets, banners or options',
    async (dialect, file) => {
      const { cwd, run } = await withProfile(dialect, { [file]: '' })
      writeFileSync(
        join(home, file),
        `echo Welcome; set -eu; echo once >> '${cwd}/count'; touch ~/escaped 2>/dev/null || :
      export PATH="/my tools:$PATH" MULTI='a\n中' MY_TOKEN=secret EDITOR=vim; local_only=1`,
      )

      for (let call = 0; call < 3; call++) {
        expect(await run('false; echo "${PATH%%:*}|$MULTI|$MY_TOKEN|$local_only|$EDITOR"; ls -d /')).toBe(
          '/my tools|a\n中|||true\n/\n',
        )
      }
      expect(readFileSync(join(cwd, 'count'), 'utf8')).toBe('once\n')
      expect(existsSync(join(home, 'escaped'))).toBe(false)
      await expect.poll(() => dsh.diagnostics()).toContain('Welcome')
    },
  )

  test.each([
    ['a BOM and a syntax error', '\ufeff\nexport EARLY=1\nif then', '1\n', 'syntax error'],
    ['an exit', 'export EARLY=1; exit', '\n', 'The login profile exited'],
    [
      'an interactive part that hangs',
      'export EARLY=1; case $- in *i*) sleep 600;; esac; echo second try',
      '1\n',
      'second try',
    ],
  ])('R28: %s stops no command, and goes to the log', async (_name, profile, expected, logged) => {
    const { run } = await withProfile('bash', { '.bash_profile': profile })
    expect([await run('echo $EARLY'), await run('echo $EARLY')]).toEqual([expected, expected])
    await expect
      .poll(() =>
        dsh
          .diagnostics()
          .split('\n')
          .filter((line) => line.includes(logged)),
      )
      .toHaveLength(1)
  })
})
