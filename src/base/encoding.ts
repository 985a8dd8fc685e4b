import { createRequire } from 'node:module'
import type Iconv from 'iconv-lite'
import { PACKAGE_NAME } from '../shared/names.ts'

const require = createRequire(import.meta.url)

let loaded: typeof Iconv | undefined

/** Loaded at first need: its tables are large, and most output is UTF-8. */
export function iconv(): typeof Iconv {
  return (loaded ??= require('iconv-lite') as typeof Iconv)
}

/** Output is cut into lines before it is decoded, which works only where ASCII keeps its bytes. */
export function isLineEncoding(name: string): boolean {
  return iconv().encodingExists(name) && iconv().decode(Buffer.from('a+b\n'), name) === 'a+b\n'
}

/** Holds our start-up file for Python on Windows, which says why. It has forward slashes. */
export function pythonFolder(): string {
  return require
    .resolve(`${PACKAGE_NAME}/package.json`)
    .replaceAll('\\', '/')
    .replace(/[^/]+$/, 'python')
}
