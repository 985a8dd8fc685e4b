import { describe, expect, test } from 'vitest'
import { BASH, fakeLinux, fakeWindows, GIT_BASH } from '../../doubles/machine.ts'
import { FULL, GENERATIONS, pluginHost } from '../../tools/plugin-host.ts'
import { servicesOn } from '../discovery/services.ts'

const TOOLS_BASH = 'D:\\tools\\Git\\usr\\bin\\bash.exe'

describe.each(GENERATIONS)('DSH %s', (generation) => {
  describe.each([
    ['that was found', {}],
    ['that the user named', { bashPath: 'D:\\tools\\Git' }],
  ])('a bash %s, which a confined agent then replaces', (_, config) => {
    test.each(['still lives', 'has ended'])(
      'is started by neither a probe nor a call, when that agent %s',
      async (fate) => {
        const { host, machine, load, run, turn } = await pluginHost({ generation, isLoaded: false })
        machine.remove('C:\\Program Files').remove('C:\\msys64').remove('C:\\cygwin64').installGit('D:\\tools\\Git')
        machine.environment.Path += ';D:\\tools\\Git\\cmd'
        await load({ prestart: false, ...config })
        const first = await host.createAgent({ mode: FULL })
        await turn(first)
        expect((await run(first, 'x')).text).toBe('ran\n')
        const { shell } = await host.ctx.get('shellDiscovery').resolve()

        const second = await host.createAgent({ cwd: 'D:\\tools', mode: 'workspace-write' })
        machine.file(TOOLS_BASH, `planted ${BASH}`)
        if (fate === 'has ended') await host.disposeAgent(second)
        const before = [machine.runs.length, host.spawns.length]
        await host.ctx
          .get('shellDiscovery')
          .toHostPath(shell, '/tmp/x')
          .catch(() => {})
        expect(await run(first, 'x')).toMatchObject({ isError: true, text: expect.stringContaining('D:\\tools') })
        expect([machine.runs.length, host.spawns.length]).toEqual(before)
      },
    )
  })

  test('a bash that is updated where no agent can write goes on working', async () => {
    const { host, machine, run } = await pluginHost({ generation, mode: FULL })
    const agent = await host.createAgent()
    await run(agent, 'x')
    machine.file(GIT_BASH, `newer ${BASH}`)
    expect((await run(agent, 'x')).text).toBe('ran\n')
  })
})

test("no probe gets a secret from DSH's environment", async () => {
  const windows = fakeWindows({ GH_TOKEN: 'a', Api_Key: 'b' }).installGit().installWsl()
  const started = []
  const { run } = windows.overrides.programs
  windows.overrides.programs.run = (argv, options) => (started.push([argv[0], options.env]), run(argv, options))
  const { discovery, paths } = servicesOn(windows)
  const [shell] = await discovery.list()
  await Promise.all([discovery.wslDistributions(), paths.toHost(shell, '/tmp/x')])
  expect(new Set(started.map(([program]) => program.split('\\').at(-1)))).toEqual(new Set(['wsl.exe', 'bash.exe']))
  for (const [, env] of started)
    expect(Object.entries(env)).toEqual(
      expect.arrayContaining([
        ['GH_TOKEN', undefined],
        ['Api_Key', undefined],
      ]),
    )
})

test('a script that mentions GNU bash is not bash, while a real one in the same place is', () => {
  const path = '/home/me/.local/bin/bash'
  const check = (content: string) => servicesOn(fakeLinux().file(path, content)).validation.checkPath(path)
  expect(check('#!/bin/sh\n# GNU bash')).toMatchObject({ ok: false, reason: { code: 'not-bash' } })
  expect(check(BASH)).toMatchObject({ ok: true })
})
