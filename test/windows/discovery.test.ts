import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { runNode, startDsh, USES_WINE, type Dsh } from '../support/index.ts'
import { profileFolder } from '../support/install/home.ts'

const GIT = 'C:\\Program Files\\Git'
const BASH = `${GIT}\\usr\\bin\\bash.exe`

// These write to the registry, of which only the lab has a scratch copy.
describe.runIf(USES_WINE)('discovery and the command line under code page 936', () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ platform: 'windows', codePage: 936 })
  })
  afterAll(() => dsh?.stop())

  function commandLine(...args: string[]) {
    const script = join(profileFolder(dsh.home), 'node_modules', 'dsh-shell-switch', 'lib', 'cli.js')
    return runNode(dsh.machine, [dsh.machine.path(script), ...args], { env: { DSH_HOME: dsh.machine.path(dsh.home) } })
  }

  /** As MinGit is laid out: the runtime and sh.exe. */
  function copyInstall(root: string): string {
    const from = dsh.machine.localPath(GIT)
    const programs = readdirSync(join(from, 'usr', 'bin')).filter((name) => /^sh\.exe$|\.dll$/.test(name))
    for (const file of ['etc/fstab', ...programs.map((name) => `usr/bin/${name}`)])
      cpSync(join(from, file), join(root, file))
    cpSync(join(from, 'dev'), join(root, 'dev'), { recursive: true })
    return dsh.machine.path(root)
  }

  function register(hive: string, root: string) {
    return dsh.evaluate(
      async (_ctx, [key, value]) => {
        const { execFileSync } = await import('node:child_process')
        execFileSync('reg.exe', ['add', key, '/v', 'InstallPath', '/d', value, '/f'], { windowsHide: true })
      },
      [`${hive}\\SOFTWARE\\GitForWindows`, root],
    )
  }

  test('pasted paths lead to the real bash, past the launcher', async () => {
    const pasted = ['"%ProgramFiles%\\Git\\bin\\bash.exe"', '/c/Program Files/Git', 'C:/Program Files/Git/usr/bin/sh']
    const checks = await dsh.evaluate(
      (ctx, texts) => Promise.all(texts.map(ctx.get('shellDiscovery').validate)),
      pasted,
    )
    expect(checks).toEqual(pasted.map(() => ({ ok: true, shell: { kind: 'git-bash', path: BASH, root: GIT } })))
  })

  test('doctor starts bash and reads the code page', async () => {
    const { exitCode, stdout, stderr } = await commandLine('doctor')
    expect(exitCode, stdout + stderr).toBe(0)
    expect(stdout).toMatch(/^ok +Git Bash 5\.\d.*usr\\bin\\bash\.exe\) answered/m)
    expect(stdout).toContain('cp936')
  })

  test("an install in a Chinese folder is found through the registry, and one in an agent's workspace is not", async () => {
    const [trusted, planted] = [
      copyInstall(join(dsh.folder, '软件 (x)', 'Git')),
      copyInstall(join(dsh.folder, 'project', 'Git')),
    ]
    await register('HKCU', planted)
    await register('HKLM', trusted)
    const roots = () => dsh.evaluate(async (ctx) => (await ctx.get('shellDiscovery').refresh()).map(({ root }) => root))
    expect(await roots()).toEqual([planted, trusted, GIT])
    await dsh.createAgent({ cwd: dsh.machine.path(join(dsh.folder, 'project')) })
    expect(await roots()).toEqual([trusted, GIT])
  })

  test('R22: an install with only sh.exe runs commands as bash', async () => {
    const agent = await dsh.createAgent({ mode: 'danger-full-access' })
    const { text } = await agent.bash('cd / && pwd -W; shopt -o posix')
    expect(text).toContain('软件 (x)/Git')
    expect(text).toMatch(/posix\s+off/)
  })

  test('doctor --url reaches the running DSH', async () => {
    const { exitCode, stdout, stderr } = await commandLine('doctor', '--url', dsh.url)
    expect(exitCode, stdout + stderr).toBe(0)
    expect(stdout).toContain('on win32')
  })
})
