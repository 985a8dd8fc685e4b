import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createPlugin } from '../../src/index.ts'
import { createFakeHost } from '../doubles/index.ts'
import { fakeWindows, TEMP } from '../doubles/machine.ts'

describe.each(['0.1', '0.2'] as const)('file tools on DSH %s', (generation) => {
  /** Calls a tool of that name, which answers with the arguments it was given. */
  async function open(config = {}) {
    const home = mkdtempSync(join(tmpdir(), 'file-tools-'))
    const host = await createFakeHost({ generation, platform: 'win32', mode: 'danger-full-access', spawn: 'record' })
    onTestFinished(async () => {
      await host.dispose()
      rmSync(home, { recursive: true })
    })
    await host.load(createPlugin(fakeWindows({ DSH_HOME: home }).installGit().installWsl().overrides), {
      prestart: false,
      ...config,
    })
    const agent = await host.createAgent()
    async function call(name: string, args: unknown) {
      const output = { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] }
      const remove = agent.ctx.get('tools').register({
        name,
        description: name,
        parameters: { type: 'object' },
        output,
        execute: async (given) => JSON.stringify(given),
      })
      const { isError, text } = await host.call(agent, name, args)
      remove()
      return isError ? text : JSON.parse(text)
    }
    return { host, call }
  }

  test.each(['document_render', 'document_convert', 'document_recalculate', 'office_render'])(
    '%s takes a bash path',
    async (name) => {
      expect(await (await open()).call(name, { input: '/c/a.xlsx' })).toEqual({ input: 'C:\\a.xlsx' })
    },
  )

  test('under auto review, the reviewer gets the logged call, and only one whose file it can tell', async () => {
    const { host, call } = await open()
    host.ctx.provide('permissionPresets', { registerAuto() {}, current: () => 'auto' })
    const reviewed = []
    host.ctx.on('tools/pre-execute', (pending, next) => (reviewed.push(pending.arguments.file_path), next()))
    expect(await call('read', { file_path: '/c/a' })).toEqual({ file_path: 'C:\\a' })
    expect(await call('read', { file_path: '/tmp/a' })).toEqual({ file_path: `${TEMP}\\a` })
    expect(await call('read', { file_path: '/etc/profile' })).toContain(
      'C:\\Program Files\\Git\\etc\\profile in place of',
    )
    expect(await call('read', { file_path: '/tmp/../etc/profile' })).toContain('in place of')
    expect(reviewed).toEqual(['/c/a', '/tmp/a'])
  })

  test('every path argument is translated, and nothing else', async () => {
    const { call } = await open()
    for (const tool of ['read', 'read_image', 'write', 'edit']) {
      expect(await call(tool, { file_path: '/d/a', content: '/d/a' })).toEqual({ file_path: 'D:\\a', content: '/d/a' })
    }
    for (const tool of ['glob', 'grep', 'str_replace_editor']) {
      expect(await call(tool, { path: '/tmp', pattern: '/d/a' })).toEqual({ path: TEMP, pattern: '/d/a' })
    }
    expect(await call('working_directory', { cd: '/d' })).toEqual({ cd: 'D:\\' })
    expect(await call('present', { files: [{ path: '/d/a' }, { path: 'b' }, 3] })).toEqual({
      files: [{ path: 'D:\\a' }, { path: 'b' }, 3],
    })
    expect(await call('remote_read', { file_path: '/d/a' })).toEqual({ file_path: '/d/a' })
    expect(await call('read', { file_path: 7 })).toEqual({ file_path: 7 })
    expect(await call('grep', { pattern: 'a' })).toEqual({ pattern: 'a' })
  })

  test("a patch's headers are translated, and its text is not", async () => {
    const { call } = await open()
    const patch = (folder: string) =>
      [
        '*** Begin Patch',
        `  *** Add File: ${folder}a b`,
        '+*** Add File: /d/text',
        `*** Update File: ${folder}c `,
        `*** Move to: ${folder}e`,
        '@@',
        ' *** Delete File: /d/text',
        '-x',
        `*** Delete File: ${folder}f`,
        '*** End Patch',
      ].join('\r\n')
    expect(await call('apply_patch', { input: patch('/d/') })).toEqual({ input: patch('D:\\') })
  })

  test('where the host allows no rewrite, the call is denied with the Windows path', async () => {
    const { host, call } = await open()
    await call('read', {})
    host.ctx.on(
      'tools/pre-execute',
      (exec, next) => (Object.defineProperty(exec, 'arguments', { writable: false }), next()),
      { prepend: true },
    )
    expect(await call('write', { file_path: '/d/a' })).toContain('Call it again with D:\\a in place of /d/a')
    expect(await call('write', { file_path: 'D:\\a' })).toEqual({ file_path: 'D:\\a' })
  })

  test('a path with no file on Windows is denied', async () => {
    expect(await (await open()).call('write', { file_path: '/dev/null' })).toContain('only inside bash')
  })

  test("paths follow the conversation's shell", async () => {
    expect(await (await open({ dialect: 'wsl' })).call('read', { file_path: '/mnt/d/a' })).toEqual({
      file_path: 'D:\\a',
    })
    expect(await (await open({ dialect: 'pwsh' })).call('read', { file_path: '/d/a' })).toEqual({ file_path: '/d/a' })
  })
})
