// Collects what the translation of one text needs: edits, steps to run before a command, refusals and library code.
import type { SyntaxNode } from 'unbash'
import { ancestorsOf, isSubstitution, nodesOf } from '../analysis.ts'
import { Refusal } from '../applets/call.ts'
import { replace } from '../edits.ts'
import type { Analysis, Edit, Findings, Range, Target } from '../pass.ts'
import { singleQuote } from '../script.ts'
import { functionsFor } from './library.ts'

/** The bash whose results a translation gives. */
export const BASH_VERSION = '5.2.0(1)-release'

export type Pieces = Edit['pieces']

const HOSTS = /^(?:Command|For|Case|Redirected|TestUnary|TestBinary|ArithmeticCommand)$/
const SPLIT_IT = 'here it cannot follow what comes before it in one command; assign it to a variable first'

export class Translation {
  private readonly edits: Edit[] = []
  private readonly steps = new Map<SyntaxNode, { end: number; depth: number; pieces: Pieces }[]>()
  private readonly refusals = new Map<string, Range>()
  private readonly firstLines = new Set<string>()
  private readonly closings = new Map<SyntaxNode, string>()
  private readonly afterwards = new Map<SyntaxNode, string>()
  /** With the redirects that go after each one's eval. */
  private readonly spliced = new Map<SyntaxNode, string>()
  private readonly wanted = new Set<string>()
  private count = 0

  constructor(
    readonly analysis: Analysis,
    readonly target: Target,
    /** The script that the text is from. */
    readonly file: string | undefined,
  ) {}

  /** The command or file that the text is part of. */
  get wholeText(): string {
    let { analysis } = this
    while (analysis.outer) analysis = analysis.outer
    return analysis.text
  }

  textOf({ pos, end }: Range): string {
    return this.analysis.text.slice(pos, end)
  }

  replace(range: Range, ...pieces: Pieces): void {
    this.edits.push(replace(range, ...pieces))
  }

  /** The line breaks of a range that its pieces leave out, spelt so that they end no command. */
  lostLines(range: Range, pieces: Pieces): string {
    const breaks = (part: string | Range): number =>
      typeof part === 'string' ? 0 : this.textOf(part).split('\n').length - 1
    return '\\\n'.repeat(
      Math.max(
        0,
        pieces.reduce((lost, piece) => lost - breaks(piece), breaks(range)),
      ),
    )
  }

  refuse(range: Range, advice: string): void {
    if (range.pos < (this.refusals.get(advice)?.pos ?? Infinity)) this.refusals.set(advice, range)
  }

