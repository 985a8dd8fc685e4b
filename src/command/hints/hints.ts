import { withInnerCode } from '../analysis.ts'
import type { Analysis } from '../pass.ts'
import { CODE_PAGES } from './code-pages.ts'
import { HABITS } from './habits.ts'
import type { Ended, Evidence, Hint, Planned } from './hint.ts'
import { LINE_ENDS } from './line-ends.ts'
import { WRONG_PROGRAMS } from './programs.ts'
import { allCalls, calling, reportedText } from './reading.ts'
import { LOST_CHILDREN, SANDBOX } from './sandbox.ts'
import { SECRETS } from './secrets.ts'
import { SILENT_WAITS } from './silent-waits.ts'

const KEPT_AT_EACH_END = 150

/** In each table, the first row that applies gives the note. */
const TABLES: readonly (readonly Hint[])[] = [
  SECRETS,
  [...SANDBOX, ...WRONG_PROGRAMS, ...HABITS, ...LINE_ENDS],
  LOST_CHILDREN,
  CODE_PAGES,
]

/** A line for each known cause of a failure or a wrong result, which says what to write. */
export function hintsFor(ended: Ended): string[] {
  const reported = reportedText(ended)
  return TABLES.flatMap((table) => firstAdvice(table, ended, reported) ?? [])
}

/** Why the command will show nothing for as long as it runs, if that can be told from its text. */
export function hintBeforeWait(planned: Planned): string | undefined {
  return firstAdvice(SILENT_WAITS, planned, '')
}

/** Rows compare calls with each other, which for thousands would stall DSH. Of such a command they see both ends. */
export function abridged(analysis: Analysis): Analysis {
  if (analysis.nodes.length <= 2 * KEPT_AT_EACH_END && analysis.inner.length === 0) return analysis
  const { nodes, calls, redirects, inner } = analysis
  return {
    ...analysis,
    nodes: bothEnds(nodes, 5 * KEPT_AT_EACH_END),
    calls: bothEnds(calls),
    redirects: bothEnds(redirects),
    inner: bothEnds(inner).map((code) => ({ ...code, analysis: abridged(code.analysis) })),
  }
}

function bothEnds<Item>(items: readonly Item[], count = KEPT_AT_EACH_END): readonly Item[] {
  return items.length > 2 * count ? [...items.slice(0, count), ...items.slice(-count)] : items
}

function firstAdvice<Facts extends Planned>(
  table: readonly Hint<Facts>[],
  facts: Facts,
  output: string,
): string | undefined {
  for (const hint of table) {
    if (hint.when && !hint.when(facts)) continue
    const match = hint.output ? hint.output.exec(output) : []
    const place = match && placeOf(hint, facts, match)
    const advice = place && (typeof hint.advice === 'string' ? hint.advice : hint.advice({ ...place, match }, facts))
    if (advice) return advice
  }
  return undefined
}

function placeOf<Facts extends Planned>(
  hint: Hint<Facts>,
  facts: Facts,
  [said]: string[],
): Omit<Evidence, 'match'> | undefined {
  if (!hint.call && !hint.node) {
    const echoes = said ? allCalls(facts.analysis).filter(calling(/^(?:echo|printf)$/)) : []
    const isEchoed = echoes.some(({ args }) =>
      args
        .map(({ text }) => text)
        .join(' ')
        .includes(said ?? ''),
    )
    return isEchoed ? undefined : { analysis: facts.analysis }
  }
  for (const analysis of withInnerCode(facts.analysis)) {
    const call = hint.call && analysis.calls.find((each) => hint.call?.(each, analysis, facts))
    if (call || (hint.node && analysis.nodes.some((node) => hint.node?.(node, analysis)))) return { call, analysis }
  }
  return undefined
}
