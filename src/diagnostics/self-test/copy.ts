// Apart from the self-test, so that the root can name it and DSH's start does not load the rest.
import type { Named } from '../../base/injection.ts'
import type { Environment } from '../../base/machine.ts'
import type { HostContext } from '../../host/types.ts'
import type { Trust } from '../../services/validation/trust.ts'

/** Loads another copy of the plugin. It shares `trust`, which knows where real conversations could write. */
export type MountCopy = (context: HostContext, config: object, environment: Environment, trust: Trust) => void
export const MOUNT_COPY: Named<MountCopy> = 'mount a copy'
