import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import type { ToolCall } from '../../host/types.ts'
import type { DisposerStack } from '../scope/disposers.ts'
import type { Feature } from '../scope/feature.ts'
import { ActiveShell } from '../shells/active-shell.ts'
import { Machine } from '../system/machine.ts'
import { messageOf } from '../unknown.ts'
import { PATH_ARGUMENTS } from './path-arguments.ts'
import { PathService } from './path-service.ts'

/** Makes DSH's file tools open the file that bash means. It runs first, so hooks, guards and the sandbox judge that file. */
@injectable()
export class FileToolPaths implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ActiveShell) private readonly active: ActiveShell,
    @inject(PathService) private readonly paths: PathService,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  attach(steps: DisposerStack): void {
    if (!this.machine.isWindows) return
    steps.push(
      this.agent.intercept('tools/pre-execute', async (call, next) => {
        try {
          await this.translate(call)
        } catch (error) {
          return { kind: 'deny', reason: messageOf(error) }
        }
        return next()
      }),
    )
  }

  private async translate(call: ToolCall): Promise<void> {
    const { shell } = this.active
    const rewrite = PATH_ARGUMENTS.get(call.name)
    if (!shell || !rewrite) return
    const changes = new Set<string>()
    const translated = await rewrite(call.arguments, async (path) => {
      const hostPath = await this.paths.toHost(shell, path)
      if (hostPath !== path) changes.add(`${hostPath} in place of ${path}`)
      return hostPath
    })
    if (changes.size === 0) return
    Reflect.set(call, 'arguments', translated)
    if (call.arguments !== translated) {
      throw new Error(`${call.name} takes Windows paths. Call it again with ${[...changes].join(', and ')}`)
    }
  }
}
