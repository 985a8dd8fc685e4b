import * as cordis from 'cordis'
import type { DependencyContainer } from 'tsyringe'
import { createContainer, type Overrides } from '../container.ts'
import type { SettingsSource } from '../host/settings.ts'
import type { HostContext } from '../host/types.ts'
import { base } from '../parts/base.ts'
import { discovery } from '../parts/discovery.ts'
import type { Part } from '../parts/part.ts'
import { WARNING_SINK, type WarningSink } from '../services/diagnostics/diagnostic-log.ts'
import { Doctor } from '../services/doctor/doctor.ts'
import { InstallChecks } from '../services/doctor/install-checks.ts'
import { settingsOf, type Profile } from '../services/doctor/profiles.ts'
import { ShellChecks } from '../services/doctor/shell-checks.ts'
import { SETTINGS_SOURCE } from '../services/settings/settings-service.ts'
import { PACKAGE_NAME, ROW_ID } from '../shared/names.ts'

/** Upstream's own declarations resolve only under a bundler's rules. */
interface RootContext extends HostContext {
  plugin(plugin: object): PromiseLike<{ dispose(): Promise<void> }>
}
const { Context } = cordis as unknown as { Context: new () => RootContext }

const SERVICES = 'shellSwitchServices'
const doctor: Part = { services: [Doctor, InstallChecks, ShellChecks] }

/** Mounts the plugin's own services on upstream cordis. No feature is attached, so nothing is written to the log. */
export function withServices<Result>(
  overrides: Overrides,
  use: (services: DependencyContainer) => Promise<Result>,
): Promise<Result> {
  const plugin = {
    name: ROW_ID,
    apply(ctx: HostContext): void {
      const container = createContainer([base, discovery, doctor], overrides)
      ctx.provide(SERVICES, container.registerInstance<WarningSink>(WARNING_SINK, console.warn))
    },
  }
  return withPlugin(plugin, (ctx) => use(ctx.get(SERVICES) as DependencyContainer))
}

export function useProfileSettings(services: DependencyContainer, profile: Profile): void {
  const saved = settingsOf(profile, PACKAGE_NAME, ROW_ID)
  services.registerInstance<SettingsSource>(SETTINGS_SOURCE, { read: () => saved, watch: () => {} })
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
