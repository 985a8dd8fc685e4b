// What several rows ask of the analysis.
import type { Pipeline, Redirection, SyntaxNode } from 'unbash'
import { ancestorsOf, isSubstitution, withInnerCode } from '../analysis.ts'
import type { Analysis, Range, SimpleCall } from '../pass.ts'
import { literalOf } from '../words.ts'
import type { Ended } from './hint.ts'

/** What these print is a file's text, which may quote any error. */
const PRINTERS =
  /^(?:cat|tac|nl|head|tail|less|more|bat|[ef]?grep|rg|ag|findstr|sed|g?awk|cut|sort|uniq|diff|jq|yq|strings|iconv|z(?:cat|grep)|journalctl|man)$/
const PRINTING_SUBCOMMANDS =
  /^(?:git (?:log|show|diff|grep|blame|cat-file)|(?:docker|kubectl) logs|gh (?:issue|pr|run) view)\b/
/** These fail in words of their own. */
const QUIET = /^(?:cd|ls|pwd|echo|printf|read|find|wc|test|\[|true|false|exit|sleep)$/

export function allCalls(analysis: Analysis): SimpleCall[] {
  return withInnerCode(analysis).flatMap(({ calls }) => calls)
}

/** Without their quotes, or as written where the shell expands them. */
export function argumentsOf({ args }: SimpleCall): string[] {
  return args.map((word) => literalOf(word) ?? word.text)
}

/** A test for a call of such a program, with such an argument. */
export function calling(program: RegExp, argument?: RegExp): (call: SimpleCall) => boolean {
  return (call) =>
    program.test(call.program ?? '') && (!argument || argumentsOf(call).some((word) => argument.test(word)))
}

/** `git log` for `git -C repo log`. */
export function withSubcommand(call: SimpleCall): string {
  const words = argumentsOf(call).filter((word, index, all) => word[0] !== '-' && !/^-[Cc]$/.test(all[index - 1] ?? ''))
  return [call.program, ...words.slice(0, 2)].join(' ')
}

export function isPrinter(call: SimpleCall): boolean {
  const names =
    call.program === 'find' ? argumentsOf(call).filter((_, at, all) => all[at - 1] === '-exec') : [call.program]
  return names.some((name) => PRINTERS.test(name ?? '')) || PRINTING_SUBCOMMANDS.test(withSubcommand(call))
}

export function holds(outer: Range, inner: Range): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end
}

/** The nearest pipeline in which an earlier stage feeds this node. */
export function pipelineInto(node: SyntaxNode, analysis: Analysis): Pipeline | undefined {
  return ancestorsOf(analysis, node).find(
    (outer): outer is Pipeline => outer.type === 'Pipeline' && (outer.commands[0]?.end ?? Infinity) <= node.pos,
  )
}

export function isInSubstitution(node: SyntaxNode, analysis: Analysis): boolean {
  return analysis.origin === 'backticks' || ancestorsOf(analysis, node).some(isSubstitution)
}

/** The names that the command gives a value, also through `env` or `export`. */
export function assignedIn(analysis: Analysis): Set<string> {
  const assigned = withInnerCode(analysis).flatMap(({ nodes, calls }) => [
    ...nodes.flatMap((node) => (node.type === 'Assignment' ? node.name : [])),
    ...calls.flatMap(({ launchers }) => launchers.flatMap(({ args }) => args.map(({ text }) => nameBefore(text)))),
  ])
  return new Set(assigned)
}

export function variableIn(node: SyntaxNode): string | undefined {
  return node.type === 'SimpleExpansion'
    ? node.text.slice(1)
    : node.type === 'ParameterExpansion'
      ? node.parameter
      : undefined
}

/**
 * The output that may hold the errors of this run. Stdout counts only if a program's errors were sent there, or a
 * program failed, or one may have failed unseen and no file was printed.
 */
export function reportedText({ analysis, stdout, stderr, exitCode }: Ended): string {
  const all = withInnerCode(analysis)
  const isFilter = ({ node, launchers }: SimpleCall, code: Analysis): boolean =>
    pipelineInto(node, code) !== undefined && !launchers.some(({ name }) => name === 'xargs')
  const printers = all.flatMap((code) => code.calls.filter((call) => isPrinter(call) && !isFilter(call, code)))
  const programs = allCalls(analysis).filter((call) => !isPrinter(call))
  const sendsErrors = (code: Analysis): boolean =>
    code.nodes.some((node) => node.type === 'Pipeline' && node.operators.includes('|&')) ||
    code.redirects.some(
      (redirect) => movesErrors(redirect) && !code.calls.some((call) => isPrinter(call) && holds(call.node, redirect)),
    )
  const mayFail = programs.filter(({ program = '' }) => !QUIET.test(program))
  // The exit code is only that of the last call.
  const isMasked =
    printers.length === 0 && mayFail.some(({ node }) => analysis.calls.some((call) => call.node.pos >= node.end))
  const counts = (programs.length > 0 && all.some(sendsErrors)) || (mayFail.length > 0 && exitCode !== 0) || isMasked
  const printsToStderr = printers.some(({ node }) => node.redirects.some((redirect) => targetOf(redirect) === '>&2'))
  return `${counts ? stdout : ''}\n${printsToStderr && !counts ? '' : stderr}`
}

/** To stdout, or to a file that may then be printed. */
function movesErrors(redirect: Redirection): boolean {
  if (redirect.type !== 'Redirect' || /^(?:\/dev\/null|nul)$/i.test(redirect.target?.value ?? '')) return false
  return (
    redirect.operator.startsWith('&>') ||
    (redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 2)
  )
}

function targetOf(redirect: Redirection): string {
  return redirect.type === 'Redirect' ? redirect.operator + redirect.target?.value : ''
}

function nameBefore(text: string): string {
  return /^["']?(\w+)=/.exec(text)?.[1] ?? ''
}
