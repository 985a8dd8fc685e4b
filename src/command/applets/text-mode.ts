// Git Bash's sed, awk and grep drop the CR of each line that they read.
import type { CommandArgument } from 'unbash'
import { replace, surround } from '../edits.ts'
import type { Edit } from '../pass.ts'
import { singleQuote } from '../script.ts'
import { copiesLines, KEEP_LINE_END, SAVES_LINE } from './awk.ts'
import { has, type ToolCall } from './call.ts'
import { NAMES_CR } from './characters.ts'

/** What makes each tool see every byte, as it does on Linux. */
const BINARY_OPTIONS = new Map([
  ['sed', '-b'],
  ['awk', '-vBINMODE=rw'],
  ...['grep', 'egrep', 'fgrep'].map((name) => [name, '-U'] as const),
])
/** With these, grep prints a report and no copy of the lines. */
const REPORTS = /^-[a-zA-Z]*[HLRclnoqr]|^--(?:count|files|line-n|only|quiet|recur|with-f)/
const LINE_END = /\$(?![\w{(])/

export const MAY_DROP_CR = /sed|awk|grep/

interface Use {
  name: CommandArgument
  args: readonly CommandArgument[]
  /** Absent if it has an option that we do not know. */
  call: ToolCall | undefined
  isKept: boolean
  isLaunched: boolean
}

/** Line ends count in output that is kept, and for a script that names the CR. */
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
