import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { messageOf } from '../base/unknown.ts'
import { HostAgent } from '../host/agent.ts'
import type { ToolCall } from '../host/types.ts'
import { PATH_ARGUMENTS } from '../services/paths/path-arguments.ts'
import { PathService } from '../services/paths/path-service.ts'
import { AgentShells } from '../services/shell/agent-shells.ts'

/** Makes DSH's file tools open the file that bash means. It runs first, so hooks, guards and the sandbox judge that file. */
export function fileToolPaths(scope: Scope): void {
  if (!scope.get(Machine).isWindows) return
  scope.steps.push(
    scope.get(HostAgent).intercept('tools/pre-execute', async (call, next) => {
      try {
        await translate(scope, call)
      } catch (error) {
        return { kind: 'deny', reason: messageOf(error) }
      }
      return next()
    }),
  )
}

async function translate({ get }: Scope, call: ToolCall): Promise<void> {
  const shell = get(AgentShells).offer?.shell
  const rewrite = PATH_ARGUMENTS.get(call.name)
  if (!shell || !rewrite) return
  const changes = new Set<string>()
  const translated = await rewrite(call.arguments, async (path) => {
    const hostPath = await get(PathService).toHost(shell, path)
    if (hostPath !== path) changes.add(`${hostPath} in place of ${path}`)
    return hostPath
  })
  if (changes.size === 0) return
  Reflect.set(call, 'arguments', translated)
  if (call.arguments !== translated) {
    throw new Error(`${call.name} takes Windows paths. Call it again with ${[...changes].join(', and ')}`)
  }
}
