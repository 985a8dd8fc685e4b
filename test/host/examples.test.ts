import { spawn } from 'node:child_process'
import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { CACHE, privateFolder, removeFolder, ROOT } from '../support/folders.ts'
import { startDsh, type Dsh } from '../support/index.ts'
import { profileFolder } from '../support/install/home.ts'
import { finished, mustRun } from '../support/run.ts'

const EXAMPLES = join(ROOT, 'examples')
let dsh: Dsh

beforeAll(async () => {
  dsh = await startDsh({ plugins: [join(EXAMPLES, 'consumer-plugin')], config: { dialect: 'host' } })
})
afterAll(() => dsh?.stop())

const shells = async () => (await (await dsh.createAgent()).command('/shells')).text

test("the consumer is served even where DSH's own tool is chosen", async () => {
  expect(await shells()).toMatch(/^Found: .*bash.*\nChosen: .*bash.*\nWorkspace: .*workspace\nChanges since load: 0$/s)
})

test('it hears when the choice changes, and not when another setting does', async () => {
  onTestFinished(async () => void (await dsh.updateSettings({ bashPath: '' })))
  await dsh.updateSettings({ sleepGuard: true })
  await dsh.updateSettings({ bashPath: join(dsh.folder, 'missing') })
  await expect.poll(shells).toMatch(/missing does not exist.*\nChanges since load: 1$/)
})

test('the service goes and comes with the plugin', async () => {
  const isThere = () => dsh.evaluate((ctx) => ctx.get('shellDiscovery') !== undefined)
  await dsh.unloadPlugin()
  expect(await isThere()).toBe(false)
  await dsh.loadPlugin()
  await expect.poll(isThere).toBe(true)
  expect(await shells()).toContain('Found:')
})

test('a fake service given to createPlugin is what the consumer sees', async () => {
  const fake = join(profileFolder(dsh.home), 'plugin-with-fake.mjs')
  cpSync(join(EXAMPLES, 'fake-service', 'plugin-with-fake.js'), fake)
  const patch = [{ id: 'shell-switch', disabled: true }, { insert: [{ id: 'faked', name: dsh.machine.fileUrl(fake) }] }]
  await dsh.restart({ patch })
  expect(await shells()).toContain('Found: /opt/fake/bash (PATH)\nChosen: /opt/fake/bash')
})

test('a fake escalation also governs what is typed into a job', async () => {
  const fake = join(profileFolder(dsh.home), 'plugin-that-denies.mjs')
  writeFileSync(
    fake,
    `import { createPlugin, EscalationService } from 'dsh-shell-switch'
    class Denying extends EscalationService {
      async permit(request) {
        if (globalThis.denies) throw new Error('denied by the fake')
        return super.permit(request)
      }
    }
    export const { Config, apply } = createPlugin({ escalation: Denying })`,
  )
  const row = { id: 'faked', name: dsh.machine.fileUrl(fake), config: { dialect: 'bash' } }
  await dsh.restart({ patch: [{ id: 'shell-switch', disabled: true }, { insert: [row] }] })
  const deny = (isOn: boolean) => dsh.evaluate((_ctx, denies) => void Object.assign(globalThis, { denies }), isOn)
  const agent = await dsh.createAgent()
  const { value } = await agent.bash('read -r x; echo "got $x"', { interactive: true, run_in_background: true })
  const type = async (text: string) =>
    (await agent.call('job_input', { job_id: value.jobId, text, wait_for: 'got' })).text
  await deny(true)
  for (const text of [await type('first\n'), (await agent.bash('true')).text])
    expect(text).toContain('denied by the fake')
  await deny(false)
  expect(await type('second\n')).toContain('got second')
})

test('the examples and both cordis packages get their types from the built package', async () => {
  const folder = privateFolder(join(CACHE, 'staging'))
  onTestFinished(() => removeFolder(folder))
  const installed = join(folder, 'node_modules', 'dsh-shell-switch')
  const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc')
  await mustRun(process.execPath, [tsc, '--noCheck', '--outDir', join(installed, 'lib', 'types')], { cwd: ROOT })
  cpSync(join(ROOT, 'package.json'), join(installed, 'package.json'))
  cpSync(EXAMPLES, join(folder, 'examples'), { recursive: true })
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}')
  for (const [index, cordis] of ['@deepseek-ai/cordis', 'cordis'].entries()) {
    const source = `import type { ShellCandidate } from 'dsh-shell-switch'
      import type { Context } from '${cordis}'
      export const list = (ctx: Context): Promise<ShellCandidate[]> => ctx.shellDiscovery.list()
      export const listen = (ctx: Context) => ctx.on('shell-discovery/change', () => {})
      // @ts-expect-error
      export const wrong = (ctx: Context) => ctx.shellDiscovery.validate(1)`
    writeFileSync(join(folder, `consumer${index}.ts`), source)
  }
  const compilerOptions = {
    strict: true,
    checkJs: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'preserve',
    types: ['node'],
  }
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }))
  expect(await finished(spawn(process.execPath, [tsc], { cwd: folder }))).toMatchObject({ stdout: '', exitCode: 0 })
})
