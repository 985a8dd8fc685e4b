import type { Clock } from './clock.ts'
import type { FileSystem } from './file-system.ts'
import type { Named } from './injection.ts'
import type { Programs } from './programs.ts'
import type { Registry } from './registry.ts'

/**
 * What `createPlugin(overrides)` can replace. Each token is also its key in `overrides`. Our own code asks for the five
 * services by their classes.
 */
export const Tokens = {
  platform: 'platform' as Typed<'platform', NodeJS.Platform>,
  environment: 'environment' as Typed<'environment', Readonly<Record<string, string | undefined>>>,
  fileSystem: 'fileSystem' as Typed<'fileSystem', FileSystem>,
  registry: 'registry' as Typed<'registry', Registry>,
  programs: 'programs' as Typed<'programs', Programs>,
  clock: 'clock' as Typed<'clock', Clock>,
  discovery: 'discovery',
  validation: 'validation',
  jobs: 'jobs',
  escalation: 'escalation',
  prompt: 'prompt',
} as const

type Typed<Name extends string, Value> = Name & Named<Value>
