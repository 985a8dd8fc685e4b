import { promiseHooks } from 'node:v8'
import { describe, expect, test } from 'vitest'
import { modeOf } from '../../tools/played-shell.ts'
import { FULL, GENERATIONS, pluginHost, settle } from '../../tools/plugin-host.ts'

const NARROW = 'read-only'
const WAYS = {
  cold: { config: { prestart: false } },
  prestarted: { config: {}, isWarm: true },
  'with the profile': { config: { loadProfile: true, prestart: false } },
  'in a new persistent shell': { config: { persistent: 'always', loadProfile: true } },
  'in a live persistent shell': { config: { persistent: 'always' }, isWarm: true },
  'in the background': { config: { prestart: false }, args: { run_in_background: true } },
  'through run_shell': { config: { runShellTool: true, prestart: false }, tool: 'run_shell' },
  approved: { config: {}, mode: 'workspace-write', args: { sandbox_permissions: FULL, justification: 'It must.' } },
}

/** Runs `act` just before the nth continuation of any promise from now on. */
function beforeAwait(count: number, act: () => void) {
  const stop = promiseHooks.onBefore(() => count-- === 0 && act())
  return () => void stop()
}

describe.each(GENERATIONS)('DSH %s', (generation) => {
  describe.each(['linux', 'win32'] as const)('on %s', (platform) => {
    test.each(Object.keys(WAYS))(
      '%s: whichever await the user narrows the mode at, nothing wider follows',
      async (way) => {
        const { config, args, isWarm, tool = 'bash', mode = FULL } = WAYS[way]
        const { host, clock, commands, machine } = await pluginHost({ generation, platform, config })
        let isNarrowed = false
        let isApprovedSince = false
        const breaches: string[] = []
        const note = (spawn, what: string) =>
          isNarrowed && !isApprovedSince && modeOf(spawn) !== NARROW && breaches.push(what)
        const subprocess = host.ctx.get('subprocess')
        const { spawn } = subprocess
        subprocess.spawn = (spec) => {
          const handle = spawn(spec)
          const started = host.spawns.at(-1)
          // To end a shell on Windows can take a fixed script of ours, with that shell's rights.
          if (platform === 'linux') note(started, 'a process')
          const write = handle.stdin.write.bind(handle.stdin)
          handle.stdin.write = (frames, ...rest) => {
            if (/THE-CALL|MSYS2_PATH_TYPE/.test(frames)) note(started, 'a command')
            return write(frames, ...rest)
          }
          return handle
        }
        host.approval.answer = () => {
          isApprovedSince = isNarrowed
          return 'allowed-once'
        }

        const endings = new Set<string>()
        for (let count = 0, wasTooLate = false; !wasTooLate; count++) {
          isNarrowed = isApprovedSince = false
          // A workspace of its own, or the profile would be captured only once.
          const cwd = `${platform === 'win32' ? 'C:\\' : '/'}work${count}`
          machine.folder(cwd)
          const agent = await host.createAgent({ mode, cwd })
          const call = (command: string, more = {}) =>
            host.call(agent, tool, { ...(tool === 'bash' && { description: 'x' }), command, ...more })
          if (isWarm) await call('warm').then(() => clock.advance(100))
          const runs = () => commands.filter(({ text }) => text === `THE-CALL ${count}`)
          const stop = beforeAwait(count, () => {
            wasTooLate = runs().length > 0
            host.setMode(agent, NARROW)
            isNarrowed = true
          })
          const { isError } = await call(`THE-CALL ${count}`, args)
          await settle().finally(stop)
          wasTooLate ||= !isNarrowed
          expect(breaches, `at await ${count}`).toEqual([])
          expect(runs().length).toBeLessThanOrEqual(1)
          expect(isError || args?.run_in_background || runs().length === 1).toBe(true)
          endings.add(runs().map(({ spawn }) => modeOf(spawn))[0] ?? 'refused')
          await host.disposeAgent(agent)
        }
        expect(endings).toContain(FULL)
        expect(endings).toContain(platform === 'linux' && way !== 'approved' ? NARROW : 'refused')
      },
    )
  })

  test('a persistent call that is queued when the mode narrows gets the narrower mode', async () => {
    const { host, run, turn, commands } = await pluginHost({
      generation,
      platform: 'linux',
      config: { persistent: 'always' },
    })
    const agent = await host.createAgent({ mode: FULL })
    await turn(agent)
    const calls = [run(agent, 'hold'), run(agent, 'queued'), run(agent, 'last')]
    await settle()
    host.setMode(agent, NARROW)
    commands[0].end(0)
    expect((await Promise.all(calls))[1].value.sandbox.mode).toBe(NARROW)
    expect(commands.map(({ text, spawn }) => `${text} ${modeOf(spawn)}`)).toEqual([
      `hold ${FULL}`,
      `queued ${NARROW}`,
      `last ${NARROW}`,
    ])
    expect(commands[2].spawn).toBe(commands[1].spawn)
  })
})
