// Code that is known only at run time, under MSYS2. scripts.sh hands it to the plugin.
import type { SyntaxNode } from 'unbash'
import { isCommandSubstitution, nodesOf } from '../analysis.ts'
import { replace, surround } from '../edits.ts'
import type { Analysis, Edit, SimpleCall } from '../pass.ts'
import { runsUnreadCode } from '../shell-effects.ts'
import { exactly, literalOf } from '../words.ts'
import { canExpandTwice } from '../wrappers.ts'

/** These start the file that they are given, from the folder that the shell is in, and leave its words alone. */
const PLAIN_LAUNCHERS = /^(?:command|env|exec|nice|nohup|setsid|stdbuf|time|timeout)$/
/** What lies in these is a program, or a shim that only passes its arguments on. */
const INSTALLED = /(?:^["']?(?:\/usr|\/mingw64)?\/bin|\bScripts|\.bin)\/[^/]*$/

/** `bash x`, or a path to what may be a script. The shell looks at the file. */
export function mayRunScript({ launchers, name, program, args }: SimpleCall, { text }: Analysis): boolean {
  const changesFolder = launchers.some((each) => each.args.some((word) => /^-\w*C|^--chdir/.test(word.text)))
  if (changesFolder || !launchers.every((each) => PLAIN_LAUNCHERS.test(each.name))) return false
  if (program === undefined) return text.includes('.sh') && canExpandTwice(name)
  if (/^(?:ba)?sh$/.test(program)) return args.length > 0 && !args.some((word) => /^-[a-z]*c$/.test(word.text))
  const path = name.text.slice(-100)
  return /\/[^/]+\.(?:ba)?sh["']?$/.test(path) || (/\/[^/.]+$/.test(path) && !INSTALLED.test(path))
}

/** Has the words of an `eval` fitted, and a file looked at before it is sourced. */
export function runTimeEdits(call: SimpleCall, analysis: Analysis, mayTravel: boolean): Edit[] {
  const edit = runTimeEdit(call, analysis)
  if (!edit || !mayTravel) return edit ? [edit] : []
  // A function may be copied to a shell that has none of ours. There the command stays as it was.
  const original = analysis.text.slice(call.node.pos, call.node.end)
  if (analysis.origin === 'backticks' || /[\n]|<</.test(original)) return []
  return [surround(call.node, 'case ${__dsh_has_scripts-} in (?) ', ` ;; (*) ${original} ;; esac`), edit]
}

function runTimeEdit(call: SimpleCall, analysis: Analysis): Edit | undefined {
  const { name, node, args } = call
  const [first, last] = [args[0], args.at(-1)]
  if (!first || !last) return undefined
  if (name.text === 'eval' && runsUnreadCode(analysis, call)) {
    const isSplit = node.redirects.some(({ pos }) => pos > name.pos && pos <= last.pos)
    if (isSplit || args.some(changesTheShell)) return undefined
    return surround({ pos: first.pos, end: last.end }, '"$(__dsh_print_fitted ', ')"')
  }
  if (!/^(?:source|\.)$/.test(exactly(name) ?? '') || name !== node.name || analysis.functions.has(name.text))
    return undefined
  // Such code has no name to keep, so it is fitted as an eval's is.
  if (/^<\([^]*\)$/.test(first.text))
    return surround({ pos: first.pos + 2, end: first.end - 1 }, '__dsh_print_fitted "$( ', ' )"')
  if (/^-|^\/dev\//.test(literalOf(first) ?? '') || first.text.includes('<(')) return undefined
  // `$_` and a heredoc's place would not survive the command that goes in front.
  if (node.redirects.some(({ type }) => type === 'HereDoc') || args.some(({ text }) => text.includes('$_')))
    return undefined
  const [before, file, after] = [
    { pos: node.pos, end: first.pos },
    { pos: first.pos, end: first.end },
    { pos: first.end, end: node.end },
  ]
  return replace(node, '{ __dsh_review ', file, ' && :; ', before, '"${__dsh_reviewed[@]}"', after, '; }')
}

/** The words are expanded in a subshell, where an assignment would be lost. */
function changesTheShell(word: SyntaxNode): boolean {
  return nodesOf(word, (node) => !isCommandSubstitution(node)).some(
    (node) => node.type === 'ArithmeticExpansion' || (node.type === 'ParameterExpansion' && !canExpandTwice(node)),
  )
}
