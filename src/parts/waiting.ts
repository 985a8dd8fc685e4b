import { HostShellCap } from '../services/waiting/host-shell-cap.ts'
import { JobWaits } from '../services/waiting/job-waits.ts'
import { SleepGuard } from '../services/waiting/sleep-guard.ts'
import { WaitingRules } from '../services/waiting/waiting-rules.ts'
import type { Part } from './part.ts'

/** Yielding to the user, whatever the agent's shell. */
export const waiting: Part = {
  agentServices: [WaitingRules],
  agentFeatures: [SleepGuard, HostShellCap, JobWaits],
}
