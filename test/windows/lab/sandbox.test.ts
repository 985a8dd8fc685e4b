import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, USES_WINE, type Dsh } from '../../support/index.ts'
import { confines, putOnFat } from './sandbox.ts'

const BASH = 'C:\\Program Files\\Git\\bin\\bash.exe'

describe.runIf(USES_WINE)("the lab's imitation of the sandbox", () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ platform: 'windows', withoutPlugin: true })
  })
  afterAll(() => dsh?.stop())

  /** Runs Node on `script`, confined to `workspace` if there is one. */
  const run = (script: string, workspace?: string): Promise<string> =>
    dsh.evaluate(
      async (ctx, { script, workspace }) => {
        const { execFile } = await import('node:child_process')
        const plain = [process.execPath, '-e', script]
        const policy = { mode: 'workspace-write', workspaceRoot: workspace, sessionId: 'lab' }
        const [program, ...args] = workspace ? (await ctx.get('sandbox').confine(plain, policy)).argv : plain
        return new Promise<string>((resolve) => execFile(program, args, (_error, out, err) => resolve(out + err)))
      },
      { script, workspace },
    )

  test('an MSYS program starts only outside the sandbox', async () => {
    const script = `child_process.spawnSync(${JSON.stringify(BASH)}, ['-c', 'echo started'], { stdio: 'inherit' })`
    const confined = await run(script, dsh.machine.path(dsh.workspace))
    expect(confined).toContain("fatal error - couldn't create signal pipe, Win32 error 5")
    expect(confined).not.toContain('started')
    expect(await run(script)).toBe('started\n')
  })

  test('a child ends with the confined program', async () => {
    const script = `const child = child_process.spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true, stdio: 'ignore' }); child.unref(); console.log(String(child.pid))`
    const isAlive = (pid: number) =>
      dsh.evaluate((_ctx, id) => {
        try {
          return process.kill(id, 0)
        } catch {
          return false
        }
      }, pid)
    expect(await isAlive(Number(await run(script)))).toBe(true)
    const confined = Number(await run(script, dsh.machine.path(dsh.workspace)))
    await expect.poll(() => isAlive(confined)).toBe(false)
  })

  test('each confine is recorded, and it fails on FAT and for a workspace that holds the temp folder', async () => {
    mkdirSync(join(dsh.folder, 'stick'))
    const [stick, home] = [join(dsh.folder, 'stick'), dsh.folder].map(dsh.machine.path)
    await putOnFat(dsh, stick)
    await expect(run('', stick)).rejects.toThrow('SetNamedSecurityInfoW failed')
    await expect(run('', home)).rejects.toThrow('temp root must be outside the workspace')
    expect((await confines(dsh)).slice(-2)).toMatchObject([{ workspace: stick }, { workspace: home }])
  })
})
