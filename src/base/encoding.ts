import { createRequire } from 'node:module'
import type Iconv from 'iconv-lite'

const require = createRequire(import.meta.url)

/** Loaded at first need: its tables are large, and most output is UTF-8. */
export function iconv(): typeof Iconv {
  return require('iconv-lite') as typeof Iconv
}

/** Output is cut into lines before it is decoded, which works only where ASCII keeps its bytes. */
export function isLineEncoding(name: string): boolean {
  return iconv().encodingExists(name) && iconv().decode(Buffer.from('a+b\n'), name) === 'a+b\n'
}
