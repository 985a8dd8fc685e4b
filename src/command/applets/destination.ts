// Where a command's output goes, and where its input comes from.
import type { Command, Redirection, SyntaxNode } from 'unbash'
import { ancestorsOf, isCommandSubstitution, isSubstitution, nodesOf } from '../analysis.ts'
import { functionAround, holdsThroughCalls } from '../functions.ts'
import type { Analysis, Target } from '../pass.ts'
import { wordsOf } from '../words.ts'
import { shellWord, valueOf, type Circumstances, type Value } from './call.ts'
import { pathWord } from './paths.ts'

const READS_BYTES =
  /^(?:tee|od|xxd|hexdump|hd|cmp|diff|base64|gzip|bzip2|patch|c?split|dd|cp|install|sponge|iconv .*-o|\w+sum|wc -\w*[cm].*|cat -\w*[Aev].*)(?: |$)|\\r/
/** Plain text, variables and the date. */
const SAME_TWICE = /^(?:[^`$\\\n{}*?[']|\$\w|\$\{\w+(?:[%#][^${}"'`]*)?\}|\$\(date [^()$"`]*\))+$|^'[^']*'$/
/** How the shell begins the text of a script whose output is kept. */
const KEPT_SCRIPT = /^__dsh_file=[^\n]*?; : __dsh_kept; /
const MAX_STAGES = 30
const MAX_FILES = 8
const PRINTS_LINES = /^(?:<|(?:cat|sed|awk|head|tail|tac|sort|uniq|cut|[ef]?grep(?! -\w*[lLc]))\b)/
/** Plain text and variables, which need no translation. An option is left out. */
const SAFE_TO_COPY = /^(?!-)(?:[^\n`${<>\\]|\\.|\$\w|\$\{\w+\})+$/

/** Those of a node's words that may name a file whose lines it prints. They can be expanded a second time. */
export function filesPrintedBy(analysis: Analysis, source: SyntaxNode): string[] {
  const isRead = (owner: SyntaxNode | undefined): boolean =>
    owner?.type === 'Redirect'
      ? owner.operator === '<'
      : owner?.type === 'Command' && PRINTS_LINES.test(analysis.text.slice(owner.pos, owner.end))
  return nodesOf(source)
    .flatMap((node) =>
      node.type === 'Word' && isRead(analysis.parentOf(node)) && SAFE_TO_COPY.test(node.text) ? node.text : [],
    )
    .slice(-MAX_FILES)
}

/** Whether an `echo` or a `printf` among the nodes prints such a word to where it is kept. */
export function printsToKeep(
  analysis: Analysis,
  nodes: readonly SyntaxNode[],
  word: (text: string) => boolean,
): boolean {
  return nodes.some(
    (node) =>
      node.type === 'Command' &&
      /^(?:echo|printf)$/.test(node.name?.text ?? '') &&
      node.args.some(({ text }) => word(text)) &&
      isKept(analysis, node),
  )
}

/** The file that gets the command's output with no pipe between, if its name can be expanded a second time. */
export function outputOf(analysis: Analysis, command: Command): Value | undefined {
  for (const node of [command, ...ancestorsOf(analysis, command)]) {
    if (isSubstitution(node) || node.type === 'Function') return undefined
    if (pipesOn(node, command)) return undefined
    const saved = 'redirects' in node ? node.redirects.findLast(isSaved) : undefined
    const word = saved?.type === 'Redirect' ? saved.target : undefined
    if (word) return SAME_TWICE.test(word.text) ? valueOf(word) : undefined
  }
  return undefined
}

export function spellFile({ text, word }: Value, { windows }: Target): string {
  if (text !== undefined) return windows ? pathWord(text) : shellWord(text)
  // Without its quotes, a variable's name would run into the text behind it.
  const bare = (word?.text ?? '').replace(/\$([A-Za-z_]\w*)/g, '${$1}').replaceAll('"', '')
  return `"${bare.replace(/^~\//, '$HOME/').replace(/^\/tmp\//, windows ? '$__dsh_tmp/' : '$&')}"`
}

export function isSaved(redirect: Redirection): boolean {
  return (
    redirect.type === 'Redirect' &&
    /^&?>[>|]?$/.test(redirect.operator) &&
    (redirect.descriptor?.type !== 'FileDescriptor' || redirect.descriptor.value === 1) &&
    !/^(?:\/dev\/|nul$)/i.test(redirect.target?.value ?? '')
  )
}

/** Whether a later command may read on where this one stops, as in `{ head -1; sort; } <file`. */
export function sharesInput(analysis: Analysis, command: Command): Circumstances['sharesInput'] {
  const feeds = (node: SyntaxNode): boolean =>
    node.type === 'Pipeline'
      ? (node.commands[0]?.end ?? 0) <= command.pos
      : 'redirects' in node && node.redirects.some(({ operator }) => /^<(?!&)/.test(operator))
  const source = [command, ...ancestorsOf(analysis, command)].find(feeds)
  if (source === command || (source?.type === 'Pipeline' && source === analysis.parentOf(command))) return undefined
  return source?.type === 'Redirected' ? 'evidently' : 'perhaps'
}

export function isPiped(analysis: Analysis, command: Command): boolean {
  return holdsThroughCalls(
    analysis,
    command,
    (place) => ancestorsOf(analysis, place).some((node) => pipesOn(node, place)) || undefined,
  )
}

/** Whether the node is a pipeline with a stage behind the one that holds `inner`. */
function pipesOn(node: SyntaxNode, inner: SyntaxNode): boolean {
  return node.type === 'Pipeline' && (node.commands.at(-1)?.pos ?? 0) > inner.pos
}

/** Whether a command's output may reach a file, or a tool that would show a CR. */
export function isKept(analysis: Analysis, command: Command): boolean {
  return holdsThroughCalls(
    analysis,
    command,
    (place) =>
      isKeptHere(analysis, place) ?? (functionAround(analysis, place) ? undefined : isAllKept(analysis, place)),
  )
}

/** Whether the shell's own output is kept at that place: by an `exec` before it, or by whatever runs the text. */
function isAllKept(analysis: Analysis, place: SyntaxNode): boolean {
  const { text, outer, origin, redirects } = analysis
  const isOfExec = (redirect: Redirection): boolean => {
    const owner = analysis.parentOf(redirect)
    return owner?.type === 'Command' && owner.name?.text === 'exec' && owner.args.length === 0
  }
  if (text.includes('exec') && redirects.some((each) => each.pos < place.pos && isSaved(each) && isOfExec(each)))
    return true
  if (!outer) return KEPT_SCRIPT.test(text)
  const runner = outer.inner.find((code) => code.analysis === analysis)?.call
  return runner !== undefined && origin !== 'trap' && isKept(outer, runner.node)
}

function isKeptHere(analysis: Analysis, command: SyntaxNode): boolean | undefined {
  const saves = (node: SyntaxNode): boolean =>
    'redirects' in node && node.redirects.some((each) => isSaved(each) || isToOwnFile(each))
  const isToOwnFile = ({ pos, end }: Redirection): boolean => /^1?>&[3-9]$/.test(analysis.text.slice(pos, end))
  const readsBytes = (node: SyntaxNode): boolean =>
    node.type === 'Command' &&
    READS_BYTES.test(
      wordsOf(node)
        .map(({ text }) => text)
        .join(' '),
    )
  const laterStages = (stages: readonly SyntaxNode[]): SyntaxNode[] =>
    stages.filter(({ pos }) => pos > command.pos).slice(0, MAX_STAGES)
  for (const node of [command, ...ancestorsOf(analysis, command)]) {
    if (isCommandSubstitution(node)) return false
    if (saves(node) || node.type === 'ProcessSubstitution') return true
    if (node.type === 'Pipeline' && laterStages(node.commands).some((later) => saves(later) || readsBytes(later)))
      return true
  }
  return undefined
}
