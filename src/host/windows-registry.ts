import { createRequire } from 'node:module'

/** Windows extends these handles' sign to 64 bits. */
const HIVES: Record<string, number> = { HKCU: 0x80000001 | 0, HKLM: 0x80000002 | 0 }
/** RRF_RT_REG_SZ, RRF_RT_REG_EXPAND_SZ and RRF_NOEXPAND. */
const UNEXPANDED_TEXT = 0x10000006
/** The most that a variable can hold. */
const MAX_BYTES = 65_536

type GetValue = (...args: unknown[]) => number

interface Koffi {
  load(library: string): { func(prototype: string): GetValue }
}

let getValue: GetValue | null | undefined

/** Reads a value of a key such as `HKCU\Environment` through the `koffi` that DSH ships. */
export function readRegistryText(key: string, name: string): string | undefined {
  if (getValue === undefined) getValue = loadGetValue()
  const [data, size] = [Buffer.allocUnsafe(MAX_BYTES), Uint32Array.of(MAX_BYTES)]
  if (getValue?.(HIVES[key.slice(0, 4)], key.slice(5), name, UNEXPANDED_TEXT, null, data, size) !== 0) return undefined
  return data.toString('utf16le', 0, size[0]).split('\0', 1)[0]
}

function loadGetValue(): GetValue | null {
  try {
    return (createRequire(import.meta.url)('koffi') as Koffi)
      .load('advapi32.dll')
      .func('int __stdcall RegGetValueW(intptr_t, str16, str16, uint32_t, void*, void*, void*)')
  } catch {
    return null
  }
}
