// Commands that show nothing while they run, because nothing here is a terminal.
import type { Analysis, SimpleCall } from '../pass.ts'
import type { Hint, Planned } from './hint.ts'
import { argumentsOf, calling, holds, isInSubstitution, pipelineInto } from './reading.ts'

/** Each with the flags that leave it a prompt with no script. */
const INTERPRETERS = /^(?:python[\d.]*|py|node)$/
const PLAIN_FLAGS = /^-(?:[uqBEsS]+|3[\d.]*)$/
/** Each filter that holds its output back, with the argument that stops it, if there is one. */
const FILTERS: [RegExp, RegExp?, string?][] = [
  [/^(?:[ef]?grep|rg)$/, /^--(?:line-buffered|quiet|max-count)|^-[a-zA-Z]*[qm]/, '--line-buffered'],
  [/^sed$/, /^--unbuffered$|^-[a-zA-Z]*u/, '-u'],
  [/^[gm]?awk$/, /fflush|interactive/, 'fflush()'],
  [/^jq$/, /^--unbuffered$/, '--unbuffered'],
  [/^(?:cut|tr|uniq|head|tail|sort|wc|tac)$/],
]
const isEndless = calling(/^(?:tail|journalctl|docker|kubectl)$/, /^(?:-[a-z]*[fF]|--follow.*)$/)

export const SILENT_WAITS: readonly Hint<Planned>[] = [
  {
    when: ({ isInteractive }) => isInteractive,
    call: (call, analysis) =>
      INTERPRETERS.test(call.program ?? '') &&
      argumentsOf(call).every((word) => PLAIN_FLAGS.test(word)) &&
      call.node.redirects.every(({ operator }) => !operator.startsWith('<')) &&
      !pipelineInto(call.node, analysis),
    advice: ({ call }) =>
      `without a terminal, \`${call?.program}\` shows no prompt and runs nothing until its input ends. For a prompt, end this job and start \`${call?.program} -i\``,
  },
  {
    when: ({ reader }) => reader,
    call: holdsOutputBack,
    advice: ({ call }, { language }) => {
      const [, , flag] = FILTERS.find(([name]) => name.test(call?.program ?? '')) ?? []
      const hasFlag = flag && (language !== 'busybox' || flag === 'fflush()' || /^(?:rg|jq)$/.test(call?.program ?? ''))
      return `without a terminal, \`${call?.program}\` holds its output back until it has a lot or ends. To see lines as they come, end this job and start it ${hasFlag ? `with \`${flag}\`, or ` : ''}without that filter`
    },
  },
]

function holdsOutputBack(call: SimpleCall, analysis: Analysis, { reader }: Planned): boolean {
  const filter = FILTERS.find(([name]) => name.test(call.program ?? ''))
  const pipeline = filter && pipelineInto(call.node, analysis)
  if (!pipeline || isInSubstitution(call.node, analysis)) return false
  if (call.launchers.some(({ name }) => name === 'stdbuf') || argumentsOf(call).some((word) => filter[1]?.test(word)))
    return false
  const stages = analysis.calls.filter(({ node }) => holds(pipeline, node))
  const isLast = analysis.calls.every(({ node }) => node.pos < pipeline.end)
  // `head` ends by itself, and lets its lines go as it does.
  return stages.some(isEndless) ? call.program !== 'head' : reader === 'wait_for' && isLast
}
