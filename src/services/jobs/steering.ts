import type { Clock } from '../../base/clock.ts'
import type { Disposer } from '../../base/disposers.ts'
import type { HostAgent } from '../../host/agent.ts'

export const STEERING_NOTE = 'the user has sent a message; read it first'

/** Time to start in the right shell, and for a quick command to end, which then never pays for the listener. */
const GRACE_MS = 250

/** Calls `endWait`, always from a timer, when the user has a message waiting. */
export function onSteeringAfterGrace(agent: HostAgent, clock: Clock, endWait: () => void): Disposer {
  const disposers: Disposer[] = []
  const later = (delayMs: number, step: () => void): void => void disposers.push(clock.after(delayMs, step))
  later(GRACE_MS, () => disposers.push(agent.onSteering(() => later(0, endWait))))
  return () => {
    for (const dispose of disposers) dispose()
  }
}
