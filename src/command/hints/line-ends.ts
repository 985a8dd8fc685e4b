// Carriage returns that change a result, and that the model cannot see.
import type { Analysis, Range, SimpleCall } from '../pass.ts'
import type { Hint } from './hint.ts'
import { argumentsOf, calling, holds, pipelineInto } from './reading.ts'

const PRINTS_CRLF =
  /^(?:python[\d.]*|py|pip3?|cmd|powershell|pwsh|where|tasklist|netstat|reg|wmic|jq|dotnet|java|az|aws)$/
const ONLY_SPEAKS = /^(?:echo|printf|read|test|\[|true|:|continue|break|cd|export)$/
const STRIP =
  "so they differ from the same text without it. Put `| tr -d '\\r'` after the program, or filter the file with it"

export const LINE_ENDS: readonly Hint[] = [
  {
    when: ({ windows }) => !windows,
    output:
      /(\S{1,200}): (?:cannot execute: required file not found|[^\n]{1,100}(?:\r|\^M): bad interpreter|bad interpreter: [^\n]{1,100}\^M)|env: [^\n]{1,60}\\r/,
    advice: ({ match: [, file = '<file>'] }) =>
      `the program on that script's #! line was not found. CRLF line ends do that, and \`head -1 ${file}\` then shows a ␍: remove them with \`sed -i 's/\\r$//' ${file}\``,
  },
  {
    when: ({ windows, exitCode }) => windows && exitCode === null,
    call: (call) =>
      call.program === 'patch' ||
      (call.program === 'sed' && argumentsOf(call).some((word) => /^-\w*i|^--in/.test(word))),
    advice: ({ call }) =>
      `if \`${call?.program}\` was stopped midway, a CRLF file may have LF, or a copy named \`*.dsh-PID\` beside it. Check with \`git status\``,
  },
  {
    // Nothing but the shell printed, so the CR came from one of the loop's values.
    when: ({ hasCrlf, analysis }) => {
      const sources = sourcesOfLoops(analysis)
      const isSource = ({ node }: SimpleCall): boolean => sources.some((source) => holds(source, node))
      const others = analysis.calls.filter((call) => !isSource(call))
      const printsReturn = others.some((call) => argumentsOf(call).some((word) => /\\r|\r/.test(word)))
      return hasCrlf && sources.length > 0 && others.every(calling(ONLY_SPEAKS)) && !printsReturn
    },
    advice: `values in that loop end in a carriage return, which is not shown, ${STRIP}`,
  },
  {
    when: ({ windows, analysis }) =>
      (windows === 'msys' || windows === 'cygwin') && !/\\r|dos2unix/.test(analysis.text),
    call: (call, analysis) =>
      PRINTS_CRLF.test(call.program ?? '') &&
      sourcesOfLoops(analysis).some((source) => source.end - call.node.end <= 2 && holds(source, call.node)),
    advice: ({ call }) =>
      `\`${call?.program}\` ends its lines in CRLF, and values in that loop keep the carriage return, ${STRIP}`,
  },
  {
    when: ({ windows, analysis }) => (windows === 'msys' || windows === 'native') && analysis.text.includes('\r'),
    node: (node) =>
      /^(?:SingleQuoted|DoubleQuoted|HereDocBody)$/.test(node.type) && 'text' in node && node.text.includes('\r'),
    advice: "this shell dropped the carriage returns in the command's text. To write one, use `$'\\r'` or `printf`",
  },
]

/** What feeds each `for … in $(…)` and each `read` in a loop. */
function sourcesOfLoops(analysis: Analysis): Range[] {
  return analysis.nodes.flatMap((node): Range[] => {
    if (node.type === 'For') return node.wordlist?.filter(({ parts }) => parts?.[0]?.type === 'CommandExpansion') ?? []
    if (
      node.type !== 'While' ||
      !analysis.calls.some((call) => call.program === 'read' && holds(node.clause, call.node))
    )
      return []
    const parent = analysis.parentOf(node)
    if (parent?.type === 'Redirected') return parent.redirects.filter(({ operator }) => operator.startsWith('<'))
    const pipeline = pipelineInto(node, analysis)
    const before = pipeline?.commands.findLast(({ end }) => end <= node.pos)
    return pipeline && before ? [{ pos: pipeline.pos, end: before.end }] : []
  })
}
