// WSL itself cannot run here. Its "distribution" is a second MSYS2 that has its drives under /mnt.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { bash, startDsh, tool, USES_WINE, type Dsh } from '../support/index.ts'

const FIXTURES = join(import.meta.dirname, '../fixtures/wsl')

describe.skipIf(!USES_WINE)('the wsl dialect in real DSH, with a stand-in wsl.exe', () => {
  let dsh: Dsh
  let workspace: string

  beforeAll(async () => {
    dsh = await startDsh({ platform: 'windows' })
    const { path, localPath } = dsh.machine
    const [systemRoot, root] = [join(dsh.folder, 'Windows'), join(dsh.folder, 'distribution')]
    for (const folder of [join(systemRoot, 'System32'), join(root, 'etc'), join(root, 'tmp')])
      mkdirSync(folder, { recursive: true })
    const wsl = join(systemRoot, 'System32', 'wsl.exe')
    execFileSync('x86_64-w64-mingw32-gcc', ['-municode', join(FIXTURES, 'wsl.c'), '-o', wsl, '-lshlwapi'])
    cpSync(localPath('C:\\Program Files\\Git\\usr\\bin'), join(root, 'usr', 'bin'), { recursive: true })
    writeFileSync(join(root, 'etc', 'fstab'), 'none /mnt cygdrive binary,posix=0,noacl,user 0 0\n')
    writeFileSync(join(root, '.bash_profile'), 'export FROM_PROFILE=yes\n')

    // The plugin takes wsl.exe from System32 alone, and the lab's is shared.
    const plugin = join(dsh.home, 'profiles', 'web', 'with-stand-in.mjs')
    const environment = `{ ...process.env, SystemRoot: ${JSON.stringify(path(systemRoot))} }`
    writeFileSync(
      plugin,
      `import { createPlugin } from 'dsh-shell-switch'\nexport const { Config, apply } = createPlugin({ environment: ${environment} })`,
    )
    const variables = { PATH: path(join(root, 'usr', 'bin')), HOME: '/' }
    const standIn = {
      distributions: { 'docker-desktop': {}, 'My Ubuntu': variables },
      programs: { bash: path(join(root, 'usr', 'bin', 'bash.exe')) },
    }
    await dsh.restart({
      patch: [
        { id: 'shell-switch', disabled: true },
        {
          insert: [
            {
              id: 'with-stand-in',
              name: dsh.machine.fileUrl(plugin),
              config: { dialect: 'wsl', wslDistribution: 'my ubuntu' },
            },
          ],
        },
      ],
      env: { WSL_STAND_IN: JSON.stringify(standIn), WSL_STAND_IN_COMMAND: `node "${path(join(FIXTURES, 'wsl.cjs'))}"` },
    })
    workspace = `/mnt/c${path(dsh.workspace).slice(2).replaceAll('\\', '/')}`
  })
  afterAll(() => dsh?.stop())

  // First, while nothing is known of the distribution.
  test('a call under Read Only is refused before anything starts in WSL', async () => {
    await dsh.evaluate(async () => {
      const { prototype }: any = (await import('node:child_process')).ChildProcess
      const { spawn } = prototype
      const started: string[] = ((globalThis as any).started = [])
      prototype.spawn = function (options) {
        started.push(options.args.join(' '))
        return spawn.call(this, options)
      }
    })
    const startsInWsl = () => dsh.evaluate(() => (globalThis as any).started.filter((line) => line.includes('--exec')))
    const agent = await dsh.createAgent({ mode: 'read-only' })
    const { results } = await agent.turn([bash('true'), bash('pwd', { workdir: '/tmp' })])
    for (const { text } of results) expect(text).toContain('cannot start inside the Windows sandbox')
    expect(await startsInWsl()).toEqual([])
    await agent.setMode('danger-full-access')
    await agent.bash('true')
    expect(await startsInWsl()).not.toEqual([])
  })

  test('R4, R23: under full access it replaces pwsh, with DSH_* and the profile', async () => {
    const agent = await dsh.createAgent({ mode: 'danger-full-access' })
    const { requests, results } = await agent.turn([
      bash('n=7; echo "[$n] $WSL_DISTRO_NAME $DSH_SHELL $FROM_PROFILE $PWD"; exit 3'),
    ])
    expect(requests[0].toolNames.filter((name) => /^(bash|pwsh)$/.test(name))).toEqual(['bash'])
    expect(requests[0].tools.find(({ name }) => name === 'bash').description).toContain('WSL')
    expect(results[0].text).toBe(`[7] My Ubuntu 1 yes ${workspace}\n[exit code: 3]`)
  })

  test('it works in a DSH that was started in System32, as from an elevated prompt', async () => {
    const enter = (folder: string) => dsh.evaluate((_ctx, path) => process.chdir(path), dsh.machine.path(folder))
    await enter(join(dsh.folder, 'Windows', 'System32'))
    onTestFinished(() => enter(dsh.workspace))
    const agent = await dsh.createAgent({ mode: 'danger-full-access' })
    expect((await agent.bash(String.raw`printf '%s \202\n' "$WSL_DISTRO_NAME"`)).text).toBe('My Ubuntu é\n')
  })

  test('workdir and the file tools take both spellings', async () => {
    const agent = await dsh.createAgent({ mode: 'danger-full-access' })
    const { results } = await agent.turn([
      tool('write', { file_path: `${workspace}/note.txt`, content: 'written\n' }),
      bash('cat note.txt', { workdir: workspace }),
      bash('pwd', { workdir: dsh.machine.path(dsh.workspace) }),
      bash('pwd', { workdir: '/absent' }),
    ])
    expect(readFileSync(join(dsh.workspace, 'note.txt'), 'utf8')).toBe('written\n')
    expect(results.slice(1).map(({ text }) => text)).toEqual([
      'written\n',
      `${workspace}\n`,
      expect.stringMatching(/^Error: .*\/absent: No such file/),
    ])
  })

  test('confined, it stands beside pwsh and refuses to run', async () => {
    const agent = await dsh.createAgent()
    expect(await agent.toolNames()).toEqual(expect.arrayContaining(['bash', 'pwsh']))
    expect((await agent.bash('true')).text).toContain('cannot start inside the Windows sandbox')
  })
})
