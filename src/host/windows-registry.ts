import { createRequire } from 'node:module'
import type { Registry } from '../base/registry.ts'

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

/** Reads through the `koffi` that DSH ships, which takes no process and no code page. */
export const systemRegistry: Registry = {
  async values(key, names) {
    if (getValue === undefined) getValue = process.platform === 'win32' ? loadGetValue() : null
    const data = Buffer.allocUnsafe(MAX_BYTES)
    const values: Record<string, string> = {}
    for (const name of names) {
      const size = Uint32Array.of(MAX_BYTES)
      if (getValue?.(HIVES[key.slice(0, 4)], key.slice(5), name, UNEXPANDED_TEXT, null, data, size) === 0)
        values[name] = data.toString('utf16le', 0, size[0]).replace(/\0[^]*/, '')
    }
    return values
  },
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
