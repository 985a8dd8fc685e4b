import { expect, onTestFinished, test } from 'vitest'
import { HostAgent } from '../../src/host/agent.ts'
import { Host } from '../../src/host/host.ts'
import { HostJob } from '../../src/host/jobs.ts'
import type { OutputStream } from '../../src/host/types.ts'
import { createFakeHost } from '../doubles/index.ts'

const CUT = { text: 'end\n', truncated: true }

test.each([
  ['still names the full output after later reads', [{ ...CUT, spillPath: '/full.log' }], '/full.log'],
  ['does not name a file that is gone', [{ ...CUT, spillPath: '/full.log' }, CUT], '(unavailable)'],
])('on DSH 0.2 a job %s', async (_, reads: OutputStream[], named) => {
  const fake = await createFakeHost({ generation: '0.2' })
  onTestFinished(fake.dispose)
  const [host, agent] = [new Host(fake.ctx), await fake.createAgent()]
  const call = { callId: 'call', name: 'bash', arguments: {}, signal: new AbortController().signal }
  const { id } = new HostJob(host, new HostAgent(host, agent), call, { kind: 'bash', label: 'flood' }, () => ({
    cancel() {},
    done: Promise.resolve({ status: 'completed', detail: 'exit code: 0' }),
    readRendered: expect.unreachable,
    readStream: (channel) => (channel === 'stdout' && reads.shift()) || { text: '', truncated: false },
  }))
  const { text } = await fake.call(agent, 'job_output', { job_id: id, wait: true })
  expect(text).toContain(`full output: ${named}]`)
})
