import { expect, test } from 'vitest'
import { enclose } from '../../src/host/windows-job.ts'

const BREAKAWAY_FLAGS = 0x0800 | 0x1000
const KILL_ON_JOB_CLOSE = 0x2000

/** One Job object, and Cygwin's rule: it starts each program outside a job that allows that. */
function fakeKernel() {
  const [running, members] = [new Set(['bash']), new Set<string>()]
  const JOB = 1
  let flags = 0
  const endMembers = () => members.forEach((name) => running.delete(name))
  const calls = {
    createJob: () => JOB,
    openProcess: () => 2,
    setLimits: (_job: unknown, _kind: unknown, limits: any) => ((flags = limits.readUInt32LE(16)), 1),
    assign: () => members.add('bash').size,
    terminate: () => (endMembers(), 1),
    close: (handle: unknown) => (handle === JOB && flags & KILL_ON_JOB_CLOSE && endMembers(), 1),
  }
  function startFromBash(name: string) {
    running.add(name)
    if (!(flags & BREAKAWAY_FLAGS)) members.add(name)
  }
  return { calls, running, startFromBash }
}

test.each([
  ['kill', []],
  ['release', ['bash', 'node']],
] as const)('after %s, of bash and a program that it started, %j run on', (action, survivors) => {
  const { calls, running, startFromBash } = fakeKernel()
  const job = enclose(100, calls)!
  startFromBash('node')
  job[action]()
  expect([...running]).toEqual(survivors)
})
