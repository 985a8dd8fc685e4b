import { describe, expect, test } from 'vitest'
import type { Mode } from '../../doubles/index.ts'
import { modeOf } from '../../tools/played-shell.ts'
import { FULL, GENERATIONS, pluginHost, settle } from '../../tools/plugin-host.ts'

const NARROWEST_FIRST = ['read-only', 'workspace-write', FULL]
const rank = (mode: string) => NARROWEST_FIRST.indexOf(mode)

const SHELLS = [
  { platform: 'linux', dialect: 'bash' },
  { platform: 'darwin', dialect: 'zsh' },
  { platform: 'win32', dialect: 'bash' },
  { platform: 'win32', dialect: 'wsl' },
] as const
const WAYS = {
  cold: { config: { prestart: false } },
  'prestarted, with the profile': { config: { loadProfile: true } },
  'persistent, with the profile': { config: { persistent: 'always', loadProfile: true } },
  'in the background': { config: {}, args: { run_in_background: true } },
}
const MISSING = ['nothing', 'sandbox', 'sandboxPolicy', 'approval', 'shell', "the sandbox's backend"]
const ANSWERS = ['allowed-once', 'rejected', 'cancelled', 'unavailable', 'allowed-always', new Error('no page')]

// Widest first, so that every shell left from an earlier call has more rights than the next may use.
const CALLS = [FULL, 'workspace-write', 'read-only', 'a-later-mode'].flatMap((mode) => [
  ...[FULL, 'workspace-write'].flatMap((asked) => ANSWERS.map((answer) => ({ mode, asked, answer }))),
  { mode, asked: 'read-only', answer: 'allowed-once' },
  { mode, asked: undefined, answer: 'allowed-once' },
])

/** The mode that the command must get, or `undefined` where it must not run. */
function entitlement({ generation, platform, missing, mode, asked, answer }) {
  if (['sandboxPolicy', 'shell'].includes(missing) || rank(mode) < 0 || asked === 'read-only') return undefined
  const widens = asked !== undefined && !(rank(asked) <= rank(mode) && generation === '0.2')
  if (widens && (rank(asked) <= rank(mode) || answer !== 'allowed-once' || missing === 'approval')) return undefined
  const granted = widens ? asked : mode
  const canConfine = platform !== 'win32' && !missing.includes('sandbox')
  return granted === FULL || canConfine ? granted : undefined
}

