// On Windows sed, awk and grep drop the CR of each line that they read, and `$(…)` drops that of its last line.
import type { CommandArgument, SyntaxNode } from 'unbash'
import { ancestorsOf } from '../analysis.ts'
import { replace, surround } from '../edits.ts'
import type { Analysis, Edit } from '../pass.ts'
import { singleQuote } from '../script.ts'
import { copiesLines, KEEP_LINE_END, SAVES_LINE } from './awk.ts'
import { has, type ToolCall } from './call.ts'
import { NAMES_CR } from './characters.ts'
import { filesPrintedBy, isSaved, printsToKeep } from './destination.ts'

/** What makes each tool see every byte, as it does on Linux. */
const BINARY_OPTIONS = new Map([
  ['sed', '-b'],
  ['awk', '-vBINMODE=rw'],
  ...['grep', 'egrep', 'fgrep'].map((name) => [name, '-U'] as const),
])
/** With these, grep prints a report and no copy of the lines. */
const REPORTS = /^-[a-zA-Z]*[HLRclnoqr]|^--(?:count|files|line-n|only|quiet|recur|with-f)/
const LINE_END = /\$(?![\w{(])/

/** How a `$(…)` begins that holds a file's text, and not a value out of it. */
const TAKES_TEXT = /^\$\(\s*(?:<|(?:cat|sed(?! -\w*n)|awk|head|tail|tac|sort|uniq|grep -\w*v\w*) )/
const PICKS_VALUE = /\| *(?:wc|cut|tr|grep -\w*[co])\b|\bprint(?:f| *(?:\$[1-9N(]|\w))/
const MAX_CAPTURES = 20

export const MAY_DROP_CR = /sed|awk|grep|\$\(/

interface Use {
  name: CommandArgument
  args: readonly CommandArgument[]
  /** Absent if it has an option that we do not know. */
  call: ToolCall | undefined
  isKept: boolean
  isLaunched: boolean
}

/** For Git Bash. Line ends count in output that is kept, and for a script that names the CR. */
export function keepLineEnds(tool: string, { name, args, call, isKept, isLaunched }: Use): Edit[] {
  const option = BINARY_OPTIONS.get(tool)
  if (!option) return []
  const some = (pattern: RegExp): boolean => args.some(({ text }) => pattern.test(text))
  const binary = replace(name, `${tool} ${option}`)
  if (some(NAMES_CR)) return [binary]
  if (!(isKept || (tool === 'awk' && some(SAVES_LINE))) || (option === '-U' && some(REPORTS))) return []
  if (tool !== 'awk') return [!isLaunched && some(LINE_END) ? replace(name, `__dsh_as_lf ${option} ${tool}`) : binary]
  const [program] = call && !has(call, 'e f E') ? call.operands : []
  const copies = program?.word && copiesLines(program.text ?? program.word.text.replace(/["']$/, ''))
  return copies && program.word ? [binary, surround(program.word, singleQuote(KEEP_LINE_END), '')] : []
}

/** For `x=$(sed … f); echo "$x" >f`. An empty `$(…)` in front tells the model if the file has CRLF. */
export function noteCapturedLines(analysis: Analysis): Edit[] {
  // A text that names the CR has seen to it.
  if (!analysis.redirects.some(isSaved) || /\\r|dos2unix|unix2dos/.test(analysis.text)) return []
  const captures = analysis.nodes.filter(
    (node) => node.type === 'CommandExpansion' && TAKES_TEXT.test(node.text) && !PICKS_VALUE.test(node.text),
  )
  return captures.slice(0, MAX_CAPTURES).flatMap((capture) => {
    const files = filesPrintedBy(analysis, capture)
    if (files.length === 0 || !isWrittenOut(analysis, capture, files)) return []
    return surround(capture, `$(__dsh_note_lost_in_files 'command substitution' ${files.join(' ')})`)
  })
}

/** Whether it is printed to a file as a word of its own, or one of its files is written over afterwards. */
function isWrittenOut(analysis: Analysis, capture: SyntaxNode, files: string[]): boolean {
  const variable = ancestorsOf(analysis, capture).find((node) => node.type === 'Assignment')?.name
  const own = `"${analysis.text.slice(capture.pos, capture.end)}"`
  const isCapture = (text: string): boolean =>
    variable ? new RegExp(`^"\\$(?:${variable}|\\{${variable}\\b.*\\})"$`).test(text) : text === own
  return (
    printsToKeep(analysis, analysis.nodes, isCapture) ||
    analysis.redirects.some(
      (each) =>
        each.type === 'Redirect' &&
        each.operator === '>' &&
        each.pos > capture.pos &&
        files.includes(each.target?.text ?? ''),
    )
  )
}
