// tsyringe needs this before any service class is declared.
import 'reflect-metadata'
import { createPlugin } from './plugin.ts'

export const { name, Config, apply } = createPlugin()

export { createPlugin, type ShellSwitchPlugin } from './plugin.ts'
export type { Overrides } from './container.ts'
export { EscalationService } from './services/escalation/escalation-service.ts'
export { JobService } from './services/jobs/job-service.ts'
export { PromptService } from './services/prompt/prompt-service.ts'
export { Tokens } from './base/tokens.ts'
export * from './api.ts'
