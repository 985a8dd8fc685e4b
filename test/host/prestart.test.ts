import { mkdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { bash, startDsh, until, type Agent, type Dsh } from '../support/index.ts'
import { processes, shellsOf } from '../support/processes.ts'

const STATEMENTS = [
  'echo plain',
  'printf %d x',
  'test -d /missing',
  'type missing-program',
  'printf "no newline"',
  'echo 中文 >&2',
  'pwd',
  'false',
  'echo $?',
  'x=1',
  'echo "${x-unset}"',
  'cd /',
  'set -e',
  'set -u',
  'echo "$# $0 $-"',
  'read -r line || echo eof',
  'missing-program',
  'ls /missing',
  'seq 1 5 | tail -n 2',
  'exit 7',
  'f() { return 3; }; f',
  "cat <<'E'\n$a \\\\ `b`\nE",
  'echo $LINENO',
  '(exit 4)',
  'trap "echo bye" EXIT',
  'echo $SHLVL',
  'umask',
  'sleep 0.01 & wait',
  'shopt -p | cksum',
  'echo "${y?}"',
]
const commands = fc
  .array(fc.constantFrom(...STATEMENTS), { minLength: 1, maxLength: 5 })
  .map((lines) => lines.join('\n'))

describe.skipIf(process.platform === 'win32')('prestart in real DSH', () => {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh()
  })
  afterAll(() => dsh?.stop())

  const waiting = () => shellsOf(dsh.pid)
  const oneWaiting = () => until('a waiting shell', () => waiting().length === 1 && waiting()[0].pid)
  const pidOfNextCall = async (agent: Agent) => Number((await agent.bash('echo $$')).text)

  test("results are the same with it, without it, and from DSH's own tool", async () => {
    const samples = [...STATEMENTS, ...(await fc.sample(commands, { seed: 5, numRuns: 60 }))]
    async function resultsWith(settings: object, beforeEachCall = async (): Promise<unknown> => {}) {
      await dsh.updateSettings(settings)
      const agent = await dsh.createAgent()
      await agent.turn()
      const results = []
      for (const command of samples) {
        await beforeEachCall()
        results.push([command, (await agent.bash(command)).text])
      }
      await agent.dispose()
      return results
    }
    const host = await resultsWith({ dialect: 'host' })
    expect(await resultsWith({ dialect: 'bash', prestart: false })).toEqual(host)
    expect(await resultsWith({ prestart: true }, oneWaiting)).toEqual(host)
  })

  test('a shell waits from the first turn, outside the workspace, and serves one call', async () => {
    const agent = await dsh.createAgent({ mode: 'danger-full-access' })
    await expect.poll(waiting).toEqual([])
    await agent.turn()
    const pid = await oneWaiting()
    expect(process.platform === 'linux' ? readlinkSync(`/proc/${pid}/cwd`) : '/').toBe('/')
    expect(await pidOfNextCall(agent)).toBe(pid)
    expect(await pidOfNextCall(agent)).not.toBe(pid)
    await agent.dispose()
    await expect.poll(waiting).toEqual([])
  })

  test.each(['SIGKILL', 'SIGSTOP'])(
    'one that got %s is replaced unnoticed, and the command runs once',
    async (signal) => {
      const agent = await dsh.createAgent({ mode: 'danger-full-access' })
      await agent.turn()
      process.kill(await oneWaiting(), signal)
      expect((await agent.bash(`echo ran >> ${signal}; echo fine`)).text).toBe('fine\n')
      expect(readFileSync(join(dsh.workspace, signal), 'utf8')).toBe('ran\n')
      await agent.dispose()
    },
  )

  test('one that was started for a workspace that has since been replaced is not used', async () => {
    const cwd = join(dsh.folder, 'replaced')
    mkdirSync(cwd)
    const agent = await dsh.createAgent({ cwd })
    await agent.turn()
    await oneWaiting()
    rmSync(cwd, { recursive: true })
    expect((await agent.bash('true')).text).toContain(`${cwd} no longer exists`)
    mkdirSync(cwd)
    expect((await agent.bash('echo fine > file; cat file')).text).toBe('fine\n')
    await agent.dispose()
  })

  test('an escalated call neither takes nor leaves one, and a change of mode ends it', async () => {
    const agent = await dsh.createAgent()
    await agent.answerApprovals('allowed-once')
    await agent.turn()
    const pid = await oneWaiting()
    await agent.turn([bash('true', { sandbox_permissions: 'danger-full-access', justification: 'A test.' })])
    expect(waiting()).toMatchObject([{ pid }])
    await agent.setMode('read-only')
    await expect.poll(waiting).toEqual([])
    await agent.dispose()
  })

  test('at most four wait, and they end when DSH is killed', async () => {
    for (let count = 0; count < 7; count++)
      await (await dsh.createAgent({ mode: 'danger-full-access' })).turn([bash('true')])
    await expect.poll(() => waiting().length).toBe(4)
    const pids = waiting().map(({ pid }) => pid)
    await dsh.kill()
    await expect.poll(() => processes().filter(({ pid }) => pids.includes(pid))).toEqual([])
  })
})
