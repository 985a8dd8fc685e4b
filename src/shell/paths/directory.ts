import type { Shell } from '../../shared/shell.ts'
import { kindOf } from '../kinds/kinds.ts'
import type { PathService } from './path-service.ts'
import type { TempFolder } from './path-view.ts'

export interface Directory {
  /** As the operating system spells it. */
  onHost: string
  inShell: string
}

/** The folder that a call names, or else `base`, the conversation's own. Without a shell, DSH's own is meant. */
export async function resolveDirectory(
  paths: PathService,
  shell: Shell | undefined,
  base: string,
  workdir: string | undefined,
  temp?: TempFolder,
): Promise<Directory> {
  const { machine } = paths
  const kind = shell && kindOf(shell)
  const absolute = async (path: string): Promise<string> =>
    machine.path.resolve(
      base,
      shell && kind?.pathView ? await paths.toHost(shell, path, temp) : path.replace(/^~(?=$|\/)/, () => machine.home),
    )

  // As written first: a real name may hold quotes or end in a space.
  const spellings = workdir === undefined ? [undefined] : [workdir, workdir.trim().replace(/^(["'])(.*)\1$/s, '$2')]
  let onHost = base
  for (const spelling of new Set(spellings)) {
    if (spelling !== undefined) onHost = await absolute(spelling)
    // Windows sees a distribution's own folders only while it is running, so they are left to its `cd`.
    if (!(kind?.hasOwnFiles && onHost.startsWith('\\\\')) && !machine.files.stat(onHost)?.isDirectory) continue
    return { onHost, inShell: shell && kind?.hasOwnFiles ? await paths.toShell(shell, onHost) : onHost }
  }
  if (workdir === undefined)
    throw new Error(`the working directory ${base} no longer exists; pass an existing folder as workdir`)
  const fault = machine.files.stat(onHost) ? 'is not a directory' : 'does not exist'
  throw new Error(`workdir ${JSON.stringify(workdir)}${onHost === workdir ? '' : ` (${onHost})`} ${fault}`)
}
