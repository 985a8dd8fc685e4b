import type { SyntaxNode } from 'unbash'
import type { Pass } from './pass.ts'

const RUNS_PYTHON = /^(?:python[\d.]*|py|pytest|pip3?|uvx?|poetry)$/

/**
 * We turn Python's buffer off, so that its output is live. Before `head` that would end a script at its next line,
 * where in plain bash a short output is written only after all the work.
 */
export const pythonBuffer: Pass = (analysis) => {
  const isHead = (node: SyntaxNode): boolean => node.type === 'Command' && node.name?.text === 'head'
  const cutShort = analysis.calls.filter(({ program = '', node }) => {
    const pipeline = RUNS_PYTHON.test(program) ? analysis.parentOf(node) : undefined
    return pipeline?.type === 'Pipeline' && pipeline.commands.some((stage) => stage.pos > node.pos && isHead(stage))
  })
  if (cutShort.length === 0 || analysis.text.includes('PYTHONUNBUFFERED')) return undefined
  return { wrappers: cutShort.map((call) => ({ call, name: 'PYTHONUNBUFFERED=' })) }
}
