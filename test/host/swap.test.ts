// On Linux and macOS zsh stands for Git Bash here: it has another name than the host's tool, which must be hidden.
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { runCode, startDsh, tool, type Agent, type Dsh } from '../support/index.ts'

const shellsIn = (names: string[]) => names.filter((name) => /^(bash|zsh|pwsh|run_shell)$/.test(name))
const shellsOf = async (agent: Agent) => shellsIn(await agent.toolNames())
const zsh = (command: string) => tool('zsh', { description: 'Run a command', command })

describe.skipIf(process.platform === 'win32')('the swap in real DSH', () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ config: { dialect: 'zsh' } })
  })
  afterAll(() => dsh?.stop())

  test('the very first agent gets it, with the prompt section', async () => {
    const { requests, results } = await (await dsh.createAgent()).turn([zsh('echo ${ZSH_VERSION:+zsh}')])
    expect(shellsIn(requests[0].toolNames)).toEqual(['zsh'])
    expect(requests[0].system).toContain('Heed every `[note: …]`')
    expect(requests[0].system).not.toMatch(/bash result|from bash/)
    expect(results[0].text).toBe('zsh\n')
  })

  describe('later', () => {
    const choose = (dialect: string) => dsh.updateSettings({ dialect })
    beforeEach(() => choose('zsh'))

    async function startedAgent(options = {}) {
      const agent = await dsh.createAgent(options)
      await agent.turn()
      return agent
    }

    test.each(['cordis', 'minimal'])('the %s preset gets it', async (preset) => {
      expect(await shellsOf(await dsh.createAgent({ preset }))).toEqual(['zsh'])
    })

    test("PTC's generated SDK has our tool and not the host's, and a program gets the value", async () => {
      const agent = await dsh.createAgent({ preset: 'code' })
      const { requests, results } = await agent.turn([
        runCode(
          `const { stdout, exitCode } = await tools.zsh({ description: 'x', command: 'echo hi; exit 2' }); return stdout.text + exitCode`,
        ),
      ])
      expect(requests[0].system).toMatch(/^\s+zsh[:(]/m)
      expect(requests[0].system).not.toMatch(/^\s+bash[:(]/m)
      expect(results[0].text).toContain('hi\n2')
    })

    test('until the first message, a new preset or setting decides afresh', async () => {
      const agent = await dsh.createAgent()
      await agent.setPreset('minimal')
      expect((await agent.tools()).find(({ name }) => name === 'zsh').parameters.required).toEqual(['command'])
      await choose('host')
      await expect.poll(() => shellsOf(agent)).toEqual(['bash'])
    })

    test('a conversation keeps its shell across a changed setting, reload, resume, fork and subagent', async () => {
      const agent = await startedAgent()
      await choose('host')
      expect(await shellsOf(await dsh.createAgent())).toEqual(['bash'])

      expect(await shellsOf(agent)).toEqual(['zsh'])
      await dsh.reloadPlugin()
      expect(await shellsOf(agent)).toEqual(['zsh'])
      expect(await shellsOf(await agent.resume())).toEqual(['zsh'])
      expect(await shellsOf(await agent.fork())).toEqual(['zsh'])
      const child = await agent.subagent([zsh('echo child')])
      expect([shellsIn(child.requests[0].toolNames), child.results[0].text]).toEqual([['zsh'], 'child\n'])
    })

    test("unloading gives back the host's tool and prompt, and a conversation begun then keeps them", async () => {
      const swapped = await startedAgent()
      await dsh.unloadPlugin()
      const older = await startedAgent()
      expect(await swapped.tools()).toEqual(await older.tools())
      expect((await swapped.prompt()).text).toBe((await older.prompt()).text)

      await dsh.loadPlugin()
      expect([await shellsOf(swapped), await shellsOf(older)]).toEqual([['zsh'], ['bash']])
      expect(shellsIn((await older.subagent()).requests[0].toolNames)).toEqual(['bash'])
    })

    test("a damaged record leaves the host's tool, and an unused conversation leaves no record", async () => {
      const folder = join(dsh.home, 'shell-switch', 'shells')
      rmSync(folder, { recursive: true })
      await dsh.createAgent()
      const agent = await startedAgent()
      expect(readdirSync(folder)).toHaveLength(1)

      writeFileSync(join(folder, readdirSync(folder)[0]), '{"version":1,"cho')
      expect(await shellsOf(await agent.resume())).toEqual(['bash'])
      expect((await agent.command('/shell')).text).toContain('damaged')
    })

    test('an agent whose shell tool is hidden is given none', async () => {
      const agent = await dsh.createAgent()
      await agent.evaluate((_ctx, self) => void self.ctx.get('tools').restrict({ deny: ['bash'] }))
      expect(shellsIn((await agent.turn()).requests[0].toolNames)).toEqual([])
    })

    test.each([
      [{ dialect: 'bash', bashPath: '/absent/bash' }, '/absent/bash'],
      [{ dialect: 'wsl' }, 'only on Windows'],
      [{ dialect: 'fish' }, 'must be one of'],
    ])("%j leaves the host's tool and names the cause", async (settings, cause) => {
      await dsh.updateSettings(settings)
      const agent = await startedAgent()
      expect((await agent.bash('true')).value).not.toHaveProperty('cwd')
      expect((await agent.command('/shell')).text).toContain(cause)
    })
  })

  test("a rival's bash is left alone, and the reason is logged", async () => {
    await using other = await startDsh({ plugins: [join(import.meta.dirname, '../fixtures/plugins/rival.mjs')] })
    const agent = await other.createAgent()
    expect((await agent.call('bash')).text).toBe('from the rival')
    await expect.poll(() => other.diagnostics()).toContain('already registered')
  })
})
