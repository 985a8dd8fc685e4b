import type { Host } from './host.ts'

const found = new WeakMap<Host, Map<string, unknown>>()

/** A function from the first of DSH's own packages that exports it. Packages were split and renamed between versions. */
export async function hostFunction<Signature>(
  host: Host,
  packages: string[],
  name: string,
): Promise<Signature | undefined> {
  const known = found.get(host) ?? new Map<string, unknown>()
  if (known.has(name)) return known.get(name) as Signature
  for (const specifier of packages) {
    try {
      const exports = (await host.find('loader')?.import(specifier)) as Record<string, unknown> | undefined
      if (typeof exports?.[name] !== 'function') continue
      found.set(host, known.set(name, exports[name]))
      return exports[name] as Signature
    } catch {
      // This version of DSH has no such package.
    }
  }
  return undefined
}
