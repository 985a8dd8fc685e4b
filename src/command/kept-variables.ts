// Values that a command gives a variable, fitted to what the shell's set-up relies on under Windows.
import type { CommandArgument } from 'unbash'
import { pythonFolder } from '../base/encoding.ts'
import { definitionsFor } from './applets/library.ts'
import { replace, surround } from './edits.ts'
import type { Pass, SimpleCall } from './pass.ts'
import { quote } from './script.ts'
import { literalOf } from './words.ts'

const IDLE_EDITOR = /^((?:GIT_(?:SEQUENCE_)?EDITOR|(?:core|sequence)\.editor)=)(?:true|'true'|"true")$/
const FOLDER_LIST = /^(?:PYTHONPATH|MYPYPATH|NODE_PATH|CLASSPATH|GOPATH)$/
const STARTS_PYTHON = /^(?:python[\d.]*|py|pytest|tox|nox|uv|poetry|pdm|hatch|coverage)$/

/** Git's `true` is an MSYS program, which cannot start in the sandbox. For `:` git starts nothing. */
export const idleEditor: Pass = ({ calls }, { windows }) => {
  if (windows !== 'native') return undefined
  const words = calls.flatMap((call) => {
    const options = call.args.filter((_, index) => call.args[index - 1]?.text === '-c')
    return call.program === 'git' ? [...variablesFor(call), ...options] : call.program === 'export' ? call.args : []
  })
  return {
    edits: words.flatMap((word) =>
      IDLE_EDITOR.test(word.text) ? replace(word, word.text.replace(IDLE_EDITOR, '$1:')) : [],
    ),
  }
}

/** Windows programs part the folders of a list with `;`. MSYS2 converts only a list that begins with a full path. */
export const folderLists: Pass = ({ nodes }, { windows }) => {
  if (windows !== 'native' && windows !== 'msys') return undefined
  const values = nodes.flatMap((node) =>
    node.type === 'Assignment' &&
    FOLDER_LIST.test(node.name) &&
    node.value.type === 'Word' &&
    node.value.text.includes(':')
      ? node.value
      : [],
  )
  if (values.length === 0) return undefined
  return {
    edits: values.map((value) => surround(value, '"$(__dsh_value=', '; __dsh_list)"')),
    prelude: definitionsFor('__dsh_list', windows === 'native').own,
  }
}

/** `PYTHONPATH=src pytest` would lose our start-up file, which takes its own folder off Python's path again. */
export const pythonStartUp: Pass = ({ calls }, { windows }) => {
  if (windows !== 'native' && windows !== 'msys') return undefined
  const words = calls.flatMap((call) => (STARTS_PYTHON.test(call.program ?? '') ? variablesFor(call) : []))
  const edits = words.flatMap((word) => {
    if (word.type !== 'Assignment' || word.name !== 'PYTHONPATH' || word.value.type !== 'Word') return []
    // MSYS2 converts no value that has a semicolon, so there it must need no converting.
    const { text } = word.value
    const isFinal =
      windows === 'native' ? text !== '' : text.includes(':') || /^[^/~]/.test(literalOf(word.value) ?? '')
    return isFinal ? surround(word, '', quote(`;${pythonFolder()}`)) : []
  })
  return { edits }
}

function variablesFor({ node, launchers }: SimpleCall): CommandArgument[] {
  return [...node.prefix.filter((word) => word.type === 'Assignment'), ...launchers.flatMap(({ args }) => args)]
}
