import * as cordis from 'cordis'
import { WARNING_SINK, type WarningSink } from '../../base/diagnostic-log.ts'
import type { ServiceClass } from '../../base/injection.ts'
import { Tokens } from '../../base/tokens.ts'
import { createContainer, type Overrides } from '../../container.ts'
import { Host } from '../../host/host.ts'
import type { SettingsSource } from '../../host/settings.ts'
import type { HostContext } from '../../host/types.ts'
import { DiscoveryService } from '../../services/discovery/discovery-service.ts'
import { EscalationService } from '../../services/escalation/escalation-service.ts'
import { ValidationService } from '../../services/validation/validation-service.ts'
import { SETTINGS_SOURCE } from '../../settings/settings-service.ts'
import { ROW_ID } from '../../shared/names.ts'
import { MOUNT_COPY, type MountCopy } from '../self-test/copy.ts'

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

/**
 * The command line's root: builds `service` from the plugin's own services, on upstream cordis and with these settings.
 * No feature is added, so nothing is written to the log.
 */
export function withService<Service, Result>(
  service: ServiceClass<Service>,
  {
    overrides,
    settings = {},
    mountCopy,
  }: { overrides: Overrides; settings?: Record<string, unknown>; mountCopy?: MountCopy },
  use: (service: Service) => Promise<Result>,
): Promise<Result> {
  return withPlugin({ name: ROW_ID, apply() {} }, (ctx) =>
    use(
      createContainer(new Host(ctx), SERVICES, overrides)
        .registerInstance<WarningSink>(WARNING_SINK, console.warn)
        .registerInstance<SettingsSource>(SETTINGS_SOURCE, { read: () => settings, watch() {} })
        .register(MOUNT_COPY, { useFactory: () => mountCopy })
        .resolve(service),
    ),
  )
}

async function withPlugin<Result>(plugin: object, use: (ctx: HostContext) => Promise<Result>): Promise<Result> {
  const ctx = new Context()
  const fiber = await ctx.plugin(plugin)
  try {
    return await use(ctx)
  } finally {
    await fiber.dispose()
  }
}
