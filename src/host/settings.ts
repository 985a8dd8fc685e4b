import { isRecord } from '../base/unknown.ts'
import { ROW_ID } from '../shared/names.ts'
import type { Host } from './host.ts'
import type { HostContext } from './types.ts'

/** The settings as they were saved, unchecked. */
export interface SettingsSource {
  read(): Record<string, unknown>
  /** The plugin's row as the patch files give it, before the schema has seen its `config`. */
  row?(): Record<string, unknown> | undefined
  watch(onChange: () => void): void
}

interface RegisteredSettings {
  get(): Record<string, unknown>
  watch(onChange: () => void): () => void
}

interface HostSettings {
  /** DSH 0.1. */
  register?(namespace: string, schema: unknown, options: { base: object }): RegisteredSettings
  /** DSH 0.2. */
  configure?(presentation: { auto: boolean }, fiber: unknown): () => void
}

/** The row's config under what the settings page saved: two stores on DSH 0.1, one live object on 0.2. */
export function hostSettings(host: Host, config: object, plainSchema: unknown): SettingsSource {
  let registered: RegisteredSettings | undefined

  function connect(ctx: HostContext, onChange: () => void): () => void {
    const settings = ctx.get('settings') as HostSettings
    // Our own row stands in for the page that DSH 0.2 would generate.
    if (!settings.register) return settings.configure?.({ auto: false }, host.ctx.fiber) ?? (() => {})
    registered = settings.register(ROW_ID, plainSchema, { base: currentValues(config) })
    onChange()
    return registered.watch(onChange)
  }

  return {
    read: () => registered?.get() ?? currentValues(config),
    row: () => (host.ctx.fiber as { entry?: { options?: Record<string, unknown> } } | undefined)?.entry?.options,
    watch(onChange) {
      host.on('loader/volatile-update', onChange)
      host.whenAvailable(['settings'], (ctx) => connect(ctx, onChange))
    },
  }
}

function currentValues(config: object): Record<string, unknown> {
  const entries = Object.entries(config).map(([key, field]) => [key, currentValue(field)])
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}

/** From DSH 0.1.7 on, a field of a row's config that can be edited live is a reference. */
export function currentValue(field: unknown): unknown {
  return isRecord(field) && typeof field.get === 'function' ? field.get() : field
}
