import * as cordis from 'cordis'
import { DiagnosticLog, WARNING_SINK, type WarningSink } from '../../base/diagnostic-log.ts'
import { scopeOf, type Scope } from '../../base/injection.ts'
import { Tokens } from '../../base/tokens.ts'
import { createContainer, type Overrides } from '../../container.ts'
import { Host } from '../../host/host.ts'
import type { SettingsSource } from '../../host/settings.ts'
import type { HostContext } from '../../host/types.ts'
import { DiscoveryService } from '../../services/discovery/discovery-service.ts'
import { EscalationService } from '../../services/escalation/escalation-service.ts'
import { SETTINGS_SOURCE } from '../../settings/settings-service.ts'
import { ValidationService } from '../../services/validation/validation-service.ts'
import { ROW_ID } from '../../shared/names.ts'

/** Upstream's own declarations resolve only under a bundler's rules. */
interface RootContext extends HostContext {
  plugin(plugin: object): PromiseLike<{ dispose(): Promise<void> }>
}
const { Context } = cordis as unknown as { Context: new () => RootContext }

const SERVICES = {
  [Tokens.discovery]: DiscoveryService,
  [Tokens.validation]: ValidationService,
  [Tokens.escalation]: EscalationService,
}

/** Mounts the plugin's own services on upstream cordis. No feature is added, so nothing is written to the log. */
export function withServices<Result>(
  overrides: Overrides,
  use: (scope: Scope, useSettings: (saved: Record<string, unknown>) => void) => Promise<Result>,
): Promise<Result> {
  return withPlugin({ name: ROW_ID, apply() {} }, (ctx) => {
    const container = createContainer(new Host(ctx), SERVICES, overrides).registerInstance<WarningSink>(
      WARNING_SINK,
      console.warn,
    )
    const useSettings = (saved: Record<string, unknown>): void =>
      void container.registerInstance<SettingsSource>(SETTINGS_SOURCE, { read: () => saved, watch() {} })
    useSettings({})
    return use(scopeOf(container, container.resolve(DiagnosticLog).newStack()), useSettings)
  })
}

export async function withPlugin<Result>(plugin: object, use: (ctx: HostContext) => Promise<Result>): Promise<Result> {
  const ctx = new Context()
  const fiber = await ctx.plugin(plugin)
  try {
    return await use(ctx)
  } finally {
    await fiber.dispose()
  }
}
