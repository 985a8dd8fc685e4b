import { describe, expect, test } from 'vitest'
import { GIT, GIT_BASH } from '../doubles/machine.ts'
import { logOf } from '../doubles/session.ts'
import { textTool } from '../fixtures/deep/define.ts'
import { FULL, GENERATIONS, pluginHost } from '../tools/plugin-host.ts'

const CONFINED = 'workspace-write'
const noticesOf = ({ session }) => logOf(session).filter(({ type }) => type === 'user/message')

describe.each(GENERATIONS)('on Windows in DSH %s', (generation) => {
  describe.each(['bash', 'wsl'])('a confined start with %s', (dialect) => {
    const start = () => pluginHost({ generation, config: { dialect } })

    test('keeps pwsh, its section and its place as the default, with bash beside it', async () => {
      const { host, turn, shellsOf } = await start()
      const agent = await host.createAgent()
      const { sections } = await turn(agent)
      expect(shellsOf(agent)).toBe('bash* pwsh')
      expect(sections['tool:pwsh']).toBe("The host's pwsh guidance.")
      expect(sections['tool:bash']).toMatch(/^`pwsh` is your default shell/)
    })

    test('refuses a call before any process starts, and names the ways forward', async () => {
      const { host, run, clock } = await start()
      const agent = await host.createAgent()
      expect((await run(agent, 'x')).text).toMatch(/nothing was run.*use the pwsh tool.*; or .*sandbox_permissions/)
      host.approval.setPolicy(agent, 'never')
      expect((await run(agent, 'x')).text).toMatch(/Instead, use the pwsh tool, which is sandboxed\.$/)
      expect(host.snapshot(agent).sections['tool:bash']).toMatch(/^Use `pwsh`: .* cannot run at present/)
      await clock.advance(1000)
      expect(host.spawns).toEqual([])
    })

    test('tells the user once, and not again after a resume, a fork or a reload', async () => {
      const { host, turn, unload, load } = await start()
      const agent = await host.createAgent()
      await turn(agent)
      expect(noticesOf(agent)[0].data.content[0].text).toMatch(/Choose Full access/)
      await turn(agent)
      await unload()
      await load()
      await turn(agent)
      for (const later of [await host.fork(agent), await host.resume(agent)]) {
        await turn(later)
        expect(noticesOf(later)).toHaveLength(1)
      }
    })
  })

  test('with full access pwsh and its section go, and the user is told nothing', async () => {
    const { host, turn, shellsOf } = await pluginHost({ generation, mode: FULL })
    const agent = await host.createAgent()
    const { sections } = await turn(agent)
    expect(shellsOf(agent)).toBe('bash*')
    expect(sections).toEqual({ 'tool:bash': expect.stringMatching(/^Your shell is Git Bash/) })
    expect(noticesOf(agent)).toEqual([])
  })

  // Each step is a mode, a preset, or an event in the conversation. After it comes what the agent then has.
  test.each([
    ['standard', CONFINED, 'full: bash*, confined: bash* pwsh, full: bash*, turn: bash*'],
    ['standard', CONFINED, 'minimal: pwsh, full: bash*, confined: pwsh, standard: bash* pwsh'],
    ['standard', CONFINED, 'turn: bash* pwsh, full: bash* pwsh, resume: bash* pwsh, fork: bash* pwsh'],
    ['standard', FULL, 'turn: bash*, resume: bash*, fork: bash*, fork: bash*'],
    ['standard', FULL, 'turn: bash*, confined: bash* pwsh, turn: bash* pwsh, full: bash* pwsh, resume: bash* pwsh'],
    ['ptc', FULL, 'cordis: bash*, ptc: bash*, turn: bash*, confined: bash* pwsh'],
    ['minimal', CONFINED, 'turn: pwsh, resume: pwsh, full: bash* pwsh, confined: bash* pwsh, resume: bash* pwsh'],
    ['minimal', FULL, 'turn: bash*, confined: bash* pwsh, resume: bash* pwsh'],
    ['standard', CONFINED, 'turn: bash* pwsh, subagent: pwsh, turn: pwsh'],
    ['standard', CONFINED, 'turn: bash* pwsh, full: bash* pwsh, subagent: bash*, turn: bash*, subagent: bash*'],
  ] as const)('%s under %s: %s', async (preset, mode, story) => {
    const { host, turn, shellsOf } = await pluginHost({ generation })
    let agent = await host.createAgent({ preset, mode })
    for (const [step, expected] of story.split(', ').map((part) => part.split(': '))) {
      if (step === 'turn') await turn(agent)
      else if (step === 'full' || step === 'confined') host.setMode(agent, step === 'full' ? FULL : CONFINED)
      else if (step === 'subagent') agent = await host.createSubagent(agent)
      else if (step === 'resume' || step === 'fork') agent = await host[step](agent)
      else host.selectPreset(agent, step as any)
      expect(shellsOf(agent), step).toBe(expected)
    }
    expect(host.warnings).toEqual([])
  })

  test('once both tools can run, the model is told to prefer bash', async () => {
    const { host, turn } = await pluginHost({ generation })
    const agent = await host.createAgent()
    await turn(agent)
    host.setMode(agent, FULL)
    expect((await turn(agent)).sections['tool:bash']).toMatch(/^Prefer the `bash` tool/)
  })

  test("a confined minimal agent's user is told, and a subagent's is not", async () => {
    const { host, turn } = await pluginHost({ generation })
    const minimal = await host.createAgent({ preset: 'minimal' })
    await turn(minimal)
    const child = await host.createSubagent(minimal, { preset: 'standard' })
    await turn(child)
    expect([noticesOf(minimal).length, noticesOf(child).length]).toEqual([1, 0])
  })

  test.each([
    [{ allow: ['read'] }, ''],
    [{ deny: ['pwsh'] }, ''],
    [{ allow: ['pwsh'] }, 'bash* run_shell*'],
  ])('a subagent under the filter %j gets "%s"', async (filter, expected) => {
    const { host, turn, shellsOf } = await pluginHost({ generation, mode: FULL, config: { runShellTool: true } })
    const parent = await host.createAgent()
    await turn(parent)
    const child = await host.createSubagent(parent, { filter })
    const { tools } = await turn(child)
    expect(shellsOf(child)).toBe(expected)
    // Without job_output, a job would be lost to the model.
    expect(JSON.stringify(tools)).not.toContain('run_in_background')
  })

  test('a filter that comes after the swap, but before the first request, still leaves no shell', async () => {
    const { host, turn, shellsOf } = await pluginHost({ generation, mode: FULL })
    const agent = await host.createAgent()
    agent.ctx.get('tools').restrict({ allow: ['read'] })
    await turn(agent)
    expect(shellsOf(agent)).toBe('')
  })

  test.each(['for everyone', 'for the agent'])("a rival's bash %s is left alone", async (where) => {
    const { host, load, run, why, shellsOf } = await pluginHost({ generation, mode: FULL, isLoaded: false })
    const agent = await host.createAgent()
    const owner = where === 'for everyone' ? host.ctx : agent.ctx
    owner.get('tools').register(textTool('bash', 'A rival.', () => 'the rival ran'))
    await load()
    expect((await run(agent, 'x')).text).toBe('the rival ran')
    expect(shellsOf(agent)).toContain('pwsh')
    expect(await why(agent)).toContain('Another plugin already provides the "bash" tool')
  })

  test.each([
    [{ bashPath: 'D:\\nowhere' }, 'D:\\nowhere'],
    [{ dialect: 'zsh' }, 'works only on macOS and Linux'],
    [{ dialect: 'fish' }, 'dialect must be one of'],
    [{ dialect: 'wsl', wslDistribution: ['Ubuntu'] }, 'wslDistribution must be text'],
  ])('%j leaves pwsh, and no other shell takes its place', async (config, cause) => {
    const { host, why, shellsOf } = await pluginHost({ generation, mode: FULL, config })
    const agent = await host.createAgent()
    expect(shellsOf(agent)).toBe('pwsh')
    expect(await why(agent)).toContain(cause)
  })

  test('bash uninstalled in mid-conversation gives pwsh back, and works again once it is reinstalled', async () => {
    const { host, machine, run, turn, shellsOf } = await pluginHost({ generation, mode: FULL })
    const agent = await host.createAgent()
    await run(agent, 'x')
    machine.remove(GIT)
    expect((await run(agent, 'x')).text).toMatch(/Nothing was run; DSH's own shell tool is available again/)
    expect(shellsOf(agent)).toBe('bash* pwsh')
    host.endTurn(agent)
    const { sections } = await turn(agent)
    expect(sections).toMatchObject({
      'tool:pwsh': expect.any(String),
      'tool:bash': expect.stringMatching(/^Use `pwsh`/),
    })
    machine.installGit()
    expect((await run(agent, 'x')).text).toBe('ran\n')
    expect(shellsOf(agent)).toBe('bash* pwsh')
    expect(new Set(host.spawns.map(({ argv }) => argv[0]))).toEqual(new Set([GIT_BASH]))
  })

  test('a later call looks only at bash itself, and refuses another program in its place', async () => {
    const { host, machine, run, commands } = await pluginHost({ generation, mode: FULL })
    const agent = await host.createAgent()
    await run(agent, 'x')
    machine.looks.length = 0
    await run(agent, 'x')
    expect(new Set(machine.looks.filter((look) => /(?<!git)\.(exe|dll)$/.test(look)))).toEqual(
      new Set([`stat ${GIT_BASH}`]),
    )
    machine.file(GIT_BASH, 'some other program')
    expect((await run(agent, 'x')).text).toMatch(/is no longer the shell that was chosen.*Nothing was run/)
    expect(commands).toHaveLength(2)
  })

  describe.each(['never', 'always'])('with persistent %s', (persistent) => {
    test.each([
      ['win32', 'bash* pwsh'],
      ['linux', 'bash'],
    ] as const)(
      "a bash that fails to start on %s gives the host's tool back, and says why",
      async (platform, tools) => {
        const { host, shells, run, shellsOf } = await pluginHost({
          generation,
          platform,
          mode: FULL,
          config: { persistent },
        })
        shells.start = ({ script }) => {
          script.stderr.write('fatal error - add_item failed\n')
          script.exit(5)
        }
        const agent = await host.createAgent()
        expect((await run(agent, 'x')).text).toMatch(/^Error: .*ended before it took the command.*add_item failed/)
        expect(shellsOf(agent)).toBe(tools)
      },
    )
  })
})
