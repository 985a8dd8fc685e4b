import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createPlugin } from '../../src/index.ts'
import { createFakeHost } from '../doubles/index.ts'
import { GENERATIONS } from '../tools/plugin-host.ts'

const RECORD = readFileSync(join(import.meta.dirname, '../fixtures/state/directories/version-1.json'), 'utf8')
const NOT_RUN = /^Error: .*Nothing was run/

describe.skipIf(process.platform === 'win32').each(GENERATIONS)(
  "a persistent shell's place on DSH %s",
  (generation) => {
    /** A conversation whose real bash has gone to `sub`. */
    async function open({ mode = 'workspace-write', stateIn = 'home' } = {}) {
      const root = realpathSync(mkdtempSync(join(tmpdir(), 'place-')))
      const [work, sub] = [join(root, 'work'), join(root, 'work', 'sub')]
      mkdirSync(sub, { recursive: true })
      const env = { PATH: process.env.PATH, HOME: root }
      const host = await createFakeHost({ generation, cwd: work, env, mode })
      onTestFinished(async () => {
        await host.dispose()
        rmSync(root, { recursive: true })
      })
      const plugin = createPlugin({ environment: { ...env, DSH_HOME: join(root, stateIn) } })
      const load = () => host.load(plugin, { dialect: 'bash', persistent: 'always' })
      let unload = await load()
      const agent = await host.createAgent({ id: 'talk' })
      host.request(agent)
      host.endTurn(agent)
      const run = async (command: string, more = {}, by = agent) =>
        (await host.call(by, 'bash', { description: 'x', command, ...more })).text
      await run('cd sub')
      const file = join(root, stateIn, 'shell-switch', 'directories', 'talk.json')
      async function reload(record?: string) {
        await unload()
        if (record !== undefined) writeFileSync(file, record.replaceAll('/work', work))
        unload = await load()
      }
      const pwd = async (by = agent) => (await run('pwd', {}, by)).split('\n')[0]
      return {
        host,
        agent,
        work,
        sub,
        run,
        pwd,
        reload,
        stored: () => readFileSync(file, 'utf8').replaceAll(work, '/work'),
      }
    }

    test('is stored in format version 1, which outlasts a reload and a resume', async () => {
      const { host, agent, sub, pwd, reload, stored } = await open()
      expect(JSON.parse(stored())).toEqual(JSON.parse(RECORD))
      await reload(RECORD)
      expect(await pwd()).toBe(sub)
      expect(await pwd(await host.resume(agent))).toBe(sub)
    })

    test('that is gone refuses the calls that counted on it, and no later one', async () => {
      const { work, sub, pwd, reload } = await open()
      await reload()
      rmSync(sub, { recursive: true })
      expect(await Promise.all([pwd(), pwd()])).toEqual([
        expect.stringMatching(NOT_RUN),
        expect.stringMatching(/^Error/),
      ])
      await reload()
      expect(await pwd()).toBe(work)
    })

    test('that went with the workspace is refused for that reason', async () => {
      const { work, pwd } = await open()
      rmSync(work, { recursive: true })
      expect(await pwd()).toMatch(/^Error: .*working.directory.* (no longer exists|does not exist)/)
    })

    test('is where the call before it in the queue went, even if that ended the shell', async () => {
      const { work, run, pwd } = await open()
      expect((await Promise.all([run('cd ..'), run('exit'), pwd()]))[2]).toBe(work)
    })

    test('is not inherited with wider rights after a reload', async () => {
      const { host, agent, work, pwd, reload } = await open()
      await reload()
      host.setMode(agent, 'danger-full-access')
      expect([await pwd(), await pwd()]).toEqual([expect.stringMatching(NOT_RUN), work])
    })

    test('is not believed to come from full access where a confined command could write the record', async () => {
      const { host, agent, pwd, reload } = await open({ stateIn: 'work' })
      await reload(RECORD.replace('workspace-write', 'danger-full-access'))
      host.setMode(agent, 'danger-full-access')
      expect(await pwd()).toMatch(NOT_RUN)
    })

    test.each([RECORD.slice(0, 30), RECORD.replace('"version":1', '"version":2'), RECORD.replace('workspace-', '')])(
      'in the unreadable record %s refuses once, and the record is left alone',
      async (record) => {
        const { work, pwd, reload, stored } = await open()
        await reload(record)
        expect([await pwd(), await pwd(), stored()]).toEqual([expect.stringMatching(NOT_RUN), work, record])
      },
    )

    test("is not a subagent's, and a fork is told so", async () => {
      const { host, agent, work, pwd } = await open()
      const fork = await host.fork(agent)
      expect([await pwd(fork), await pwd(fork)]).toEqual([expect.stringMatching(NOT_RUN), work])
      expect(await pwd(await host.createSubagent(agent))).toBe(work)
    })

    test.each(generation === '0.2' ? [0] : [])(
      'follows the conversation into a worktree, with a note and with its variables',
      async () => {
        const { host, agent, work, run } = await open()
        const tree = join(work, 'tree')
        await run(`kept=yes; mkdir -p ${tree}/deep`)
        await host.ctx.get('workingDirectory').set(agent, tree)
        expect(await run('echo $kept $PWD; cd deep')).toBe(
          `yes ${tree}\n[note: the conversation's directory changed, so this started in ${tree}]`,
        )
        expect(await run('pwd')).toBe(`${tree}/deep\n`)
      },
    )
  },
)
