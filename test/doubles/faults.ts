import { isAsyncFunction } from 'node:util/types'

/** Records each call into the host as `service.method`, and can make one of them fail. */
export function createFaults() {
  const calls: string[] = []
  const armed = new Set<{ call: string; skip: number; error: Error; fired: boolean }>()

  /** Fails the next `call` (`*` for any) after letting `skip` of them pass. */
  function failOnce(call: string, { skip = 0, error = new Error(`injected failure in ${call}`) } = {}) {
    const fault = { call, skip, error, fired: false }
    armed.add(fault)
    return fault
  }

  function enter(call: string) {
    calls.push(call)
    for (const fault of armed) {
      if (fault.call !== call && fault.call !== '*') continue
      if (fault.skip-- > 0) continue
      armed.delete(fault)
      fault.fired = true
      throw fault.error
    }
  }

  /** A view of `service` for plugins. The doubles call each other's originals, which never fail. */
  function watch<T extends object>(name: string, service: T): T {
    const watched = Object.create(service)
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(service))) {
      if (typeof value !== 'function') continue
      const call = function (this: unknown, ...args: unknown[]) {
        enter(`${name}.${key}`)
        return value.apply(this, args)
      }
      const rejecting = async function (this: unknown, ...args: unknown[]) {
        return call.apply(this, args)
      }
      watched[key] = isAsyncFunction(value) ? rejecting : call
    }
    return watched
  }

  return { calls, failOnce, enter, watch }
}
