import { useMemo } from 'react'
import { usePage, type Translate } from '../context.tsx'
import { usePolled } from '../use-polled.ts'
import { fields, needsFacts, readCall, type CommandCall } from './read-call.ts'

const POLL_MS = 1000
const RETRY_MS = 10_000

/** The call in a tool view's props, with what only the plugin's other half knows: an approval, a job's end. */
export function useCall(props: Record<string, unknown>): CommandCall | undefined {
  const { store } = usePage()
  const { toolName, phase, block } = props
  const request = { sessionId: String(props.sessionId), callId: String(props.callId) }
  const isSettled = fields(block).kind === 'tool-result'
  const answer = usePolled(
    needsFacts(props) ? JSON.stringify({ ...request, isSettled }) : undefined,
    undefined,
    () => store.ask('call', request),
    (last) => (!last ? RETRY_MS : !isSettled || last.facts?.activity ? POLL_MS : undefined),
  )
  return useMemo(() => readCall({ toolName, phase, block }, answer?.facts ?? {}), [toolName, phase, block, answer])
}

export function stateLabel({ outcome, jobId }: CommandCall, t: Translate): string | undefined {
  const state = outcome && t(`card.${outcome.state}`, { detail: outcome.detail ?? '' })
  return jobId === undefined ? state : [t('card.job', { id: jobId }), state].filter(Boolean).join(' · ')
}
