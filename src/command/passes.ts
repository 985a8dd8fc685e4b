import { applets } from './applets/pass.ts'
import { ripgrepSlashes } from './applets/ripgrep.ts'
import { bashToAsh } from './ash/translate.ts'
import { backslashes } from './backslashes.ts'
import { folderLists } from './folder-lists.ts'
import { idleEditor } from './git-editor.ts'
import { guard } from './guard/pass.ts'
import { newFoldersOnPath } from './new-folders.ts'
import { nul } from './nul.ts'
import type { Pass } from './pass.ts'
import { pythonBuffer } from './python-buffer.ts'
import { msysSwitches } from './switches/pass.ts'

/**
 * Every pass sees every piece of code, and decides by the target whether it applies. The guard's wrapper must be first,
 * but for an assignment.
 */
export const PASSES: readonly Pass[] = [
  pythonBuffer,
  guard,
  newFoldersOnPath,
  backslashes,
  nul,
  idleEditor,
  folderLists,
  ripgrepSlashes,
  msysSwitches,
  applets,
  bashToAsh,
]
