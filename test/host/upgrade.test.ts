// What each earlier release stored opens whole in the working tree's package.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import manifest from '../../package.json' with { type: 'json' }
import recorded from '../fixtures/state/first-release.json' with { type: 'json' }
import { baseEnvironment } from '../support/environment.ts'
import { CACHE, ROOT } from '../support/folders.ts'
import { bash, startDsh, tool, type Agent, type Dsh } from '../support/index.ts'
import { cachedFolder } from '../support/install/cache.ts'
import { packedPlugin } from '../support/install/plugin.ts'
import { mustRun } from '../support/run.ts'

const [FIRST, SECOND] = ['bbaa018', '735ca95']
const isHere = (commit: string) =>
  spawnSync('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: ROOT }).status === 0
/** A shallow clone has neither commit, and gets the first release's recorded state. */
const RELEASES = isHere(FIRST) ? [FIRST, SECOND] : ['recorded state']
const BROKEN_TOOLS = join(ROOT, 'test', 'fixtures', 'deep', 'dsh-fixture-broken')
const FOLDERS = ['shells', 'deep-mode', 'deep-tools']
const LAST_SETTINGS = {
  dialect: 'bash',
  persistent: 'never',
  deepMode: false,
  outputEncoding: 'gbk',
  runShellTool: true,
}
const CONVERSATIONS = {
  zsh: { settings: { dialect: 'zsh' }, steps: [tool('zsh', bash('true').args)] },
  persistent: { settings: { dialect: 'bash', persistent: 'always' }, steps: [bash('true')] },
  deep: {
    settings: { persistent: 'never', deepMode: true },
    steps: [tool('deep_ptc_tools', { action: 'load', names: ['old_interface'] }), tool('pdf_reader')],
  },
}

type Agents = Record<keyof typeof CONVERSATIONS, Agent>

const recordPath = (dsh: Dsh, folder: string, { id }: Agent) => join(dsh.home, 'shell-switch', folder, `${id}.json`)
const settingsPath = (dsh: Dsh) => join(dsh.home, 'settings.yaml')

describe.skipIf(process.platform !== 'linux')('an upgrade', () => {
  test.each(RELEASES)(
    'from %s',
    async (release) => {
      const isCommit = [FIRST, SECOND].includes(release)
      await using dsh = await startDsh({
        withoutPlugin: true,
        plugins: [BROKEN_TOOLS, ...(isCommit ? [await packRelease(release)] : [])],
      })
      const agents = await (isCommit ? useRelease(dsh) : plantRecordedState(dsh))
      const checkLaterRecords = release === SECOND ? await useLaterRecords(dsh) : undefined
      await dsh.shutDown()
      expect(stateOf(dsh, agents)).toMatchObject(release === SECOND ? { settings: recorded.settings } : recorded)

      const added = await dsh.cli(['plugin', '--profile', 'web', 'add', '--prefer-offline', await packedPlugin()])
      expect(added.exitCode, added.stderr).toBe(0)
      const installed = join(dsh.home, 'profiles', 'web', 'node_modules', 'dsh-shell-switch', 'package.json')
      expect(JSON.parse(readFileSync(installed, 'utf8')).version).toBe(manifest.version)
      await dsh.restart()
      for (const agent of Object.values(agents)) await agent.resume()

      expect((await agents.zsh.call('zsh', bash('echo ${ZSH_NAME}').args)).text).toBe('zsh\n')
      expect(await agents.zsh.toolNames()).not.toContain('bash')
      await agents.persistent.bash('kept=yes')
      expect((await agents.persistent.bash('echo $kept')).text).toBe('yes\n')
      expect((await agents.deep.command('/deep')).text).toMatch(
        /is on.*Loaded tools: old_interface.*Disabled tools: pdf_reader/s,
      )
      expect((await agents.deep.call('pdf_reader')).text).toContain('is disabled')
      expect(await (await agents.zsh.fork()).toolNames()).toContain('zsh')

      await checkLaterRecords?.()

      const fresh = await dsh.createAgent()
      expect((await fresh.call('run_shell', { command: String.raw`printf '\xd6\xd0'` })).value.stdout.text).toBe('中')
      expect(await fresh.toolNames()).not.toContain('deep_ptc_tools')
    },
    300_000,
  )
})

async function useRelease(dsh: Dsh) {
  const agents = {} as Agents
  for (const [name, { settings, steps }] of Object.entries(CONVERSATIONS)) {
    await dsh.updateSettings(settings)
    agents[name] = await dsh.createAgent()
    await agents[name].turn([...steps, 'Done.'])
  }
  await dsh.updateSettings(LAST_SETTINGS)
  return agents
}

/** `shell-picks`, `directories` and `calls` came with the second release. Returns the check for after the upgrade. */
async function useLaterRecords(dsh: Dsh) {
  const [picked, job] = [await dsh.createAgent(), await dsh.createAgent()]
  await picked.command('/shell zsh')
  await picked.turn()
  await job.turn([bash('exit 3', { run_in_background: true }), 'Done.'])
  await expect.poll(() => existsSync(recordPath(dsh, 'calls', job))).toBe(true)
  await job.idle()
  await dsh.updateSettings({ persistent: 'auto' })
  const moved = await dsh.createAgent({ preset: 'minimal' })
  await moved.turn([tool('bash', { command: 'mkdir "子 目录" && cd "子 目录"' })])
  await dsh.updateSettings(LAST_SETTINGS)
  return async () => {
    await picked.resume()
    await moved.resume()
    expect(await picked.toolNames()).toContain('zsh')
    expect((await moved.call('bash', { command: 'echo "${PWD##*/}"' })).text).toMatch(/^子 目录\n/)
    const calls = JSON.parse(readFileSync(recordPath(dsh, 'calls', job), 'utf8')).calls
    await job.resume()
    await job.turn([bash('exit 4', { run_in_background: true }), 'Done.'])
    await expect
      .poll(() => JSON.parse(readFileSync(recordPath(dsh, 'calls', job), 'utf8')).calls)
      .toMatchObject([calls[0], [expect.any(String), { exitCode: 4 }]])
  }
}

async function plantRecordedState(dsh: Dsh) {
  const agents = {} as Agents
  for (const [name, records] of Object.entries(recorded.conversations)) {
    agents[name] = await dsh.createAgent()
    await agents[name].turn()
    for (const [folder, record] of Object.entries(records)) {
      mkdirSync(join(dsh.home, 'shell-switch', folder), { recursive: true })
      writeFileSync(recordPath(dsh, folder, agents[name]), JSON.stringify(record))
    }
  }
  writeFileSync(settingsPath(dsh), stringify({ 'shell-switch': recorded.settings }))
  return agents
}

function stateOf(dsh: Dsh, agents: Agents) {
  const recordsOf = (agent: Agent) =>
    FOLDERS.filter((folder) => existsSync(recordPath(dsh, folder, agent))).map((folder) => [
      folder,
      JSON.parse(readFileSync(recordPath(dsh, folder, agent), 'utf8')),
    ])
  return {
    settings: parse(readFileSync(settingsPath(dsh), 'utf8'))['shell-switch'],
    conversations: Object.fromEntries(
      Object.entries(agents).map(([name, agent]) => [name, Object.fromEntries(recordsOf(agent))]),
    ),
  }
}

/** That commit's own build script, with today's tools. */
async function packRelease(release: string) {
  const folder = await cachedFolder(join(CACHE, 'releases'), release, async (draft) => {
    const options = { cwd: draft, env: baseEnvironment() }
    await mustRun('git', ['archive', '--output', join(draft, 'source.tar'), release], { ...options, cwd: ROOT })
    await mustRun('tar', ['xf', 'source.tar'], options)
    symlinkSync(join(ROOT, 'node_modules'), join(draft, 'node_modules'))
    await mustRun(process.execPath, ['scripts/build.mjs', '--no-types'], options)
    const { scripts: _scripts, ...released } = JSON.parse(readFileSync(join(draft, 'package.json'), 'utf8'))
    writeFileSync(join(draft, 'package.json'), JSON.stringify(released))
    await mustRun('npm', ['pack'], options)
  })
  return join(folder, 'dsh-shell-switch-0.1.0.tgz')
}
