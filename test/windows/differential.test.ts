import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { AGREEMENT, answerOf, measureAgreement, TIME_LIMIT_MS } from '../shell/programs.ts'
import { startDsh, type Agent, type Dsh } from '../support/index.ts'
import { nativeWaiter } from './support.ts'

let dsh: Dsh
let launcher: Agent
beforeAll(async () => {
  // Without its own splitting of the command line, MSYS2 cannot read the quotes in our bootstrap.
  dsh = await startDsh({ platform: 'windows', permissionMode: 'danger-full-access', env: { MSYS: 'noglob' } })
  launcher = await dsh.createAgent()
})
afterAll(() => dsh?.stop())

async function answer(agent: Agent, command: string) {
  rmSync(join(dsh.workspace, 'file'), { force: true })
  return answerOf(await agent.bash(command))
}

const plain = (program: string) => answer(launcher, `exec bash --norc -c '${program.replaceAll("'", `'\\''`)}' bash`)

test(
  'generated programs do in a fresh shell what they do under bash -c',
  async () => {
    await launcher.turn()
    const { share, report } = await measureAgreement('never', 12, {
      plain,
      ours: (program) => answer(launcher, program),
    })
    expect(share, report).toBeGreaterThanOrEqual(AGREEMENT.never)
  },
  TIME_LIMIT_MS,
)

test('a persistent shell outlasts errors and a cancel, in a folder that Windows cannot see', async () => {
  await dsh.updateSettings({ persistent: 'always' })
  const agent = await dsh.createAgent()
  const state = async () => (await agent.bash('echo "$PWD $kept $(f)"')).text
  await agent.bash('cd /proc; kept=yes; f() { echo kept; }')
  for (const command of ['echo "${absent:?}"', 'echo $(if)', 'break', 'exec 10>/dev/null', 'set -e; false']) {
    await agent.bash(command)
    expect(await state(), command).toBe('/proc yes kept\n')
  }
  await agent.bash('set +e; cd /tmp')
  const [waiter, orphan, earlier] = [nativeWaiter(dsh), nativeWaiter(dsh), nativeWaiter(dsh)]
  await agent.bash(`(${earlier.command} &)`)
  const cancel = new AbortController()
  const call = agent.bash(`(${orphan.command} &); cmd /c ${waiter.command}; kept=no`, {}, { signal: cancel.signal })
  const counts = () => Promise.all([waiter, orphan, earlier].map(({ count }) => count()))
  await expect.poll(counts).toEqual([1, 1, 1])
  cancel.abort()
  await call
  expect(await state()).toBe('/tmp yes kept\n')
  await expect.poll(counts).toEqual([0, 0, 1])
  await agent.dispose()
})

test(
  'generated programs do in a persistent shell what they do under bash -c',
  async () => {
    async function ours(program: string) {
      const agent = await dsh.createAgent()
      return answer(agent, program).finally(() => agent.dispose())
    }
    const { share, report } = await measureAgreement('always', 12, { plain, ours })
    expect(share, report).toBeGreaterThanOrEqual(AGREEMENT.always)
  },
  TIME_LIMIT_MS,
)
