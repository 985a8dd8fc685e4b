import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import type { ToolCall } from '../../host/types.ts'
import { prepareCommand } from '../command/prepare.ts'
import { startsNoProcess } from '../command/sole-program.ts'
import type { EscalationService, Permit } from '../escalation/escalation-service.ts'
import { isWider } from '../escalation/modes.ts'
import { PersistentShell } from '../persistent/persistent-shell.ts'
import type { ShellKind } from '../shells/kind.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { Offer } from '../shells/offer.ts'
import { Tokens } from '../tokens.ts'
import type { CommandArguments } from '../validation/arguments.ts'
import { abortError } from './launch-errors.ts'
import type { ShellRequest } from './protocol.ts'
import { ShellPresence } from './shell-presence.ts'
import { WorkingDirectory, type Directory } from './working-directory.ts'

/** A call that has passed every check and may start. */
export interface CallPlan extends Permit {
  offer: Offer
  directory: Directory
  /** Absent `directory` here leaves the persistent shell where it is. */
  request: ShellRequest
  usesPersistentShell: boolean
  notes: string[]
}

/** Does all that comes before a process: it is here that a call is refused. */
@injectable()
export class CallPlanner {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ShellPresence) private readonly presence: ShellPresence,
    @inject(Tokens.escalation) private readonly escalation: EscalationService,
    @inject(WorkingDirectory) private readonly directories: WorkingDirectory,
    @inject(PersistentShell) private readonly persistent: PersistentShell,
  ) {}

  async plan(offer: Offer, args: CommandArguments, call: ToolCall, offersEscalation: boolean): Promise<CallPlan> {
    if (call.signal.aborted) throw abortError()
    this.presence.confirm(offer)
    const { shell } = offer
    const kind = SHELL_KINDS[shell.kind]
    const { directory, isWhereShellIs, notes } = await this.findDirectory(offer, args, call.signal)
    const prepared = await prepareCommand(args.command, kind)
    const permit = await this.escalation.permit({
      agent: this.agent,
      call,
      shell,
      escalation: args.escalation,
      offersEscalation,
    })
    if (call.signal.aborted) throw abortError()

    const usesPersistentShell = offer.persistent && !permit.isEscalated && !args.inBackground
    if (offer.persistent && permit.isEscalated)
      notes.push("this ran in a shell of its own, without the persistent shell's variables")
    const request = {
      ...prepared,
      directory: usesPersistentShell && isWhereShellIs ? undefined : directory.inShell,
      variables: this.host.find('shellEnv')?.collect(call) ?? {},
      startsNoProcess: kind.language === 'bash' && startsNoProcess(args.command),
      relayed: descriptorsOpenedByName(args.command, kind),
    }
    return { ...permit, offer, directory, request, usesPersistentShell, notes }
  }

  private async findDirectory(
    { shell, persistent }: Offer,
    { workdir, escalation }: CommandArguments,
    signal: AbortSignal,
  ): Promise<{ directory: Directory; isWhereShellIs: boolean; notes: string[] }> {
    const usual = (): Promise<Directory> => this.directories.resolve(shell, workdir, signal)
    const last = persistent && workdir === undefined ? this.persistent.lastDirectory : undefined
    if (!last) return { directory: await usual(), isWhereShellIs: false, notes: [] }

    const directory = await this.directories.ofShell(shell, last.path)
    if (!directory) {
      const fallback = await usual()
      return {
        directory: fallback,
        isWhereShellIs: false,
        notes: [`${last.path} is gone, so this started in ${fallback.onHost}`],
      }
    }
    const mode = escalation?.mode ?? this.escalation.standingPolicy(this.agent)?.mode
    if (!mode || !last.mode || !isWider(mode, last.mode)) return { directory, isWhereShellIs: true, notes: [] }

    // A confined command chose that folder, so a call with wider rights neither inherits it nor silently runs elsewhere.
    const fallback = await usual()
    if (this.directories.isSame(directory, fallback)) return { directory: fallback, isWhereShellIs: false, notes: [] }
    if (escalation)
      throw new Error(`an escalated call does not inherit the shell's directory (${last.path}); repeat it with workdir`)
    this.persistent.lastDirectory = undefined
    throw new Error(
      `the sandbox mode changed, so the shell starts anew in ${fallback.onHost} and not in ${last.path}. Nothing was run; repeat the command, with a cd if it needs one.`,
    )
  }
}

function descriptorsOpenedByName(command: string, kind: ShellKind): (1 | 2)[] {
  if (kind.runtime !== 'cygwin') return []
  const names = { 1: /\/dev\/stdout|\/fd\/1\b/, 2: /\/dev\/stderr|\/fd\/2\b/ }
  return ([1, 2] as const).filter((descriptor) => names[descriptor].test(command))
}
