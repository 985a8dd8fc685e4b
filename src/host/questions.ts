import type { HostAgent } from './agent.ts'
import type { Host } from './host.ts'
import type { Agent } from './types.ts'

export interface Question {
  id: string
  question: string
  header?: string
  options?: { label: string; description?: string }[]
  multiSelect?: boolean
}

export interface Answer {
  id: string
  selected: string[]
  custom?: string
}

type TimedAnswer = Promise<{ answers: Answer[] } | { pending: true }>

interface UserQuestions {
  /** DSH 0.2. A question that times out stays open in the page. */
  askTimed(
    request: { questions: Question[]; agent: Agent; signal: AbortSignal },
    callId: string,
    ms: number,
  ): TimedAnswer
}

export function hasTimedQuestions(host: Host): boolean {
  return typeof (host.ctx.get('userQuestions') as UserQuestions | undefined)?.askTimed === 'function'
}

export function askTimed(
  host: Host,
  agent: HostAgent,
  { callId, timeoutMs, ...request }: { questions: Question[]; signal: AbortSignal; callId: string; timeoutMs: number },
): TimedAnswer {
  return (host.ctx.get('userQuestions') as UserQuestions).askTimed({ ...request, agent: agent.raw }, callId, timeoutMs)
}
