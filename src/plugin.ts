import { Config, PlainConfig } from './config.ts'
import { createContainer, type Overrides } from './container.ts'
import { Host } from './host/host.ts'
import { hostSettings } from './host/settings.ts'
import type { HostContext } from './host/types.ts'
import { base } from './parts/base.ts'
import { deepMode } from './parts/deep-mode.ts'
import { discovery, discoveryInHost } from './parts/discovery.ts'
import { shellTools } from './parts/shell-tools.ts'
import { status } from './parts/status.ts'
import { waiting } from './parts/waiting.ts'
import { DiagnosticLog, WARNING_SINK, type WarningSink } from './services/diagnostics/diagnostic-log.ts'
import { DisposerStack } from './services/scope/disposers.ts'
import { SETTINGS_SOURCE } from './services/settings/settings-service.ts'
import { messageOf } from './services/unknown.ts'
import { ROW_ID } from './shared/names.ts'

export interface ShellSwitchPlugin {
  name: string
  /** The schemastery schema of the row's `config:`. */
  Config: unknown
  /** `ctx` is a cordis context, from DSH's fork or from upstream. */
  apply(ctx: object, config?: object): void
}

const PARTS = [base, discovery, shellTools, discoveryInHost, waiting, deepMode, status]

/** The cordis plugin, with fakes in place of any of its collaborators. */
export function createPlugin(overrides: Overrides = {}): ShellSwitchPlugin {
  return {
    name: ROW_ID,
    Config,
    apply(ctx, config) {
      const host = new Host(ctx as HostContext)
      try {
        mount(host, config ?? {}, overrides)
      } catch (error) {
        // DSH 0.1 would refuse to start.
        host.warn(`did not load: ${messageOf(error)}`)
      }
    },
  }
}

function mount(host: Host, config: object, overrides: Overrides): void {
  const container = createContainer(PARTS, overrides)
    .registerInstance(Host, host)
    .registerInstance(SETTINGS_SOURCE, hostSettings(host, config, PlainConfig))
    .registerInstance<WarningSink>(WARNING_SINK, (message) => host.warn(message))
  const log = container.resolve(DiagnosticLog)
  const newStack = (): DisposerStack =>
    new DisposerStack((error) => log.warn('undo', `a step was not undone: ${messageOf(error)}`))
  const features = newStack()
  host.ctx.effect(() => () => {
    features.unwind()
    return log.flush()
  })
  for (const feature of PARTS.flatMap((part) => part.features ?? [])) {
    const steps = newStack()
    const undo = features.push(() => steps.unwind())
    try {
      container.resolve(feature).attach(steps)
    } catch (error) {
      undo()
      log.warn('load', `${feature.name} did not load: ${messageOf(error)}`)
    }
  }
}
