// One call of `bash`, `zsh` or `run_shell`, from its arguments to its value.
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import type { Scope } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { jobRefusal } from '../host/jobs.ts'
import { callLimits } from '../host/limits.ts'
import { runInHostShell, variablesFor } from '../host/shell.ts'
import type { ToolCall } from '../host/types.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { ProcessGate } from '../services/escalation/process-gate.ts'
import { decideRights } from '../services/escalation/rights.ts'
import { JobService } from '../services/jobs/job-service.ts'
import { WaitingRules } from '../services/jobs/waiting-rules.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { resolveDirectory } from '../shell/paths/directory.ts'
import { PathService } from '../shell/paths/path-service.ts'
import { AgentShells, type Order } from '../shell/agent-shells.ts'
import { abortError } from '../shell/execution.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'
import { Outputs } from '../shell/output/outputs.ts'
import { findPlace } from '../shell/place.ts'
import type { CommandArguments } from '../services/validation/arguments.ts'
import { Trust } from '../services/validation/trust.ts'
import { ValidationService } from '../services/validation/validation-service.ts'
import { withHint } from './hint.ts'
import { CallHistory } from './call-history.ts'
import type { Parameters } from './parameters.ts'
import type { CommandValue } from './result.ts'
import { SafetyGuard } from './safety-guard.ts'
import { situationOf } from './situation.ts'

/** What the minimal preset's own tool allows. It has no `timeoutMs`. */
const MINIMAL_TIMEOUT_MS = 300_000

export interface CallResult {
  value: CommandValue
  /** The sandbox mode that the command got. */
  mode: string | undefined
}

/** Without an offer, the command runs in DSH's own shell. */
export async function runCall(
  scope: Scope,
  offer: ToolSetup | undefined,
  parameters: Parameters,
  rawArguments: unknown,
  call: ToolCall,
): Promise<CallResult> {
  const { get } = scope
  const [host, agent, jobs] = [get(Host), get(HostAgent), get(JobService)]

  // 1. Check. Whatever can be refused is refused before the user is asked for anything.
  const args = get(ValidationService).checkArguments(rawArguments, Object.keys(parameters.properties))
  if (call.signal.aborted) throw abortError()
  if (!offer) return runInDshShell(scope, args, call)
  const { shell } = offer
  const { command, escalation, inBackground, waitFor } = args
  const missing = get(ProcessGate).recheck(shell)
  if (missing) {
    offer.onUnavailable(missing.en)
    throw new Error(`${missing.en} Nothing was run; DSH's own shell tool is available again.`)
  }
  const noJob = waitFor && jobRefusal(host, agent)
  if (noJob) throw new Error(`wait_for needs a background job, so nothing was run: ${noJob}`)
  const usersLimits = callLimits(host, args.timeoutMs)
  const timeoutMs = offer.isMinimal ? MINIMAL_TIMEOUT_MS : usersLimits.timeoutMs
  const fitted = await kindOf(shell).prepare(command, situationOf(scope, offer))
  const { prepared, refusalIn } = await get(SafetyGuard).arm(offer, fitted)
  const output = await get(Outputs).open(usersLimits, shell)

  // 2. Decide rights. They are confirmed as the shell starts and as it gets the command, and decided anew if they changed.
  const offersEscalation = 'sandbox_permissions' in parameters.properties
  const decide = async (): Promise<Order> => {
    const place = await findPlace(scope, offer, args, call.signal)
    const asked = { agent, call, shell, escalation, offersEscalation, subject: { command, directory: place.onHost } }
    const rights = await decideRights(get(EscalationService), asked)
    if (rights.isEscalated) {
      get(Trust).notePolicy(rights.policy)
      get(DiagnosticLog).record('escalation', { agent: agent.id, mode: rights.policy?.mode })
      if (offer.persistent) place.notes.push("this ran in a shell of its own, without the persistent shell's variables")
    }
    const request = {
      ...prepared,
      directory: place.inShell,
      variables: variablesFor(host, call),
      keepsInput: args.isInteractive,
    }
    const explain: Order['explain'] = (outcome) =>
      refusalIn(outcome) ?? withHint(scope, shell, command, outcome, output)
    return { offer, rights, place, request, inBackground, renew: decide, explain }
  }
  const order = await decide()
  if (call.signal.aborted) throw abortError()

  // 3. Start.
  const shells = get(AgentShells)
  const job = { agent, call, command, kind: kindOf(shell).toolName, offersEscalation }
  if (inBackground && !waitFor) {
    const jobId = jobs.start(job, () => get(CallHistory).follow(call, shells.start(order, output)))
    return { mode: order.rights.policy?.mode, value: { kind: 'background', cwd: order.place.onHost, jobId } }
  }
  const execution = get(CallHistory).follow(call, shells.start(order, output))

  // 4. Wait, until the command ends or moves to a job.
  const limits = { timeoutMs, capMs: get(WaitingRules).longestWaitMs, waitFor, killsAtTimeout: offer.killsAtTimeout }
  const waited = await jobs.wait(job, execution, limits)

  // 5. Report.
  const mode = execution.order.rights.policy?.mode
  const cwd = execution.order.place.onHost
  if (waited.kind === 'promoted') {
    const { waitedMs, ...moved } = waited
    return { mode, value: { ...moved, cwd, timeoutMs: waitedMs } }
  }
  const { notes, ...outcome } = waited.outcome
  const ending = { ...outcome, timedOut: waited.timedOut, aborted: false, ...(notes.length > 0 && { notes }) }
  return { mode, value: { kind: 'foreground', cwd, timeoutMs, ...ending, ...output.result(notes) } }
}

/** Steps 2 to 5 where DSH starts the process and waits for it. */
async function runInDshShell(
  { get }: Scope,
  { command, workdir }: CommandArguments,
  call: ToolCall,
): Promise<CallResult> {
  const agent = get(HostAgent)
  const output = await get(Outputs).open(callLimits(get(Host)))
  const base = await agent.currentDirectory(call.signal)
  const cwd = (await resolveDirectory(get(PathService), undefined, base, workdir)).onHost
  if (call.signal.aborted) throw abortError()
  const sandboxPolicy = get(EscalationService).standingPolicy(agent)
  const result = await runInHostShell(get(Host), call, {
    command,
    workdir: cwd,
    ...(sandboxPolicy && { sandboxPolicy }),
  })
  if (result.aborted) throw abortError()

  const { exitCode, signal, timedOut, timeoutMs, sandbox } = result
  const ending = { exitCode, signal, timedOut, aborted: false, timeoutMs }
  const report = sandbox && { sandbox: { mode: sandbox.mode, denied: sandbox.denied } }
  return { mode: sandboxPolicy?.mode, value: { kind: 'foreground', cwd, ...ending, ...output.fit(result), ...report } }
}
