import { isDeepStrictEqual } from 'node:util'
import type { Scope } from '../../base/injection.ts'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { askApproval } from '../../host/permissions.ts'
import type { SandboxPolicy, ToolCall } from '../../host/types.ts'
import { FULL_ACCESS, isConfined, isWider } from '../../shared/modes.ts'
import { EscalationService } from '../escalation/escalation-service.ts'
import { standingRights, type Rights } from '../escalation/rights.ts'
import type { InputArguments } from '../validation/input-arguments.ts'
import type { RunningJob } from './running-jobs.ts'

/** An approval shows the whole input, so there is no approving a longer one. */
const MAX_APPROVED_LENGTH = 2000
const SHOWN_COMMAND_LENGTH = 200

/** Typing is running a command with the job's rights. Where those exceed the conversation's, the user approves each input. */
export async function decideInputRights(
  { get }: Scope,
  job: RunningJob,
  policy: SandboxPolicy | undefined,
  { jobId, text, eof }: InputArguments,
  call: ToolCall,
): Promise<Rights> {
  const agent = get(HostAgent)
  const { policy: standing, confirm } = standingRights(get(EscalationService), agent)
  if (isWithin(policy, standing)) return { policy, isEscalated: false, confirm }

  const mode = policy?.mode ?? FULL_ACCESS
  const problem = `it has rights (${mode}) that this conversation does not have now`
  if (text.length > MAX_APPROVED_LENGTH)
    throw new Error(`${problem}, and the user can approve at most ${MAX_APPROVED_LENGTH} characters at a time`)
  const isCut = job.label.length > SHOWN_COMMAND_LENGTH
  const command = quoted(isCut ? `${job.label.slice(0, SHOWN_COMMAND_LENGTH)}…` : job.label)
  const input = (end: string): string => [text && quoted(text), eof && end].filter(Boolean).join(' + ')
  const answer = await askApproval(get(Host), agent, call, {
    en: `type into job ${jobId} (${command}), which runs with ${mode}: ${input('end of input')}`,
    zh: `向以 ${mode} 权限运行的任务 ${jobId}（${command}）输入：${input('输入结束')}`,
  })
  if (answer === 'allowed-once') return { policy, isEscalated: true, confirm }
  throw new Error(`${problem}, and ${answer === 'rejected' ? 'this input was rejected' : 'no approval was given'}`)
}

/** A mode does not say it all: the folder that Workspace Write opens can change. */
function isWithin(policy: SandboxPolicy | undefined, standing: SandboxPolicy | undefined): boolean {
  if (!standing || !isConfined(standing)) return true
  if (!policy || isWider(policy.mode, standing.mode)) return false
  return isDeepStrictEqual({ ...policy, mode: standing.mode }, { ...standing })
}

/** With line ends, and whatever else a page would hide, as escapes. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{C}\p{Zl}\p{Zp}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  )
}
