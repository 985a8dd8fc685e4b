import { globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, type Dsh } from '../support/index.ts'
import { processes } from '../support/processes.ts'

const MARK = 'never-written-down'
const SECRET = `${MARK} '中文' $x\\`
/** Its length, since the conversation's own log holds what a command prints. */
const SHOW = 'echo "${#GH_TOKEN} ${OTHER_KEY-gone}"'
const [PASSED, REMOVED] = [`${SECRET.length} gone\n`, '0 gone\n']

describe.skipIf(process.platform === 'win32')('passEnv in real DSH', () => {
  let dsh: Dsh

  beforeAll(async () => {
    dsh = await startDsh({ env: { GH_TOKEN: SECRET, OTHER_KEY: 'other', LC_ALL: 'C.UTF-8' } })
  })
  afterAll(() => dsh?.stop())

  test.each([
    ['bash', 'never'],
    ['bash', 'always'],
    ['zsh', 'never'],
  ])('in %s with persistent: %s, a change holds from the next command', async (dialect, persistent) => {
    await dsh.updateSettings({ dialect, persistent, passEnv: [] })
    const agent = await dsh.createAgent()
    await agent.turn()
    const run = async (command: string) => (await agent.call(dialect, { description: 'Run', command })).text
    const replaced = persistent === 'always' ? /^\[note: this is a new shell.*\]$/ : /^$/

    expect(await run(SHOW)).toBe(REMOVED)
    for (const [passEnv, shown] of [
      [['GH_TOKEN'], PASSED],
      [[], REMOVED],
    ] as const) {
      await dsh.updateSettings({ passEnv })
      const text = await run(SHOW)
      expect([text.slice(0, shown.length), text.slice(shown.length)]).toEqual([shown, expect.stringMatching(replaced)])
      expect(await run(SHOW)).toBe(shown)
    }
  })

  test('a failure that names a removed variable gets one note', async () => {
    await dsh.updateSettings({ dialect: 'bash', persistent: 'never', passEnv: [] })
    const agent = await dsh.createAgent()
    expect((await agent.bash('echo "set GH_TOKEN: GH_TOKEN is empty" >&2; exit 4')).text).toMatch(
      /empty\n\[note: GH_TOKEN is set for DSH.*passEnv\]\n\[exit code: 4\]$/,
    )
    expect((await agent.bash('echo GH_TOKEN')).text).toBe('GH_TOKEN\n')
  })

  test('no value reaches a command line, the log, doctor or a record, even one that was typed into the setting', async () => {
    await dsh.updateSettings({ passEnv: `GH_TOKEN=${MARK}` })
    await expect.poll(() => dsh.diagnostics()).toContain('passEnv must be')
    await dsh.updateSettings({ passEnv: 'GH_TOKEN', loadProfile: true })
    const agent = await dsh.createAgent()
    await agent.turn()
    expect((await agent.bash(SHOW)).text).toBe(PASSED)

    const doctor = await dsh.cli(['plugin', '--profile', 'web', 'exec', 'dsh-shell-switch', 'doctor'])
    expect(doctor.stdout).toContain('bash')
    const records = globSync(join(dsh.home, 'shell-switch', '**'))
      .filter((path) => statSync(path).isFile())
      .map((path) => readFileSync(path, 'utf8'))
    const seen = [
      processes(),
      dsh.diagnostics(),
      dsh.stdout,
      dsh.stderr,
      doctor,
      records,
      await agent.command('/shell'),
    ]
    expect(JSON.stringify(seen)).not.toContain(MARK)
  })
})
