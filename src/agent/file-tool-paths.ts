import type { DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Feature } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { isAutoReviewed, policyOf } from '../host/permissions.ts'
import type { PreDecision, ToolCall } from '../host/types.ts'
import { AgentShells } from '../shell/agent-shells.ts'
import { PathService } from '../shell/paths/path-service.ts'
import { shellFor } from '../shell/tool-setup.ts'
import { CallFolders } from '../tools/call-folders.ts'
import { PATH_ARGUMENTS } from './path-arguments.ts'

/** Spellings from which a reader can tell the file: a drive's, the home folder's and the temp folder's. */
const SELF_EVIDENT = /^(?:~|\/tmp|(?:\/mnt|\/cygdrive)?\/[a-z])(?:\/|$)/i

/** Makes DSH's file tools open the file that bash means. It runs first, so hooks, guards and the sandbox judge that file. */
@perAgent
export class FileToolPaths implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Machine) private readonly machine: Machine,
    @inject(AgentShells) private readonly shells: AgentShells,
    @inject(PathService) private readonly paths: PathService,
    @inject(CallFolders) private readonly folders: CallFolders,
  ) {}

  attach(steps: DisposerStack): void {
    if (this.machine.isWindows)
      steps.push(this.agent.intercept('tools/pre-execute', (call, next) => this.admit(call, next)))
  }

  private async admit(call: ToolCall, next: () => Promise<PreDecision>): Promise<PreDecision> {
    const translation = await this.translate(call).catch(messageOf)
    if (typeof translation === 'string') return { kind: 'deny', reason: translation }
    if (!translation) return next()
    const { translated, changes } = translation
    const instead = Array.from(changes, ([path, hostPath]) => `${hostPath} in place of ${path}`).join(', and ')
    const refusal = { kind: 'deny', reason: `${call.name} takes Windows paths. Call it again with ${instead}` } as const
    const apply = (): boolean => Reflect.set(call, 'arguments', translated) && call.arguments === translated
    if (!isAutoReviewed(this.host, this.agent)) return apply() ? next() : refusal

    // The reviewer must get the call as it was logged, and must be able to tell from that which file is meant.
    if ([...changes.keys()].some((path) => !SELF_EVIDENT.test(path) || path.includes('..'))) return refusal
    const decision = await next()
    return apply() ? decision : refusal
  }

  private async translate(call: ToolCall): Promise<{ translated: unknown; changes: Map<string, string> } | undefined> {
    const { setup } = this.shells
    const rewrite = PATH_ARGUMENTS.get(call.name)
    if (!setup || !rewrite) return undefined
    const policy = policyOf(this.host, this.agent)
    const shell = shellFor(setup, policy?.mode)
    const changes = new Map<string, string>()
    const translated = await rewrite(call.arguments, async (path) => {
      const hostPath = await this.paths.toHost(shell, path, this.folders.tempFolder(shell, policy))
      if (hostPath !== path) changes.set(path, hostPath)
      return hostPath
    })
    return changes.size > 0 ? { translated, changes } : undefined
  }
}
