// Lists of folders that a command gives to Windows programs.
import type { Assignment } from 'unbash'
import { pythonFolder } from '../base/encoding.ts'
import { definitionsFor } from './applets/library.ts'
import { surround } from './edits.ts'
import type { Pass } from './pass.ts'
import { quote } from './script.ts'
import { literalOf } from './words.ts'

const FOLDER_LIST = /^(?:PYTHONPATH|MYPYPATH|NODE_PATH|CLASSPATH|GOPATH)$/
const BASH_ROOT = /(?<![\w./}-])\/(?:tmp\b|[a-z]\/)/i
const STARTS_PYTHON = /^(?:python[\d.]*|py|pytest|tox|nox|uv|poetry|pdm|hatch|coverage)$/

/** Windows programs part the folders of a list with `;`. MSYS2 converts only a list that begins with a full path. */
export const folderLists: Pass = ({ nodes, calls, text }, { windows }) => {
  if (windows !== 'native' && windows !== 'msys') return undefined
  // `PYTHONPATH=src pytest` would lose our start-up file, which takes its own folder off Python's path again.
  const hidesStartUp = (list: Assignment): boolean =>
    list.name === 'PYTHONPATH' &&
    calls.some(({ program = '', node }) => STARTS_PYTHON.test(program) && node.prefix.includes(list))
  // BusyBox parts its own PATH, but takes `/tmp` and `/c/x` there as they are.
  const isList = (name: string): boolean =>
    FOLDER_LIST.test(name) || (name === 'PATH' && windows === 'native' && BASH_ROOT.test(text))
  let convertsAny = false
  const edits = nodes.flatMap((node) => {
    if (node.type !== 'Assignment' || !isList(node.name) || node.value.type !== 'Word') return []
    const { value } = node
    const converts = value.text.includes(':')
    convertsAny ||= converts
    // MSYS2 converts no value that has a semicolon, so there it must need no converting.
    const isFinal = converts || (windows === 'native' ? value.text !== '' : /^[^/~]/.test(literalOf(value) ?? ''))
    const startUp = isFinal && hidesStartUp(node) ? quote(`;${pythonFolder()}`) : ''
    if (converts) return surround(value, '"$(__dsh_value=', `; __dsh_list)"${startUp}`)
    return startUp ? surround(value, '', startUp) : []
  })
  return { edits, prelude: convertsAny ? definitionsFor('__dsh_list', windows === 'native').own : [] }
}
