import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, type Agent, type Dsh } from '../support/index.ts'
import { msysWaiter, nativeWaiter } from './support.ts'

let dsh: Dsh
beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows', permissionMode: 'danger-full-access' })
})
afterAll(() => dsh?.stop())

async function restartWith(config: object) {
  await dsh.restart({ config })
  // Wine's taskkill reaches more than Windows' does, so a kill that falls back on it must not pass.
  await dsh.evaluate(async () => {
    const childProcess = (await import('node:child_process')).default
    const { spawnSync } = childProcess
    childProcess.spawnSync = ((program, ...rest) =>
      /taskkill/i.test(program) ? {} : spawnSync(program, ...rest)) as any
    ;(await import('node:module')).syncBuiltinESMExports()
  })
}

function pipeline() {
  const [msys, native] = [msysWaiter(dsh), nativeWaiter(dsh)]
  return {
    command: `${msys.command} | ${msys.command} | cmd /c ${native.command}`,
    count: async () => (await msys.count()) + (await native.count()),
  }
}

test('a child whose output is redirected outlives the agent', async () => {
  const [agent, daemon] = [await dsh.createAgent(), nativeWaiter(dsh)]
  const { text } = await agent.bash(`${daemon.command} &>/dev/null & echo $!`)
  expect(text).toMatch(/^\d+\n$/)
  await expect.poll(daemon.count).toBe(1)
  await agent.dispose()
  expect(await daemon.count()).toBe(1)
  await (await dsh.createAgent()).bash(`kill ${text}`)
})

describe.each(['never', 'always'])('R16, persistent: %s', (persistent) => {
  let agent: Agent
  beforeAll(async () => {
    await restartWith({ persistent })
    agent = await dsh.createAgent()
  })

  test('a cancel ends every stage and the native grandchild', async () => {
    await agent.bash('kept=yes')
    const [stages, cancel] = [pipeline(), new AbortController()]
    const call = agent.bash(stages.command, {}, { signal: cancel.signal })
    await expect.poll(stages.count).toBe(3)
    cancel.abort()
    expect((await call).text).toBe('Error: tool call aborted')
    await expect.poll(stages.count).toBe(0)
    expect((await agent.bash('echo ${kept-fresh}')).text).toBe(persistent === 'always' ? 'yes\n' : 'fresh\n')
  })

  test('so does job_kill, after a move to the background', async () => {
    const stages = pipeline()
    const { jobId } = (await agent.bash(stages.command, { timeoutMs: 2000 })).value
    await expect.poll(stages.count).toBe(3)
    await agent.call('job_kill', { job_id: jobId })
    expect((await agent.call('job_output', { job_id: jobId, wait: true })).value.job.status).toBe('killed')
    await expect.poll(stages.count).toBe(0)
  })

  test('R14: a call ends though children hold its pipes, and they end with the agent', async () => {
    const stages = pipeline()
    const { text } = await agent.bash(`${stages.command} & echo up`)
    expect(text).toMatch(persistent === 'always' ? /^up\n$/ : /^up\n\[note: a child process is still running/)
    await expect.poll(stages.count).toBe(3)
    await agent.dispose()
    await expect.poll(stages.count).toBe(0)
  })
})
