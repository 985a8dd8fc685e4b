import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { runCode, startDsh, tool, type Agent, type Dsh } from '../support/index.ts'

let dsh: Dsh
let agent: Agent
/** The workspace as bash spells it. */
let workspace: string

const inBash = (localPath: string) =>
  dsh.machine
    .path(localPath)
    .replace(/^(\w):/, (_drive, letter) => `/${letter.toLowerCase()}`)
    .replaceAll('\\', '/')

beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows' })
  agent = await dsh.createAgent({ mode: 'danger-full-access' })
  workspace = inBash(dsh.workspace)
})
afterAll(() => dsh?.stop())

test('R31: bash, read and edit all mean one file by /tmp', async () => {
  const file_path = `/tmp/note-${agent.id}.txt`
  await agent.bash(`echo one > ${file_path}`)
  expect((await agent.call('read', { file_path })).text).toContain('one')
  expect(await agent.call('edit', { file_path, old_string: 'one', new_string: 'two' })).toMatchObject({
    isError: false,
  })
  expect((await agent.bash(`echo $(< ${file_path})`)).text.trim()).toBe('two')
})

test('R32: the file tools take drive paths in POSIX form', async () => {
  await agent.call('write', { file_path: `${workspace}/中文 a.txt`, content: 'needle' })
  expect(readFileSync(join(dsh.workspace, '中文 a.txt'), 'utf8')).toBe('needle')
  expect((await agent.call('read', { file_path: `/cygdrive${workspace}/中文 a.txt` })).text).toContain('needle')
  expect((await agent.call('grep', { pattern: 'needle', path: workspace })).text).toContain('a.txt')
  expect((await agent.call('glob', { pattern: '*.txt', path: workspace })).text).toContain('a.txt')
})

test('R32: the sandbox judges the translated path', async () => {
  const confined = await dsh.createAgent({ mode: 'workspace-write' })
  mkdirSync(join(dsh.folder, 'outside'))
  const outside = join(dsh.folder, 'outside', 'b.txt')
  expect(await confined.call('write', { file_path: `${workspace}/b.txt`, content: '' })).toMatchObject({
    isError: false,
  })
  expect((await confined.call('write', { file_path: inBash(outside), content: '' })).text).toContain('[sandbox:')
  expect([existsSync(join(dsh.workspace, 'b.txt')), existsSync(outside)]).toEqual([true, false])
})

test('hooks, guards and the read-before-edit check see the translated path', async () => {
  const windowsPath = dsh.machine.path(join(dsh.workspace, 'c.txt'))
  await agent.bash('echo old > c.txt')
  await agent.evaluate((ctx, live) => {
    const seen = (globalThis.seenPaths = [])
    ctx.on('tools/pre-execute', (call, next) => (seen.push(call.arguments.file_path), next()))
    live.ctx.get('tools').guard((call) => void seen.push(call.arguments.file_path))
  })
  await agent.call('read', { file_path: `${workspace}/c.txt` })
  expect(await dsh.evaluate(() => globalThis.seenPaths)).toEqual([windowsPath, windowsPath])
  expect(await agent.call('edit', { file_path: windowsPath, old_string: 'old', new_string: 'new' })).toMatchObject({
    isError: false,
  })
})

test("a model's call is translated too, also inside a program and in the minimal preset", async () => {
  const programmer = await dsh.createAgent({ preset: 'code', mode: 'danger-full-access' })
  await programmer.turn([
    runCode(`await tools.write({ file_path: ${JSON.stringify(`${workspace}/d.txt`)}, content: '' })`),
  ])
  const minimal = await dsh.createAgent({ preset: 'minimal', mode: 'danger-full-access' })
  await minimal.turn([tool('str_replace_editor', { command: 'create', path: `${workspace}/e.txt`, file_text: 'e' })])
  expect(['d.txt', 'e.txt'].filter((name) => !existsSync(join(dsh.workspace, name)))).toEqual([])
})

test('every conversion agrees with cygpath', async () => {
  const paths = [
    '/',
    '/tmp/x y',
    '~/x',
    '/etc/fstab',
    '/bin/sh.exe',
    '/usr/bin',
    '/c',
    '/c/Windows/../中文',
    '/proc/cygdrive/c/x',
    '/c/a:b',
    '//localhost/share/x',
  ]
  const words = paths.map((path) => (path.startsWith('~') ? path : `'${path}'`)).join(' ')
  const trimmed = (path: string) => path.replace(/\\$/, '')
  const expected = (await agent.bash(`cygpath -w ${words}`)).text.trim().split('\n')
  const converted = await dsh.evaluate(async (ctx, paths) => {
    const discovery = ctx.get('shellDiscovery')
    const { shell } = await discovery.resolve()
    return Promise.all(paths.map((path) => discovery.toHostPath(shell, path)))
  }, paths)
  expect(converted.map(trimmed)).toEqual(expected.map(trimmed))
})
