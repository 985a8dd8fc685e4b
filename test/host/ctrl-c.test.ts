import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, type Dsh } from '../support/index.ts'

const SHELLS = [
  ['bash', 'workspace-write'],
  ['bash', 'danger-full-access'],
  ['zsh', 'workspace-write'],
  ['busybox', 'workspace-write'],
] as const

describe.runIf(process.platform === 'linux').each(SHELLS)('Ctrl+C in %s under %s', (dialect, permissionMode) => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ config: { dialect }, permissionMode })
  })
  afterAll(() => dsh?.stop())

  async function start(command: string, more: object) {
    const agent = await dsh.createAgent()
    const { text } = await agent.call(dialect === 'zsh' ? 'zsh' : 'bash', { description: 'Run', command, ...more })
    const [id] = /(?:bash|zsh)-\d+/.exec(text)
    return async (input: string, pattern: string) =>
      (await agent.call('job_input', { job_id: id, text: input, wait_for: pattern, timeout_ms: 20_000 })).text
  }

  test('a REPL survives its loop', async () => {
    const type = await start('python3 -i -q; echo "left with $?"', { interactive: true, wait_for: '>>>' })
    await type('x = 41\nexec("print(1 + 1)\\nwhile True: pass")\n', '2')
    expect(await type('\u0003', 'Interrupt')).toContain('KeyboardInterrupt')
    expect(await type('print(x + 1)\n', '42')).toMatch(/42.*status: running/s)
    expect(await type('exit()\n', 'left')).toContain('left with 0')
  })

  test('a server cleans up, though it takes no input', async () => {
    const server = `process.on('SIGINT', () => { console.log('cleaned up'); process.exit() }); console.log('ready'); setTimeout(() => {}, 60000)`
    const type = await start(`node -e "${server}"`, { wait_for: 'ready' })
    // zsh and ash then end by the signal themselves, as they do under -c.
    expect(await type('\u0003', 'never')).toMatch(
      new RegExp(`cleaned up.*exit code: ${dialect === 'bash' ? 0 : 130}]`, 's'),
    )
  })

  test('a loop ends', async () => {
    // As at a terminal, a Ctrl+C that comes between two programs may be lost.
    const type = await start("while :; do sh -c 'echo ready; exec sleep 60'; done", {
      interactive: true,
      wait_for: 'ready',
    })
    expect(await type('\u0003', 'never')).not.toContain('status: running')
  })
})
