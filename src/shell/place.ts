import type { Scope } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import { isWider } from '../shared/modes.ts'
import { EscalationService } from '../services/escalation/escalation-service.ts'
import { resolveDirectory, type Directory } from './paths/directory.ts'
import { PathService } from './paths/path-service.ts'
import type { CommandArguments } from '../services/validation/arguments.ts'
import type { ToolSetup } from './tool-setup.ts'

/** Where a persistent shell's last command left it. */
export interface LastDirectory {
  /** As the shell spells it. */
  path: string
  /** The conversation's own directory at that time. */
  base: string
  /** The sandbox mode of that command. */
  mode?: string
  /** The model may expect another folder: the record is damaged, or is that of a fork's source. */
  isUncertain?: boolean
}

/** Outlasts the shell, a reload of the plugin and a resume. */
export interface DirectoryMemory {
  read(): LastDirectory | undefined
  write(last: LastDirectory | undefined): void
}

/** Where a command runs. */
export interface Place extends Directory {
  notes: string[]
  /** For a persistent shell. With `staysPut`, the command runs wherever those before it have gone by its turn. */
  trail?: { memory: DirectoryMemory; base: string; staysPut: boolean }
}

/** Refuses, by throwing, where the command cannot run in the folder that the model expects. */
export async function findPlace(
  { get }: Scope,
  { shell, persistent, lastDirectory: memory }: ToolSetup,
  { workdir, escalation }: CommandArguments,
  signal: AbortSignal,
): Promise<Place> {
  const [agent, paths] = [get(HostAgent), get(PathService)]
  const base = await agent.currentDirectory(signal)
  const usual = (): Promise<Directory> => resolveDirectory(paths, shell, base, workdir)
  if (!persistent) return { ...(await usual()), notes: [] }
  const placeAt = (directory: Directory, staysPut: boolean, ...notes: string[]): Place => ({
    ...directory,
    notes,
    trail: { memory, base, staysPut },
  })

  const last = workdir === undefined ? memory.read() : undefined
  if (!last) return placeAt(await usual(), workdir === undefined)
  if (last.base !== base && !last.isUncertain)
    return placeAt(await usual(), false, `the conversation's directory changed, so this started in ${base}`)

  // Only the shell can tell whether its folder exists: a sandbox has a /tmp of its own, and Windows has no /proc.
  const onHost = await paths.toHost(shell, last.path).catch(() => last.path)
  const { files } = paths.machine
  // But without the workspace no sandbox can start, and this names the cause.
  if (!files.stat(onHost)) await usual()
  const mode = escalation?.mode ?? get(EscalationService).standingPolicy(agent)?.mode
  if (mayInherit(last, mode)) return placeAt({ onHost, inShell: last.path }, true)

  // The call neither goes there nor silently runs elsewhere.
  const fallback = await usual()
  if (onHost && files.realPath(onHost) === files.realPath(fallback.onHost)) return placeAt(fallback, false)
  if (escalation && !last.isUncertain)
    throw new Error(`an escalated call does not inherit the shell's directory (${last.path}); repeat it with workdir`)
  memory.write(undefined)
  throw notRunError(
    last.isUncertain
      ? `the shell's last directory is not known, so it starts anew in ${base}`
      : `the sandbox mode changed, so the shell starts anew in ${base} and not in ${last.path}`,
  )
}

/** A folder that a confined command chose never serves a call with wider rights. */
export function mayInherit(last: LastDirectory, mode: string | undefined): boolean {
  return !last.isUncertain && !(mode && last.mode && isWider(mode, last.mode))
}

export function notRunError(reason: string): Error {
  return new Error(`${reason}. Nothing was run; repeat the command, with a cd if it needs one.`)
}
