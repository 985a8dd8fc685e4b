import { randomBytes } from 'node:crypto'
import type { FakeAgent } from './agents.ts'
import { pumpSources } from './job-output.ts'
import { codedError, type Kernel } from './kernel.ts'
import { presetOf } from './layers.ts'
import { enqueue, userMessage } from './session.ts'

export type Jobs = ReturnType<typeof createJobs>

const isActive = (job: any) => job.view.status === 'running' || job.view.status === 'stopping'

export function createJobs(kernel: Kernel) {
  const { modern } = kernel
  const jobLimit = kernel.options.maxConcurrentJobsPerOwner ?? 10
  const jobs = new Map<string, any>()
  const ownedBy = (owner?: FakeAgent) => [...jobs.values()].filter((job) => job.owner === owner)

  /** 0.1 names an agent by the object, 0.2 by its id. */
  function agentFor(reference: any) {
    if (reference === undefined) return undefined
    if (!modern) {
      if (typeof reference !== 'object') throw new TypeError('job owner must be an Agent, not its id')
      return reference as FakeAgent
    }
    const agent = kernel.agents.get(reference)
    if (!agent) throw codedError('JOB_OWNER_NOT_LIVE', `session "${reference}" has no live agent`)
    return agent
  }

  function find(id: string, caller: unknown) {
    const job = jobs.get(id)
    if (!job) throw new Error(`unknown job ${id}`)
    if (job.owner && caller !== (modern ? job.owner.id : job.owner))
      throw new Error(`job ${id} belongs to another session`)
    return job
  }

  function admit(spec: any, owner?: FakeAgent) {
    if (!owner || presetOf.get(owner)?.id === 'minimal') {
      throw codedError('JOB_CONTROLLER_UNAVAILABLE', 'background jobs unavailable: no job controller serves this agent')
    }
    if (!spec.kind || !spec.label) throw new Error('invalid job kind or label: expected a non-empty string')
    if (ownedBy(owner).filter(isActive).length >= jobLimit) {
      throw codedError('JOB_LIMIT_REACHED', `background job limit reached for this owner (limit: ${jobLimit})`)
    }
  }

  function start(spec: any) {
    const owner = agentFor(spec.owner)
    admit(spec, owner)
    const id = `${spec.kind}-${modern ? randomBytes(8).toString('hex') : jobs.size + 1}`
    const view = { id, kind: spec.kind, label: spec.label, status: 'running', startedAt: Date.now() }
    const job: any = { view, owner, spec, waiters: new Set(), unread: [], spillPaths: [] }
    const append = (text: string, options = {}) => void (text && job.unread.push({ text, ...options }))
    job.hooks = modern ? spec.run({ id, append, updateProgress() {} }) : spec.run()
    const done = job.hooks.done.catch((error: unknown) => {
      kernel.warnings.push(error)
      return { status: 'failed', detail: String(error) }
    })
    const finishPump = pumpSources(kernel, job, modern ? (spec.output ?? []) : [])
    job.settled = done.then((outcome: any) => {
      finishPump()
      settle(job, outcome)
    })
    jobs.set(id, job)
    return id
  }

  function settle(job: any, outcome: any) {
    const { view } = job
    Object.assign(
      view,
      { status: outcome.status, finishedAt: Date.now() },
      outcome.detail && { detail: outcome.detail },
    )
    job.result = modern ? outcome.result : outcome.output
    const collected = job.reported || job.waiters.size > 0
    for (const wake of job.waiters) wake()
    if (collected) return
    const text = `background job ${view.id} (${view.kind}: ${view.label}) finished ${statusLine(view)}`
    const source = { kind: modern ? 'tool-jobs' : 'plugin', form: 'notice', summary: view.label }
    enqueue(kernel, job.owner, 'nextStep', userMessage(text, source))
  }

  function read(id: string, caller: unknown) {
    const job = find(id, caller)
    const { result, lossy = false } = job
    Object.assign(job, { result: undefined, lossy: false })
    if (!modern) return { text: job.hooks.readOutput?.() ?? result ?? '', snapshot: { ...job.view } }
    return { chunks: job.unread.splice(0), lossy, job: { ...job.view }, ...(result !== undefined && { result }) }
  }

  /** Resolves on settlement or timeout; rejects on abort. */
  async function wait(id: string, timeoutMs: number, caller: unknown, signal?: AbortSignal) {
    const job = find(id, caller)
    if (!isActive(job)) return { ...job.view }
    const { promise, resolve: wake } = Promise.withResolvers<unknown>()
    const timer = setTimeout(wake, timeoutMs)
    job.waiters.add(wake)
    signal?.addEventListener('abort', wake)
    if (!signal?.aborted) await promise
    clearTimeout(timer)
    job.waiters.delete(wake)
    signal?.removeEventListener('abort', wake)
    if (signal?.aborted && isActive(job)) throw new Error('wait aborted')
    return { ...job.view }
  }

  /** On 0.2 a bare kill is still followed by a notice. */
  function kill(id: string, caller: unknown, reason?: string) {
    const job = find(id, caller)
    if (!isActive(job)) return 'already-finished'
    job.hooks.cancel(reason)
    job.view.status = 'stopping'
    job.reported ||= !modern
    return 'requested'
  }

  function remove(id: string, caller: unknown) {
    if (isActive(find(id, caller))) throw new Error(`job ${id} is still running`)
    jobs.delete(id)
  }

  async function endAllOf(agent: FakeAgent) {
    const active = ownedBy(agent).filter(isActive)
    for (const job of active) {
      job.reported = true
      job.hooks.cancel('owner disposed')
    }
    await Promise.all(active.map((job) => job.settled))
  }

  const callerOf = (agent: FakeAgent) => (modern ? agent.id : agent)
  const list = (caller: unknown) => ownedBy(agentFor(caller)).map((job) => ({ ...job.view }))

  /** Takes up the agent's remaining job slots. */
  function fill(agent: FakeAgent) {
    while (ownedBy(agent).filter(isActive).length < jobLimit) {
      const { promise: done, resolve } = Promise.withResolvers()
      const run = () => ({ done, cancel: () => resolve({ status: 'killed' }) })
      start({ kind: 'filler', label: 'filler', owner: callerOf(agent), run })
    }
  }

  return {
    service: {
      start,
      read,
      wait,
      kill,
      list,
      get: (id: string, caller: unknown) => ({ ...find(id, caller).view }),
      ...(modern && { remove }),
    },
    controls: { fill, list: (agent: FakeAgent) => list(callerOf(agent)), spec: (id: string) => jobs.get(id).spec },
    find,
    callerOf,
    endAllOf,
  }
}

export function statusLine({ status, detail }: any) {
  return detail === undefined ? `[status: ${status}]` : `[status: ${status}, ${detail}]`
}
