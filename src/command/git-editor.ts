import type { CommandArgument } from 'unbash'
import { replace } from './edits.ts'
import type { Pass, SimpleCall } from './pass.ts'

const IDLE_EDITOR = /^((?:GIT_(?:SEQUENCE_)?EDITOR|(?:core|sequence)\.editor)=)(?:true|'true'|"true")$/

/** Git's `true` is an MSYS program, which cannot start in the sandbox. For `:` git starts nothing. */
export const idleEditor: Pass = ({ calls }, { windows }) => {
  if (windows !== 'native') return undefined
  return {
    edits: calls
      .flatMap(settingsIn)
      .flatMap((word) => (IDLE_EDITOR.test(word.text) ? replace(word, word.text.replace(IDLE_EDITOR, '$1:')) : [])),
  }
}

function settingsIn({ program, node, launchers, args }: SimpleCall): readonly CommandArgument[] {
  if (program !== 'git') return program === 'export' ? args : []
  return [
    ...node.prefix.filter((word) => word.type === 'Assignment'),
    ...launchers.flatMap((launcher) => launcher.args),
    ...args.filter((_, index) => args[index - 1]?.text === '-c'),
  ]
}