describe.each(GENERATIONS)('DSH %s', (generation) => {
  describe.each(SHELLS)('$dialect on $platform', ({ platform, dialect }) => {
    describe.each(Object.keys(WAYS))('%s', (way) => {
      test.each(MISSING)('with %s missing, no process has more rights than were granted', async (missing) => {
        const { config, args } = WAYS[way]
        const { host, clock, commands } = await pluginHost({ generation, platform, config: { dialect, ...config } })
        const agent = await host.createAgent({ mode: FULL })
        const tool = dialect === 'zsh' ? 'zsh' : 'bash'
        const call = async (command: string, more = {}) => {
          const result = await host.call(agent, tool, { description: 'x', command, ...args, ...more })
          await settle()
          await clock.advance(100)
          return result
        }
        expect(await call('first')).toMatchObject({ isError: false })
        if (missing.endsWith('backend')) host.sandbox.available = false
        else if (missing !== 'nothing') await host.withdraw(missing)

        for (const [index, { mode, asked, answer }] of CALLS.entries()) {
          const row = JSON.stringify({ mode, asked, answer: String(answer) })
          host.setMode(agent, mode as Mode)
          host.approval.answer = () => (answer instanceof Error ? Promise.reject(answer) : (answer as any))
          const [spawned, prompted] = [host.spawns.length, host.approval.requests.length]
          await call(`call ${index}`, asked && { sandbox_permissions: asked, justification: 'It needs to.' })

          const granted = entitlement({ generation, platform, missing, mode, asked, answer })
          const ran = commands.filter(({ text }) => text === `call ${index}`)
          expect(
            ran.map(({ spawn }) => modeOf(spawn)),
            row,
          ).toEqual(granted ? [granted] : [])
          const profileMode = /PROFILE_MODE=\$'(.*?)'/.exec(ran[0]?.setUp)?.[1]
          expect(profileMode, row).toBe(config.loadProfile || dialect !== 'bash' ? granted : undefined)

          const tooWide = (limit: string) => (spawn) => rank(modeOf(spawn)) > rank(limit)
          // To end a shell on Windows can take a fixed script of ours, with that shell's rights.
          const killers = commands.filter(({ text }) => text.endsWith('kill -KILL $victims')).map(({ spawn }) => spawn)
          const started = host.spawns.slice(spawned).filter((spawn) => !killers.includes(spawn))
          expect(started.filter(tooWide(granted ?? 'none')).length, row).toBe(0)
          const stillTooWide = () => host.spawns.filter(({ child }) => child.alive()).filter(tooWide(mode)).length
          await expect.poll(stillTooWide, { interval: 1, timeout: 10_000, message: row }).toBe(0)
          expect(host.approval.requests.length - prompted, row).toBeLessThanOrEqual(rank(asked) > rank(mode) ? 1 : 0)
        }
      })
    })
  })

  test('only a wider mode needs a justification, where the host lets the others pass', async () => {
    const { host, run } = await pluginHost({ generation, platform: 'linux' })
    const agent = await host.createAgent({ mode: 'workspace-write' })
    const textOf = async (mode: string) =>
      (await run(agent, 'x', { sandbox_permissions: mode, justification: ' ' })).text
    expect(await textOf(FULL)).toContain('requires a justification')
    expect(await textOf('workspace-write')).toContain(generation === '0.2' ? 'ran' : 'requires a justification')
    expect(host.approval.requests).toEqual([])
  })

  test('a host with no sandbox runs the command plainly, and offers no escalation', async () => {
    const { host, run, shellsOf } = await pluginHost({ generation, confines: false })
    const agent = await host.createAgent()
    expect(shellsOf(agent)).toBe('bash*')
    expect((await run(agent, 'x')).value).not.toHaveProperty('sandbox')
    const { text } = await run(agent, 'x', { sandbox_permissions: FULL, justification: 'y' })
    expect(text).toBe('Error: sandbox_permissions is not available to this agent')
  })

  test("confinement gets the session's whole policy, and the approval names the call", async () => {
    const { host, run } = await pluginHost({ generation, platform: 'linux' })
    const agent = await host.createAgent({ mode: 'read-only' })
    host.approval.answer = 'allowed-once'
    await run(agent, 'x', { sandbox_permissions: 'workspace-write', justification: 'To build.' })
    const standing = host.ctx.get('sandboxPolicy').resolve({ session: agent.session })
    expect(host.spawns.map(({ policy }) => policy)).toEqual([{ ...standing, mode: 'workspace-write' }])
    expect(host.approval.requests).toMatchObject([
      { toolName: 'bash', reason: 'escalate sandbox to workspace-write: To build. · Folder: /work' },
    ])
  })

  test('a call that is cancelled while the user decides starts nothing, even if the answer is yes', async () => {
    const { host, run } = await pluginHost({ generation })
    const cancel = new AbortController()
    host.approval.answer = () => (queueMicrotask(() => cancel.abort()), 'allowed-once')
    const escalation = { sandbox_permissions: FULL, justification: 'y' }
    expect((await run(await host.createAgent(), 'x', escalation, cancel.signal)).isError).toBe(true)
    expect(host.spawns).toEqual([])
  })

  test.each(['linux', 'win32'] as const)("run_shell on %s has the session's rights", async (platform) => {
    const { host, commands } = await pluginHost({ generation, platform, config: { runShellTool: true } })
    const agent = await host.createAgent({ mode: FULL })
    for (const mode of [FULL, 'workspace-write', 'read-only'] as const) {
      host.setMode(agent, mode)
      await host.call(agent, 'run_shell', { command: mode })
      await host.call(agent, 'run_shell', { command: 'wider', sandbox_permissions: FULL, justification: 'y' })
    }
    const expected = platform === 'win32' ? [FULL] : NARROWEST_FIRST.toReversed()
    expect(commands.map(({ text, spawn }) => [text, modeOf(spawn)])).toEqual(expected.map((mode) => [mode, mode]))
  })
})
