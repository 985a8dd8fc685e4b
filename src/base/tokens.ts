/** What `createPlugin(overrides)` can replace. Each token is also its key in `overrides`. */
export const Tokens = {
  platform: 'platform',
  environment: 'environment',
  fileSystem: 'fileSystem',
  registry: 'registry',
  programs: 'programs',
  clock: 'clock',
  discovery: 'discovery',
  validation: 'validation',
  jobs: 'jobs',
  escalation: 'escalation',
  prompt: 'prompt',
} as const
