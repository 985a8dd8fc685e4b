import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createPlugin, JobService } from '../src/index.ts'
import { createFakeHost } from './doubles/index.ts'
import { fakeWindows } from './doubles/machine.ts'

async function hostWith(overrides: object, config: object = {}) {
  const home = mkdtempSync(join(tmpdir(), 'overrides-'))
  const host = await createFakeHost({
    platform: 'win32',
    cordis: 'upstream',
    mode: 'danger-full-access',
    spawn: 'record',
  })
  onTestFinished(async () => {
    await host.dispose()
    rmSync(home, { recursive: true })
  })
  await host.load(createPlugin({ ...fakeWindows({ DSH_HOME: home }).installGit().overrides, ...overrides }), config)
  return host
}

test('a plain subclass of a service gets its collaborators', async () => {
  let collaborators
  class Spy extends JobService {
    isAvailable() {
      collaborators = Object.values(this)
      return false
    }
  }
  const host = await hostWith({ jobs: Spy })
  expect(host.ctx.get('tools').get('bash', await host.createAgent()).parameters.properties).not.toHaveProperty(
    'run_in_background',
  )
  expect(collaborators).toEqual([expect.any(Object), expect.any(Object)])
})

test('a fake PromptService is used, and the real one answers for the members that it lacks', async () => {
  const prompt = { toolDescription: () => 'Faked.', addGuidance: () => () => {}, blankSection: () => () => {} }
  const host = await hostWith({ prompt }, { runShellTool: true })
  const agent = await host.createAgent()
  const descriptionOf = (name: string) => host.ctx.get('tools').get(name, agent).description
  expect([descriptionOf('bash'), descriptionOf('run_shell')]).toEqual(['Faked.', expect.stringContaining('Git Bash')])
})

test('a warning does not throw on a cordis that has no logger', async () => {
  const host = await hostWith({}, { prestart: 'perhaps' })
  expect(JSON.stringify(host.snapshot(await host.createAgent()))).toContain('Git Bash')
})
