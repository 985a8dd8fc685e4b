import { describe, expect, test } from 'vitest'
import { PROFILE_LIMIT_MS } from '../../src/shell/login-profile.ts'
import { readCapture } from '../../src/shell/login-profile.ts'
import { GIT } from '../doubles/machine.ts'
import { playShell } from '../tools/played-shell.ts'
import { FULL, GENERATIONS, pluginHost } from '../tools/plugin-host.ts'

describe.each(GENERATIONS)('DSH %s', (generation) => {
  test("Git's folders come first on PATH, once; no secret, BASH_ENV or command reaches the spawn", async () => {
    const env = { API_KEY: 'k', BASH_ENV: 'C:\\rc', GIT_CONFIG_COUNT: '1', KEPT: '1' }
    const { host, machine, run } = await pluginHost({ generation, mode: FULL, env })
    Object.assign(machine.environment, env, { Path: `C:\\Windows\\System32;"${GIT.toLowerCase()}\\usr\\bin\\";` })
    await run(await host.createAgent(), 'distinctive')
    const [spawn] = host.spawns
    expect(spawn.env.PATH).toBe(`${GIT}\\mingw64\\bin;${GIT}\\usr\\bin;C:\\Users\\me\\bin;C:\\Windows\\System32`)
    expect(Object.keys(env).filter((name) => name in spawn.env)).toEqual(['KEPT'])
    expect(JSON.stringify(spawn.spec)).not.toContain('distinctive')
  })

  test('the login profile runs once for all agents', async () => {
    const { host, run, commands } = await pluginHost({ generation, mode: FULL, config: { loadProfile: true } })
    for (const text of ['one', 'two']) await run(await host.createAgent(), text)
    expect(commands.map(({ setUp }) => setUp.includes('PROFILE_MODE'))).toEqual([false, true, true])
  })

  test('a login profile that hangs is ended at its limit, and the command runs without it', async () => {
    const { host, shells, run, clock, log } = await pluginHost({
      generation,
      mode: FULL,
      config: { loadProfile: true },
    })
    shells.start = (spawn) => playShell(spawn, () => {}, { holds: /MSYS2_PATH_TYPE/ })
    const result = run(await host.createAgent(), 'x')
    await expect.poll(() => host.spawns, { interval: 1 }).toHaveLength(1)
    await clock.advance(PROFILE_LIMIT_MS)
    expect((await result).text).toBe('ran\n')
    await expect.poll(log).toContain('commands run without its variables')
  })
})

test('only what the profile changed is carried, without secrets or what would steer a later shell', () => {
  const after = ['SAME=1', 'PATH=/new', 'LINES=a=b\nc', 'my_token=x', 'DSH_HOME=/x', 'BASH_ENV=/x', 'SHELLOPTS=xtrace']
  const printed = ['', 'SAME=1\0PATH=/old\0', 'Welcome', `${after.join('\0')}\0`, 'logout'].join('|')
  expect(readCapture(printed, '|')).toEqual({ variables: { PATH: '/new', LINES: 'a=b\nc' }, banner: 'Welcome' })
  expect(readCapture(printed.slice(0, 40), '|')).toEqual({ banner: 'Welcome' })
})