  /** Undefined if the work was refused. */
  attempt<Result>(range: Range, work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      return void this.refuse(range, error.message)
    }
  }

  /** Code to run before the whole text. */
  begin(code: string): void {
    this.firstLines.add(code)
  }

  /** Sends a function of the library that no edit names. */
  define(name: string): void {
    this.wanted.add(name)
  }

  /**
   * Calls a function of the library just before the command that holds the node, and returns the variable that then has
   * its result. Unlike `$(…)` this starts no process and loses no newline. It keeps `$?`, and does not trip `set -e`.
   */
  step(node: SyntaxNode, ...call: Pieces): string {
    return this.hoist(node, 1, call, (name) => [`__dsh_step ${name} `, ...call])
  }

  /** A step for a word's value as an assignment takes it: one text, never split or globbed. */
  keep(node: SyntaxNode, ...word: Pieces): string {
    return this.hoist(node, 0, word, assigning(word))
  }

  /** As `keep`, for a part of the node's own result, and so before any step that keeps the node. */
  derive(node: SyntaxNode, ...word: Pieces): string {
    return this.hoist(node, 1, word, assigning(word))
  }

  /** For a descriptor that one of the host's steps opens. */
  closeAfter(host: SyntaxNode, descriptor: number): void {
    this.closings.set(host, `${this.closings.get(host) ?? ''} ${descriptor}<&-`)
  }

  /** For a host that has a step. The code must keep `$?`. */
  after(host: SyntaxNode, code: string): void {
    this.afterwards.set(host, `${this.afterwards.get(host) ?? ''}; ${code}`)
  }

  /** Puts the shell code in a step's variable in a place of a command or a loop, which then runs in an eval. */
  splice(host: SyntaxNode, place: Range, variable: string): void {
    // A heredoc whose body comes later goes after the eval, and so is opened before the other redirects.
    const heredocs = this.analysis.redirects.filter(
      (each) => each.type === 'HereDoc' && host.pos <= each.pos && each.pos < host.end && each.body.pos >= host.end,
    )
    const inputs = host.type === 'Command' ? host.redirects.filter((each) => /^\d*</.test(this.textOf(each))) : []
    if (heredocs.some((each) => inputs.length !== 1 || inputs[0] !== each))
      this.refuse(place, 'here a list of words cannot be in one command with that heredoc; use `<<<`, or a file')
    if (!this.spliced.has(host)) for (const heredoc of heredocs) this.replace(heredoc, '')
    this.spliced.set(host, heredocs.map((each) => ` ${this.textOf(each)}`).join(''))
    this.replace(place, `\0${variable}\0`)
  }

  /** The command, test or clause of a loop whose words hold the node. */
  hostOf(node: SyntaxNode): SyntaxNode {
    const { analysis } = this
    const isHost = (outer: SyntaxNode): boolean =>
      HOSTS.test(outer.type) || analysis.parentOf(outer)?.type === 'ArithmeticFor'
    return [node, ...ancestorsOf(analysis, node)].find(isHost) ?? node
  }

  findings(): Findings | undefined {
    const around = [...this.steps].map(([host, steps]) => {
      // What is inside an expansion ends before it, and is needed first.
      const before = steps.toSorted((a, b) => a.end - b.end || b.depth - a.depth).flatMap(({ pieces }) => pieces)
      return replace(
        host,
        '{ ',
        ...before,
        rangeOf(host),
        this.afterwards.get(host) ?? '',
        `; }${this.closings.get(host) ?? ''}`,
      )
    })
    const edits = [...around, ...[...this.spliced].map(inEval), ...this.edits]
    if (edits.length + this.refusals.size + this.firstLines.size === 0) return undefined
    const ours = edits.flatMap(({ pieces }) => pieces.filter((piece) => typeof piece === 'string'))
    const prelude = [...functionsFor([...ours, ...this.wanted].join(' ')), ...this.firstLines]
    return {
      edits,
      prelude,
      needsChannel: prelude.some((code) => /__dsh_(?:tell|fitted)/.test(code)),
      refusals: [...this.refusals]
        .toSorted(([, a], [, b]) => a.pos - b.pos)
        .map(([advice, range]) => ({ text: this.textOf(range), advice: advice + this.placeOf(range) })),
    }
  }

  /** The node's own step is a level deeper than one that keeps its value. */
  private hoist(node: SyntaxNode, level: 0 | 1, taken: Pieces, commandFor: (name: string) => Pieces): string {
    const host = this.hostOf(node)
    if (!this.canGoFirst(node, host, taken)) this.refuse(node, SPLIT_IT)
    const name = `__dsh_${++this.count}`
    this.steps.set(host, [
      ...(this.steps.get(host) ?? []),
      {
        end: node.end,
        depth: 2 * ancestorsOf(this.analysis, node).length + level,
        pieces: [...commandFor(name), ' && :; '],
      },
    ])
    return name
  }

  private placeOf({ pos }: Range): string {
    if (this.file === undefined) return ''
    const line = this.analysis.outer ? '' : `line ${this.analysis.text.slice(0, pos).split('\n').length} of `
    return ` (${line}${this.file})`
  }

  /** Whether nobody can tell that the node is expanded before the rest of its command. */
  private canGoFirst(node: SyntaxNode, host: SyntaxNode, call: Pieces): boolean {
    const isTaken = (inner: SyntaxNode): boolean =>
      call.some((piece) => typeof piece !== 'string' && piece.pos <= inner.pos && inner.end <= piece.end)
    const taken = expandedIn(host).filter(isTaken)
    const [runs, assigns] = [taken.some(isSubstitution), taken.some(assignsVariable)]
    const outside = ancestorsOf(this.analysis, node)
    const between = node === host ? [] : outside.slice(0, outside.indexOf(host))
    if ((runs || assigns) && between.some(({ type }) => type === 'Default' || type === 'CaseItem')) return false

    // Bash expands a command's words, then its assignments, and neither sees the other.
    const isPrefix = (inner: SyntaxNode): boolean =>
      host.type === 'Command' && host.prefix.some((part) => part === inner)
    const seesAssignments = between.some((outer) => outer.type === 'Assignment' && isPrefix(outer))
    const names = new Set(this.textOf(node).match(/\w+/g))
    return expandedIn(host)
      .filter((inner) => inner.end <= node.pos)
      .every((inner) => {
        if (inner.type === 'Assignment') return !(seesAssignments && (runs || names.has(inner.name)))
        if (isSubstitution(inner)) return !runs && !assigns
        if (assignsVariable(inner))
          return (
            !runs &&
            !this.textOf(inner)
              .match(/[A-Za-z_]\w*/g)
              ?.some((name) => names.has(name))
          )
        return !assigns || !inner.type.endsWith('Expansion')
      })
  }
}

function assigning(word: Pieces): (name: string) => Pieces {
  return (name) => [`__dsh_status=$? ${name}=`, ...word, ' || :; __dsh_return "$__dsh_status"']
}

/** The status is passed on by hand, or `set -e` would see a failure that bash lets pass. */
function inEval([host, redirects]: [SyntaxNode, string]): Edit {
  const spell = (code: string): string => singleQuote(code).replace(/\0(\w+)\0/g, `'"$$$1"'`)
  const end = `$'\\n''__dsh_status=$?'; __dsh_return "$__dsh_status" && :; }`
  return replace(host, '{ eval ', { ...rangeOf(host), spell }, end + redirects)
}

/** Whether expanding it twice, or early, changes nothing. */
export function isPure(node: SyntaxNode): boolean {
  return !expandedIn(node).some((inner) => isSubstitution(inner) || assignsVariable(inner))
}

export function assignsVariable(node: SyntaxNode): boolean {
  switch (node.type) {
    case 'ArithmeticUnary':
    case 'ArithmeticBinary':
      return /^(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=)$/.test(node.operator)
    case 'Default':
      return node.operator.endsWith('=')
    case 'Slice':
      return [node.offset, node.length].some((word) => /\+\+|--|[^=!<>]=(?!=)/.test(word?.text ?? ''))
    default:
      return false
  }
}

export function rangeOf({ pos, end }: Range): Range {
  return { pos, end }
}

/** Leaves out the commands inside it. */
export function expandedIn(root: SyntaxNode): SyntaxNode[] {
  return nodesOf(root, ({ type }) => type !== 'Script' && type !== 'CompoundList')
}
