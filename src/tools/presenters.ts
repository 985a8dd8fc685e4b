// DSH 0.1 draws a call's card from these. They get unchecked arguments, also from old logs.
import { isRecord } from '../base/unknown.ts'
import type { ToolResult } from '../host/types.ts'
import { readFacts } from '../shared/call-facts.ts'
import { parseRendered } from './render.ts'

export function presentCall(args: unknown): object | undefined {
  if (!isRecord(args) || typeof args.command !== 'string') return undefined
  const { command: title, description, workdir } = args
  if (args.run_in_background === true) {
    const content = typeof description === 'string' ? [{ type: 'text', text: description }] : []
    return { card: 'generic', title, kind: 'execute', rawInput: title, content }
  }
  return {
    card: 'terminal',
    title,
    ...(typeof description === 'string' && { description }),
    ...(typeof workdir === 'string' && { cwd: workdir }),
  }
}

export function presentResult(args: unknown, { content, isError, meta }: ToolResult): object | undefined {
  const text = content?.length === 1 ? content[0]?.text : undefined
  if (text === undefined) return undefined
  const ending = isError || (isRecord(args) && args.run_in_background === true) ? undefined : parseRendered(text)
  if (ending) return { card: 'terminal', ...ending }
  // A command that moved to a job has output, and no exit code yet. DSH's row opens only for a terminal card.
  if (readFacts(meta).jobId !== undefined) return { card: 'terminal', output: text }
  return { card: 'generic', content: [{ type: 'text', text: fenced(text) }] }
}

/** The generic card renders Markdown, so the fence is longer than any in the output. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}console\n${text.trimEnd()}\n${fence}`
}
