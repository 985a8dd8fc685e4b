import { once } from 'node:events'
import type { FakeAgent } from './agents.ts'
import type { Kernel } from './kernel.ts'
import { isTurnOpen, lastOf } from './session.ts'

type Outcome = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable'

export function createApproval(kernel: Kernel) {
  const overrideOf = (session: object) => lastOf(session, 'approval/policy')?.policy
  const controls = {
    /** Every request made, also those that the policy rejects unasked. */
    requests: [] as any[],
    /** The user's reply. Nobody answers by default. */
    answer: 'unavailable' as Outcome | ((request: any) => Outcome | Promise<Outcome>),
    setPolicy: (agent: FakeAgent, policy: 'ask' | 'never') => void agent.session.append('approval/policy', { policy }),
  }

  async function request(asked: any) {
    const { agent, signal } = asked
    if (!isTurnOpen(agent.session)) throw new Error('approval.request() outside an open turn')
    controls.requests.push(asked)
    if (signal?.aborted) return 'cancelled'
    if (overrideOf(agent.session) === 'never') return 'rejected'
    const withdrawn = signal ? [once(signal, 'abort').then(() => 'cancelled')] : []
    return Promise.race([...withdrawn, reply(asked).catch(unanswered)])
  }

  async function reply(asked: unknown) {
    return typeof controls.answer === 'function' ? controls.answer(asked) : controls.answer
  }

  function unanswered(error: unknown) {
    kernel.warnings.push(error)
    return 'unavailable'
  }

  return { service: { config: { policy: 'ask' }, overrideOf, request }, controls }
}
