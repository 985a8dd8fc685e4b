import type { CommandArgument, SyntaxNode } from 'unbash'
import { isBuiltin } from '../sole-program.ts'
import { literalOf, wordsOf, type Syntax } from '../syntax.ts'
import { launcherOptions, ruleOf, type Rule } from './programs.ts'

export interface CallAtRisk {
  /** As the command spells it. */
  program: string
  /** Undefined for a name that is at risk only if it turns out to be one of Windows' own programs. */
  rule: Rule | undefined
  /** The command's first word: the program, or a launcher in front of it. */
  firstWord: string
  inBackground: boolean
}

const SWITCH = /^\/(?!tmp$)(?:[^/]+$|[\w-]+[:=])/
const AT_RISK: Readonly<Record<Rule, RegExp>> = {
  text: /(?:^|^-[\w-]*=)\/(?![a-z]\/|tmp\/|\/)|:[.:]|:\/(?!\/)/i,
  switches: /^\/(?![a-z]\/|tmp\/|\/)/i,
  remote: /(?:^|^-[a-z]|[=:,'"])\/|:\./i,
}
/** Bash takes no quotes, escapes or spaces in the name of a function. */
const FUNCTION_NAME = /^[\p{L}\p{N}_./][\p{L}\p{N}_./:+@-]*$/u

export function mayHaveArgumentAtRisk(command: string): boolean {
  return /[/$`]/.test(command)
}

/** The calls whose arguments MSYS2 may rewrite against the command's meaning. */
export function callsAtRisk(syntax: Syntax): CallAtRisk[] {
  const nodes = syntax.nodesOf(syntax.script)
  const background = new Set<SyntaxNode | undefined>(
    nodes.flatMap((node) => {
      if (node.type !== 'Statement' || !node.background) return []
      return [node.command.type === 'Pipeline' ? node.command.commands.at(-1) : node.command]
    }),
  )
  // `flags=(/F /T)` makes a later "${flags[@]}" worth a look.
  const storesSwitch = nodes.some(
    (node) =>
      (node.type === 'Assignment' || node.type === 'For') &&
      syntax
        .nodesOf(node, (inner) => inner.type !== 'CompoundList' && inner.type !== 'Word')
        .some((word) => word.type === 'Word' && /^\/(?!tmp\b)[\w?-]+(?:[ :]|$)/.test(word.value)),
  )
  return nodes.flatMap((node) => {
    const call = node.type === 'Command' ? callAtRisk(wordsOf(node), storesSwitch) : undefined
    return call ? [{ ...call, inBackground: background.has(node) }] : []
  })
}

function callAtRisk(words: CommandArgument[], storesSwitch: boolean): Omit<CallAtRisk, 'inBackground'> | undefined {
  const start = indexOfProgram(words)
  const [firstWord, program] = [literalOf(words[0]), literalOf(words[start])]
  if (firstWord === undefined || program === undefined) return undefined
  if (!FUNCTION_NAME.test(firstWord) || !FUNCTION_NAME.test(program) || isBuiltin(program)) return undefined
  const rule = ruleOf(program)
  const isAtRisk = words.slice(start + 1).some((word) => {
    if (word.type !== 'Word') return false
    if ((rule ? AT_RISK[rule] : SWITCH).test(word.value)) return true
    return (rule !== undefined || storesSwitch) && literalOf(word) === undefined
  })
  return isAtRisk ? { program, rule, firstWord } : undefined
}

/** Skips launchers with their options, durations and variables. */
function indexOfProgram(words: CommandArgument[]): number {
  let options = launcherOptions(literalOf(words[0]) ?? '')
  if (!options) return 0
  for (let index = 1; index < words.length; index++) {
    const word = literalOf(words[index])
    if (word === undefined) continue
    // Windows' own `timeout /t 5` launches nothing.
    if (index === 1 && SWITCH.test(word)) return 0
    const inner = launcherOptions(word)
    if (inner) options = inner
    else if (options.includes(word)) index++
    else if (!/^-|^[\d.]+[smhd]?$|=/.test(word)) return index
  }
  return 0
}
