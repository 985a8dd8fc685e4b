import { randomUUID } from 'node:crypto'
import type { HostAgent } from './agent.ts'
import type { Agent } from './types.ts'

/** Sends what the user typed after a command as their message, the way DSH's own `/plan` does. */
export function sendAsUser({ raw }: HostAgent, text: string): void {
  const message = { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } }
  ;(raw as Agent & { steer(message: object): void }).steer(message)
}
