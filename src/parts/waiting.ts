import { WaitingRules } from '../services/waiting/waiting-rules.ts'
import type { Part } from './part.ts'

export const waiting: Part = {
  agentServices: [WaitingRules],
}
