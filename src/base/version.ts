import { createRequire } from 'node:module'
import { PACKAGE_NAME } from '../shared/names.ts'

export function pluginVersion(): string {
  return (createRequire(import.meta.url)(`${PACKAGE_NAME}/package.json`) as { version: string }).version
}
