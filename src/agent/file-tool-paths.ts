import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import { Host } from '../host/host.ts'
import { isAutoReviewed } from '../host/permissions.ts'
import type { ToolCall } from '../host/types.ts'
import { PATH_ARGUMENTS } from './path-arguments.ts'
import { PathService } from '../shell/paths/path-service.ts'
import { AgentShells } from '../shell/agent-shells.ts'

/** Spellings from which a reader can tell the file: a drive's, the home folder's and the temp folder's. */
const SELF_EVIDENT = /^(?:~|\/tmp|(?:\/mnt|\/cygdrive)?\/[a-z])(?:\/|$)/i

/** Makes DSH's file tools open the file that bash means. It runs first, so hooks, guards and the sandbox judge that file. */
export function fileToolPaths(scope: Scope): void {
  const { get, steps } = scope
  if (!get(Machine).isWindows) return
  const agent = get(HostAgent)
  steps.push(
    agent.intercept('tools/pre-execute', async (call, next) => {
      const translation = await translate(scope, call).catch(messageOf)
      if (typeof translation === 'string') return { kind: 'deny', reason: translation }
      if (!translation) return next()
      const { translated, changes } = translation
      const instead = Array.from(changes, ([path, hostPath]) => `${hostPath} in place of ${path}`).join(', and ')
      const refusal = {
        kind: 'deny',
        reason: `${call.name} takes Windows paths. Call it again with ${instead}`,
      } as const
      const apply = (): boolean => Reflect.set(call, 'arguments', translated) && call.arguments === translated
      if (!isAutoReviewed(get(Host), agent)) return apply() ? next() : refusal

      // The reviewer must get the call as it was logged, and must be able to tell from that which file is meant.
      if ([...changes.keys()].some((path) => !SELF_EVIDENT.test(path) || path.includes('..'))) return refusal
      const decision = await next()
      return apply() ? decision : refusal
    }),
  )
}

async function translate(
  { get }: Scope,
  call: ToolCall,
): Promise<{ translated: unknown; changes: Map<string, string> } | undefined> {
  const shell = get(AgentShells).offer?.shell
  const rewrite = PATH_ARGUMENTS.get(call.name)
  if (!shell || !rewrite) return undefined
  const changes = new Map<string, string>()
  const translated = await rewrite(call.arguments, async (path) => {
    const hostPath = await get(PathService).toHost(shell, path)
    if (hostPath !== path) changes.set(path, hostPath)
    return hostPath
  })
  return changes.size > 0 ? { translated, changes } : undefined
}
