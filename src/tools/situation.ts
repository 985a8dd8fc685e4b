import type { Scope } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { Tokens } from '../base/tokens.ts'
import type { Situation } from '../command/prepare.ts'
import { newFolders } from '../shell/new-folders.ts'
import type { Registry } from '../services/discovery/registry.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'

export function situationOf({ get }: Scope, offer: ToolSetup): Situation {
  const machine = get(Machine)
  return {
    isFresh: !offer.persistent,
    newFolders: () => newFolders(get<Registry>(Tokens.registry), machine),
    exists: (path) => machine.files.stat(path) !== undefined,
  }
}
