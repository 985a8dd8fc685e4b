// What other plugins import. docs/api.md describes it.
import type { ShellDiscovery, ShellDiscoveryEvents } from './services/discovery/shell-discovery.ts'

export { DiscoveryService } from './services/discovery/discovery-service.ts'
export { ValidationService } from './services/validation/validation-service.ts'
export type { ShellCandidate } from './services/discovery/candidate.ts'
export type { Reason } from './shared/reason.ts'
export type { Shell, ShellCheck } from './shared/shell.ts'
export type { ShellDiscovery }

// These stay in the declarations, where an import would not. Merged ahead of cordis's own, ours would hide `ctx.on`.
export type {} from '@deepseek-ai/cordis'
export type {} from 'cordis'

declare module '@deepseek-ai/cordis' {
  interface Context {
    shellDiscovery: ShellDiscovery
  }
  interface Events extends ShellDiscoveryEvents {}
}

declare module 'cordis' {
  interface Context {
    shellDiscovery: ShellDiscovery
  }
  interface Events extends ShellDiscoveryEvents {}
}
