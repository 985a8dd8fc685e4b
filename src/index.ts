// tsyringe needs this before any service class is declared.
import 'reflect-metadata'
import { createPlugin } from './plugin.ts'

export const { name, Config, apply } = createPlugin()

export { createPlugin, type ShellSwitchPlugin } from './plugin.ts'
export type { Overrides } from './container.ts'
export { Tokens } from './services/tokens.ts'
export * from './api.ts'
