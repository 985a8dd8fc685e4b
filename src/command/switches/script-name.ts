import { replace } from '../edits.ts'
import type { Analysis, Edit } from '../pass.ts'

/**
 * A script that is fitted runs through `bash -c`, where only `$0` names its file. These edits make it ask that.
 * Undefined if it looks deeper into the call stack.
 */
export function scriptNameEdits({ text, nodes }: Analysis): Edit[] | undefined {
  const edits = nodes.flatMap((node) => {
    const isExpansion = node.type === 'SimpleExpansion' || node.type === 'ParameterExpansion'
    const found = isExpansion && /^(\$\{?)BASH_SOURCE(?:\[0\]|(?![\w[]))/.exec(node.text)
    return found ? replace({ pos: node.pos, end: node.pos + found[0].length }, `${found[1]}0`) : []
  })
  return text.split('BASH_SOURCE').length - 1 === edits.length && !/\b(?:caller|FUNCNAME|BASH_LINENO)\b/.test(text)
    ? edits
    : undefined
}
