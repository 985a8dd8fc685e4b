import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { openMachine, runNode, startDsh, tool, USES_WINE, type Dsh, type Machine } from '../support/index.ts'

describe('DSH on win32 without the plugin', () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ platform: 'windows', withoutPlugin: true })
  })
  afterAll(() => dsh?.stop())

  test.each(['standard', 'minimal', 'cordis'])('the %s preset has pwsh and no bash', async (preset) => {
    const agent = await dsh.createAgent({ preset })
    const { requests } = await agent.turn()
    expect(requests[0].toolNames).toContain('pwsh')
    expect(requests[0].toolNames).not.toContain('bash')
  })

  test('a file that the model writes is found at its local path', async () => {
    const agent = await dsh.createAgent()
    const path = `${dsh.machine.path(dsh.workspace)}\\中文.txt`
    await agent.turn([tool('write', { file_path: path, content: 'hello' })])
    expect(readFileSync(dsh.machine.localPath(path), 'utf8')).toBe('hello')
  })

  test('a conversation resumes after DSH is killed', async () => {
    const agent = await dsh.createAgent()
    await agent.turn([], 'Remember this')
    await agent.dispose()
    await dsh.kill()
    await dsh.restart({ env: { ADDED: 'later' } })
    await agent.resume()
    expect((await agent.turn()).requests[0].messages[0].text).toBe('Remember this')
    expect(await dsh.evaluate(() => [process.platform, process.env.ADDED])).toEqual(['win32', 'later'])
  })
})

describe.runIf(USES_WINE)('the Wine lab', () => {
  async function open(options = {}): Promise<Machine> {
    const machine = await openMachine({ platform: 'windows', ...options })
    onTestFinished(() => machine.close())
    return machine
  }

  async function outputOfBash(machine: Machine, command: string): Promise<string> {
    // The lab's Node has no console, and windowsHide gives bash one. Without it chcp reports 0.
    const script = `child_process.execFileSync('C:/Program Files/Git/bin/bash.exe', ['-c', process.env.C], { windowsHide: true }).toString()`
    return (await runNode(machine, ['-p', script], { env: { C: command } })).stdout.trim()
  }

  test('runs MSYS2 bash with pipelines and subshells, and Node 22', async () => {
    const machine = await open({ node: 22 })
    expect(await outputOfBash(machine, 'echo "$(echo $OSTYPE | cat) $(node -v)"')).toMatch(/^cygwin v22\./)
  })

  test('runs Python, whose output follows the code page', async () => {
    const machine = await open({ codePage: 936 })
    expect(await outputOfBash(machine, 'python -c "import sys; print(sys.platform, sys.stdout.encoding)"')).toBe(
      'win32 gbk',
    )
  })

  test('runs DSH with the plugin under code page 936', async () => {
    await using dsh = await startDsh({ platform: 'windows', codePage: 936 })
    const codePage = await dsh.evaluate(async () => {
      const { execFileSync } = await import('node:child_process')
      return execFileSync('chcp.com', { windowsHide: true, encoding: 'latin1' }).trim()
    })
    expect(await dsh.isPluginActive(), dsh.stderr).toBe(true)
    expect(codePage).toMatch(/936$/)
  })

  test('keeps sessions apart, each with its own code page', async () => {
    const [western, chinese] = await Promise.all([open(), open({ codePage: 936 })])
    expect(await outputOfBash(western, 'chcp.com')).toMatch(/437$/)
    expect(await outputOfBash(chinese, 'chcp.com')).toMatch(/936$/)
  })

  test('gives each session its own temp folder', async () => {
    const [first, second] = await Promise.all([open(), open()])
    await outputOfBash(first, 'echo first > /tmp/note')
    await outputOfBash(second, 'echo second > /tmp/note')
    expect(await outputOfBash(first, 'cat /tmp/note')).toBe('first')
  })

  test("closing a session ends its processes and no other's", async () => {
    const [closed, kept] = await Promise.all([openMachine({ platform: 'windows' }), open()])
    const [doomed, survivor] = [closed, kept].map((machine) =>
      machine.spawnNode(['-e', 'process.stdin.pipe(process.stdout)']),
    )
    const echo = (child) => new Promise((resolve) => child.stdin.write('ping') && child.stdout.once('data', resolve))
    await Promise.all([echo(doomed), echo(survivor)])

    await closed.close()
    await expect.poll(() => doomed.exitCode ?? doomed.signalCode).not.toBeNull()
    expect(String(await echo(survivor))).toBe('ping')
  })
})
