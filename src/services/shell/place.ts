import type { Scope } from '../../base/injection.ts'
import { Tokens } from '../../base/tokens.ts'
import { HostAgent } from '../../host/agent.ts'
import { isWider } from '../../shared/modes.ts'
import type { EscalationService } from '../escalation/escalation-service.ts'
import { resolveDirectory, type Directory } from '../paths/directory.ts'
import { PathService } from '../paths/path-service.ts'
import type { CommandArguments } from '../validation/arguments.ts'
import type { Offer } from './offer.ts'
import { PersistentShell } from './persistent-shell.ts'

/** Where a command runs. */
export interface Place extends Directory {
  /** A persistent shell is already there, and is not sent anywhere. */
  isWhereShellIs: boolean
  notes: string[]
}

/** Refuses, by throwing, where the command cannot run in the folder that the model expects. */
export async function findPlace(
  { get }: Scope,
  { shell, persistent }: Offer,
  { workdir, escalation }: CommandArguments,
  signal: AbortSignal,
): Promise<Place> {
  const [agent, paths, persistentShell] = [get(HostAgent), get(PathService), get(PersistentShell)]
  const usual = async (notes: string[] = []): Promise<Place> => ({
    ...(await resolveDirectory(paths, shell, await agent.currentDirectory(signal), workdir)),
    isWhereShellIs: false,
    notes,
  })
  const last = persistent && workdir === undefined ? persistentShell.lastDirectory : undefined
  if (!last) return usual()

  const directory = await resolveDirectory(paths, shell, '', last.path).catch(() => undefined)
  if (!directory) {
    const fallback = await usual()
    return { ...fallback, notes: [`${last.path} is gone, so this started in ${fallback.onHost}`] }
  }
  const mode = escalation?.mode ?? get<EscalationService>(Tokens.escalation).standingPolicy(agent)?.mode
  if (!mode || !last.mode || !isWider(mode, last.mode)) return { ...directory, isWhereShellIs: true, notes: [] }

  // A confined command chose that folder, so a call with wider rights neither inherits it nor silently runs elsewhere.
  const fallback = await usual()
  const { files } = paths.machine
  if (files.realPath(directory.onHost) === files.realPath(fallback.onHost)) return fallback
  if (escalation)
    throw new Error(`an escalated call does not inherit the shell's directory (${last.path}); repeat it with workdir`)
  persistentShell.lastDirectory = undefined
  throw new Error(
    `the sandbox mode changed, so the shell starts anew in ${fallback.onHost} and not in ${last.path}. Nothing was run; repeat the command, with a cd if it needs one.`,
  )
}
