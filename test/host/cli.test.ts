import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startDsh, until, type Dsh } from '../support/index.ts'
import { profileFolder } from '../support/install/home.ts'
import { finished } from '../support/run.ts'

let dsh: Dsh
beforeAll(async () => {
  dsh = await startDsh()
})
afterAll(() => dsh?.stop())

const run = (...args: string[]) => dsh.cli(['plugin', '--profile', 'web', 'exec', 'dsh-shell-switch', ...args])

test('discover lists the real bash', async () => {
  const { exitCode, stdout, stderr } = await run('discover', '--json')
  expect(exitCode, stderr).toBe(0)
  expect(JSON.parse(stdout).candidates[0].path).toMatch(/bash(\.exe)?$/)
})

test('doctor passes a fresh install', async () => {
  const { exitCode, stdout, stderr } = await run('doctor')
  expect(exitCode, stdout + stderr).toBe(0)
  expect(stdout).toMatch(/^ok +Installed in the profile "web".*\nok +.*bash \d+\.\d.* answered in \d+ ms/i)
  expect(stdout).toContain(dsh.diagnosticsFile)
})

test('after `--`, DSH leaves --profile to doctor', async () => {
  const command = ['plugin', '--profile', 'web', '--', 'exec', 'dsh-shell-switch', 'doctor', '--profile', 'other']
  const { exitCode, stdout, stderr } = await dsh.cli(command)
  expect(stdout, stderr).toMatch(/^FAIL +There is no profile "other"/)
  expect(exitCode).toBe(1)
})

test('doctor --url shows what the running plugin decided', async () => {
  const agent = await dsh.createAgent()
  const { exitCode, stdout, stderr } = await run('doctor', '--url', dsh.url)
  expect(exitCode, stdout + stderr).toBe(0)
  expect(stdout).toMatch(/^ok +Version \S+ is loaded/)
  expect(stdout).toContain(agent.id)
})

test.skipIf(process.platform === 'win32')('doctor --verify cleans up, however often it is interrupted', async () => {
  const script = join(profileFolder(dsh.home), 'node_modules', 'dsh-shell-switch', 'lib', 'cli.js')
  const state = join(dsh.home, 'shell-switch')
  const scratch = () => (existsSync(state) ? readdirSync(state).filter((name) => name.startsWith('self-test-')) : [])
  const child = dsh.machine.spawnNode([script, 'doctor', '--verify'], { env: { DSH_HOME: dsh.home } })
  const ended = finished(child)
  await until('the self-test', () => scratch().length > 0)
  const presses = setInterval(() => child.kill('SIGINT'), 2)
  await ended.finally(() => clearInterval(presses))
  expect(scratch()).toEqual([])
})

test('both kinds of doctor see a wrong path that the settings page saved', async () => {
  await dsh.updateSettings({ bashPath: `${dsh.folder}/missing` })
  for (const args of [[], ['--url', dsh.url]]) {
    const { exitCode, stdout } = await run('doctor', ...args)
    expect(stdout).toMatch(/^FAIL .*bashPath is set.*missing does not exist/m)
    expect(exitCode).toBe(1)
  }
})

test('doctor --url tells a DSH without the plugin from one that is not running', async () => {
  const ids = async () =>
    JSON.parse((await run('doctor', '--json', '--url', dsh.url)).stdout).checks.map(({ id }) => id)
  await dsh.unloadPlugin()
  expect(await ids()).toEqual(['not-loaded'])
  await dsh.shutDown()
  expect(await ids()).toEqual(['unreachable'])
})
