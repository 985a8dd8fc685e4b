import { isDeepStrictEqual } from 'node:util'
import { frozenJson } from './json.ts'
import type { Kernel } from './kernel.ts'
import { ACTIVE, type Row } from './loader.ts'

const WRITE_VOLATILE = Symbol.for('cosmokit.volatile.write')

export function createSettings(kernel: Kernel, rows: Map<string, Row>) {
  const { service, view } = kernel.modern ? volatileSettings(kernel, rows) : registeredSettings(kernel)
  /** The settings page: `update` saves a patch, `view` is what the browser receives. */
  const controls = { update: service.update, view: (namespace: string) => JSON.parse(JSON.stringify(view(namespace))) }
  return { service, controls }
}

/** 0.1: a plugin registers a schema, and stored values override its `base`. */
function registeredSettings(kernel: Kernel) {
  const stored = new Map(Object.entries(kernel.options.storedSettings ?? {}))
  const scopes = new Map<string, any>()

  function register(this: any, namespace: string, schema: any, { base, validate }: any = {}) {
    if (!/^[a-z][a-z0-9-]*$/.test(namespace)) throw new Error(`invalid settings namespace "${namespace}"`)
    if (scopes.has(namespace)) throw new Error(`settings namespace "${namespace}" is already registered`)
    function resolve(section?: object) {
      const value = schema({ ...base, ...section })
      validate?.(value)
      return value
    }
    const scope = { resolve, value: resolve(stored.get(namespace)), watchers: new Set<Function>() }
    this.ctx.effect(() => {
      scopes.set(namespace, scope)
      return () => scopes.delete(namespace)
    })
    return kernel.faults.watch('settingsScope', {
      get: () => scope.value,
      update: async (patch: object) => update(namespace, patch),
      watch(watcher: Function) {
        scope.watchers.add(watcher)
        return () => scope.watchers.delete(watcher)
      },
    })
  }

  async function update(namespace: string, patch: object) {
    const scope = scopes.get(namespace)
    if (!scope) throw new Error(`settings namespace "${namespace}" is not registered`)
    const section = { ...stored.get(namespace), ...frozenJson(patch, 'patch') }
    const previous = scope.value
    scope.value = scope.resolve(section)
    stored.set(namespace, section)
    if (isDeepStrictEqual(previous, scope.value)) return
    for (const watcher of scope.watchers)
      kernel.logRejection(Promise.resolve().then(() => watcher(scope.value, previous)))
  }

  return { service: { register, update }, view: (namespace: string) => scopes.get(namespace).value }
}

/** 0.2: the volatile fields of a row's `Config` change in place, with no remount. */
function volatileSettings(kernel: Kernel, rows: Map<string, Row>) {
  const configured = new WeakSet<object>()

  function editable(id: string) {
    const row = rows.get(id)
    if (row?.fiber.state !== ACTIVE) throw new Error(`No configurable plugin entry "${id}"`)
    const fields = Object.entries<any>(row.plugin.Config?.dict ?? {}).filter(([, field]) => field.meta.volatile)
    if (fields.length === 0) throw new Error(`Plugin entry "${id}" has no volatile fields`)
    return { row, keys: fields.map(([key]) => key) }
  }

  async function update(id: string, patch: object) {
    const { row, keys } = editable(id)
    const fixed = Object.keys(patch).find((key) => !keys.includes(key))
    if (fixed) throw new Error(`Config field "${fixed}" is not volatile`)
    const config = { ...row.config, ...frozenJson(patch, 'patch') }
    const [live, next] = [row.fiber.config, row.plugin.Config(config)]
    row.config = config
    const changed = keys.filter((key) => !isDeepStrictEqual(live[key].get(), next[key].get()))
    if (changed.length === 0) return
    for (const key of changed) live[key][WRITE_VOLATILE](next[key].get())
    const ownFiber = { [Symbol.for('cordis.filter')]: (listener: any) => listener.fiber === row.fiber }
    const paths = changed.map((key) => [key])
    kernel.ctx.emit(ownFiber, 'loader/volatile-update', paths)
    kernel.notify(undefined, 'settings/document-updated', id)
  }

  function configure(this: any, _presentation: object, fiber = this.ctx.fiber) {
    if (configured.has(fiber)) throw new Error('Settings presentation is already configured for this plugin instance')
    configured.add(fiber)
    return () => configured.delete(fiber)
  }

  function view(id: string) {
    const { row, keys } = editable(id)
    return Object.fromEntries(keys.map((key) => [key, row.fiber.config[key].get()]))
  }

  return { service: { update, configure }, view }
}
