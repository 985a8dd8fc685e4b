// Lists of folders that a command gives to Windows programs.
import { pythonFolder } from '../base/encoding.ts'
import { definitionsFor } from './applets/library.ts'
import { surround } from './edits.ts'
import type { Analysis, Pass } from './pass.ts'
import { quote } from './script.ts'
import { passedByEnv, settingsIn, type Setting } from './settings.ts'

const FOLDER_LIST = /^(?:PYTHONPATH|MYPYPATH|NODE_PATH|CLASSPATH|GOPATH)$/
const BASH_ROOT = /(?<![\w./}-])\/(?:tmp\b|[a-z]\/)/i
const STARTS_PYTHON = /^(?:python[\d.]*|py|pytest|tox|nox|uv|poetry|pdm|hatch|coverage)$/
const RELATIVE = /^[^/~]/

/** Windows programs part the folders of a list with `;`. MSYS2 converts only a list that begins with a full path. */
export const folderLists: Pass = (analysis, { windows }) => {
  if (windows !== 'native' && windows !== 'msys') return undefined
  const { text } = analysis
  // BusyBox parts its own PATH, but takes `/tmp` and `/c/x` there as they are.
  const isList = (name: string): boolean =>
    FOLDER_LIST.test(name) || (name === 'PATH' && windows === 'native' && BASH_ROOT.test(text))
  let convertsAny = false
  const edits = allSettings(analysis).flatMap(({ name, value, text: literal = '', program = '' }) => {
    if (!value || !isList(name)) return []
    const converts = text.slice(value.pos, value.end).includes(':')
    convertsAny ||= converts
    // MSYS2 converts no value that has a semicolon, so there it must need no converting.
    const isFinal = converts || (windows === 'native' ? value.end > value.pos : RELATIVE.test(literal))
    // `PYTHONPATH=src pytest` would lose our start-up file, which takes its own folder off Python's path again.
    const startUp = isFinal && name === 'PYTHONPATH' && STARTS_PYTHON.test(program) ? quote(`;${pythonFolder()}`) : ''
    if (converts) return surround(value, '"$(__dsh_value=', `; __dsh_list)"${startUp}`)
    return startUp ? surround(value, '', startUp) : []
  })
  return { edits, prelude: convertsAny ? definitionsFor('__dsh_list', windows === 'native').own : [] }
}

/** The text's assignments and what it gives to `env`, each with the program that it is set for. */
function allSettings({ nodes, calls }: Analysis): (Setting & { program?: string })[] {
  const programs = new Map(calls.flatMap(({ node, program }) => node.prefix.map((part) => [part, program] as const)))
  const assigned = nodes.flatMap((node) =>
    node.type === 'Assignment' ? settingsIn([node]).map((each) => ({ ...each, program: programs.get(node) })) : [],
  )
  return [
    ...assigned,
    ...calls.flatMap((call) => passedByEnv(call).map((each) => ({ ...each, program: call.program }))),
  ]
}
