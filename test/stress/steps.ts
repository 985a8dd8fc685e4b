import * as fc from 'fast-check'

/** What the command does, and what happens to it, with how often in a hundred calls. */
const KINDS = {
  plain: 32,
  translated: 6,
  interrupt: 4,
  judged: 4,
  refused: 2,
  match: 5,
  typed: 5,
  spill: 2,
  background: 6,
  timeout: 10,
  steer: 4,
  cancel: 10,
  kill: 6,
  crash: 2,
  exit: 2,
}
/** What else happens while the call is under way, with how often in a thousand calls. */
const EVENTS = { none: 962, 'read-only': 5, 'workspace-write': 15, 'danger-full-access': 15, reload: 3 }

export interface Step {
  /** Names the call in all that it prints. */
  tag: string
  kind: keyof typeof KINDS
  event: keyof typeof EVENTS
  lines: number
  exitCode: number
  pauseMs: number
  /** When the timeout, cancel, kill or steering comes, and when the event does. */
  afterMs: number
  eventAfterMs: number
}

/** The seed fixes every call and every delay. How they interleave is left to the machine. */
export async function drawSteps(seed: number, count: number, prefix: string): Promise<Step[]> {
  const delay = fc.oneof(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 600 }))
  const step = fc.record({
    kind: weighted(KINDS),
    event: weighted(EVENTS),
    lines: fc.integer({ min: 1, max: 40 }),
    exitCode: fc.constantFrom(0, 0, 1, 42),
    pauseMs: fc.integer({ min: 1, max: 300 }),
    afterMs: delay,
    eventAfterMs: delay,
  })
  const drawn = await fc.sample(fc.noBias(step), { seed, numRuns: count })
  return drawn.map((fields, index) => ({
    ...fields,
    tag: `${prefix}c${index}`,
    lines: fields.kind === 'spill' ? 4000 : fields.lines,
  }))
}

/** It signs the ledger, names the call that its shell began with, and prints numbered lines around a pause or a read. */
export function commandOf({ tag, kind, lines, exitCode, pauseMs }: Step, ledger: string): string {
  const print = (from: number, to: number) =>
    `i=${from}; while [ $i -lt ${to} ]; do echo "<${tag} 好 $i>"; i=$((i + 1)); done`
  // For BusyBox these have to be turned into ash.
  const printInBash = (from: number, to: number) =>
    `for ((i = ${from}; i < ${to}; i++)); do line="<${tag}"; line+=" 好 $i>"; [[ $line == *好* ]] && echo "$line"; done`
  const half = lines >> 1
  const pauses = ['match', 'background', 'timeout', 'steer', 'cancel', 'kill', 'interrupt'].includes(kind)
  // A fresh call ends in one of three ways: at the shell's exit, at a marker, or at the exit of the last program.
  const usualEnd = [`end() { return ${exitCode}; }; end`, `(exit ${exitCode})`, `sh -c 'exit ${exitCode}'`][lines % 3]
  // No such program exists, so a miss of the guard would do no harm.
  const end =
    { crash: 'kill -KILL $$', exit: `exit ${exitCode}`, refused: './no-such/rm -rf ~ 2>/dev/null' }[kind] ?? usualEnd
  return [
    // A bash that is killed inside echo may write the word and not its line break, so the word has an end of its own.
    `{ echo ${tag}. >> ${ledger}; } 2>/dev/null`,
    `echo "shell of \${first:=${tag}}"`,
    print(0, half),
    pauses && `sleep ${pauseMs / 1000}`,
    kind === 'judged' && './no-such/rm -rf "$PWD/$first" 2>/dev/null',
    kind === 'typed' && 'read -r _',
    (kind === 'translated' ? printInBash : print)(half, lines),
    `echo "<${tag} error>" >&2`,
    end,
  ]
    .filter(Boolean)
    .join('\n')
}

export function linesOf({ tag, lines }: Step): string[] {
  return Array.from({ length: lines }, (_, index) => `<${tag} 好 ${index}>`)
}

function weighted<Name extends string>(weights: Record<Name, number>): fc.Arbitrary<Name> {
  const names = Object.keys(weights) as Name[]
  return fc.oneof(...names.map((name) => ({ weight: weights[name], arbitrary: fc.constant(name) })))
}
