// Shell programs made from a seed, to run through the plugin and through plain `bash -c`.
import { isDeepStrictEqual } from 'node:util'
import * as fc from 'fast-check'

const one = <Value>(...values: Value[]) => fc.constantFrom(...values)

const PLAIN = one(
  'echo a',
  'echo "$?"',
  'echo "$x ${y-unset} $# $0"',
  'printf "%s|" "$@" "${list[@]}"',
  'printf unended',
  'x=1',
  'x=$((x + 1))',
  'y="a  b"; echo $y',
  'list=(1 "2 3")',
  'declare -A map=([k]=v); echo ${map[k]}',
  'declare -i n=2; n+=3; echo $n',
  'readonly r=1',
  'export e=1',
  'unset x y',
  'set -- p q',
  'shift',
  'true',
  'false',
  'false && echo no',
  '! true',
  '[[ -n $x ]]',
  '((0))',
  'false | true; echo "${PIPESTATUS[*]}"',
  'true word; echo "$_"',
  'echo "$LINENO ${FUNCNAME-top} $BASH_SUBSHELL ${#BASH_SOURCE[@]}"',
  'echo "$-"',
  'echo "${!__dsh*}"',
  'read -r line; echo "read $?"',
  'read -r line <<<here; echo "$line"',
  'echo é中 {1..2} no*match',
  'echo err >&2',
  'f',
  'f arg || echo failed',
  'say hi',
  'eval "echo evaluated; false"',
  'echo $(echo inner; exit 3)',
  'echo "`echo old`"',
  'no-such-program',
  // Keeps the process id out of `$_` and away from IFS.
  'true & wait "$!" && : waited',
  'IFS=0',
  'TMOUT=1',
  'CDPATH=/',
  'PATH=/absent',
  'umask 077; umask',
  'getopts a: option -a v; echo "$OPTARG"',
  ': # note',
)

/** Calls that the guard and the wrappers for Windows programs rewrite. All that they could delete is absent. */
const REWRITTEN = one(
  'rm -rf "$PWD/absent"',
  'rm -r "absent$x"',
  'rm -rf absent/*',
  'A=1 env rm -f "absent$x" 2>/dev/null',
  'R=rm; $R -rf "absent$x"',
  'kill -0 "$((4199000))"',
  'cmp /absent /absent',
  'printenv "HOME$x" /a',
  'A=/a printenv A',
  'p=printenv; $p HOME | cat',
  'p=false; ! $p rm',
  'echo "$(printenv "HOME$x")" `printenv "HOME$x"`',
  'c=break; $c',
  'c=echo; $c "$?" rm',
  'c=f; $c rm',
  'c=declare; $c d=1; echo "$d"',
  'run() { "$@"; }; run eval "false; echo rm"',
  `eval 'rm -rf "absent$x"; printenv /a'`,
  `line='rm -f absent; echo $x'; eval "$line"`,
  `bash -c 'rm -rf "absent$1"; printenv "$1"; echo "$0 $LINENO"' name HOME`,
  '[ -x "$(command -v rm)" ]',
)

const OPTIONS = fc.oneof(
  one('e', 'e', 'u', 'x', 'v', 'f', 'a', 'C', 'E', 'T', 'eu', 'o pipefail', 'euo pipefail', 'o posix').chain((name) =>
    one(`set -${name}`, `set -${name}`, `set +${name}`),
  ),
  one('extglob', 'nullglob', 'failglob', 'lastpipe', 'inherit_errexit', 'nocasematch', 'xpg_echo').map(
    (name) => `shopt -s ${name}`,
  ),
  one('shopt -s expand_aliases; alias say="echo said"', 'ulimit -n 64', 'enable -n printf', 'set -n'),
)

/** A function, since `$$` in a here-document or in `$_` would differ between two runs. Quoted, or IFS=0 would split it into other pids. */
const SIGNAL = 'signal() { kill "-$1" "$$"; }; '

const TRAPS = one(
  `trap 'echo "error $?"' ERR`,
  `trap 'read -r line; echo "trap read $?"' ERR`,
  `trap 'exit 9' ERR`,
  'trap - ERR',
  'trap - EXIT',
  `trap 'echo returned' RETURN`,
  `trap 'echo debug' DEBUG`,
  `trap 'echo signalled' USR1; signal USR1`,
  `trap '' TERM; signal TERM`,
)
const EXIT_TRAPS = one(`trap 'echo "bye $?"' EXIT`, `trap 'exit 7' EXIT`, `trap 'read -r line; echo "$?"' EXIT`)

const DESCRIPTORS = fc.oneof(
  one(3, 4, 9, 10, 11, 12, 63, 98, 99, 200).chain((number) =>
    one(
      `exec ${number}>file; echo kept >&${number}; read -r line <file; echo "$line"`,
      `exec ${number}>&1; echo through >&${number}`,
      `exec ${number}>&-`,
      `echo maybe >&${number}`,
    ),
  ),
  one(
    'exec {fd}>&1; echo "$fd" >&$fd',
    'exec 2>&1 2>/dev/null',
    'exec >/dev/null',
    'exec 3>&1 >file; echo hidden; exec >&3',
    'exec <<<input',
    'exec <&-',
    'echo x >/absent/file',
    'read -r line < <(echo substituted); echo "$line"',
  ),
)

const JUMPS = one('break', 'break 2', 'continue', 'continue 3', 'return', 'return 4', 'exit', 'exit 3', 'exit 0')

const ERRORS = one(
  'echo "${absent:?}"',
  'echo "$absent"',
  'echo $((1 / 0))',
  'echo ${x!}',
  'r=2',
  'local l=1',
  'shift 1 2',
  'source /absent',
  'cd /absent',
  'exec /absent',
  'eval "if"',
)

/** Not an unclosed `[[`, for which bash 5.2 itself exits with 0. */
const SYNTAX_ERRORS = one(
  'if then',
  'fi',
  'echo "unclosed',
  'a=(',
  'a=(b; c)',
  'echo $(if)',
  'echo $(',
  'echo ${ if; }',
  'read -r line < <(done)',
  'echo a &&',
  'echo @(a|b)',
  'case x in',
)

const FUNCTIONS = one('eval() { echo mine; }', 'printf() { echo mine; }', 'read() { echo mine; }', 'cd() { :; }')

const HEREDOCS = fc
  .tuple(one('END', "'END'", '-END'), one('$x', '$(echo sub)', '\tbreak', "it's \\", 'exit'), one('\nEND', '\nEND', ''))
  .map(([word, body, end]) => `while IFS= builtin read -r line; do echo "[$line]"; done <<${word}\n${body}\nlast${end}`)

function programs(hasExitTraps: boolean, isRewritten: boolean): fc.Arbitrary<string> {
  const simple = fc.oneof(
    // Our functions have names, and a DEBUG or RETURN trap may see them run.
    { arbitrary: isRewritten ? PLAIN.filter((text) => !text.includes('__dsh')) : PLAIN, weight: 40 },
    ...(isRewritten ? [{ arbitrary: REWRITTEN, weight: 30 }] : []),
    { arbitrary: OPTIONS, weight: 12 },
    { arbitrary: DESCRIPTORS, weight: 6 },
    { arbitrary: isRewritten ? TRAPS.filter((text) => !/DEBUG|RETURN/.test(text)) : TRAPS, weight: 5 },
    { arbitrary: JUMPS, weight: 4 },
    { arbitrary: ERRORS, weight: 4 },
    { arbitrary: HEREDOCS, weight: 3 },
    { arbitrary: EXIT_TRAPS, weight: hasExitTraps ? 3 : 0 },
    // Text that does not parse is not rewritten.
    { arbitrary: SYNTAX_ERRORS, weight: isRewritten ? 0 : 2 },
    { arbitrary: FUNCTIONS, weight: 1 },
  )
  const listOf = (statement: fc.Arbitrary<string>, maxLength: number) =>
    fc.array(fc.tuple(statement, one('\n', '\n', '; ', ' && ', ' || ')), { minLength: 1, maxLength }).map((parts) =>
      parts
        // A comment or a here-document needs its line ended.
        .map(([text, join], at) => text + (at === parts.length - 1 ? '' : /# note$|<<-?'?END/.test(text) ? '\n' : join))
        .join(''),
    )
  const compoundOf = (statement: fc.Arbitrary<string>, name: string) =>
    fc
      .tuple(
        one(
          'for i in 1 2; do @\ndone',
          'for ((j = 0; j < 2; j++)); do @\ndone',
          'if @\nthen echo yes; else echo no; fi',
          'case a in a) @\n;; esac',
          '{ @\n}',
          '{ @\n} 2>/dev/null',
          '( @\n)',
          'echo "$( @\n)"',
          'echo piped | { builtin read -r piped; @\n}',
          `function ${name} { @\n}; ${name}`,
        ),
        listOf(statement, 3),
      )
      .map(([shape, body]) => shape.replace('@', () => body))
  const nested = fc.oneof({ arbitrary: simple, weight: 4 }, { arbitrary: compoundOf(simple, 'inner'), weight: 1 })
  return listOf(fc.oneof({ arbitrary: simple, weight: 3 }, { arbitrary: compoundOf(nested, 'outer'), weight: 1 }), 6)
}

/** A persistent shell removes an EXIT trap after each call, so its programs set none. */
async function samplePrograms(
  count: number,
  seed: number,
  isPersistent: boolean,
  isRewritten = false,
): Promise<string[]> {
  const sampled = await fc.sample(programs(!isPersistent, isRewritten), { seed, numRuns: count, unbiased: true })
  return sampled.map((program) => `f() { echo "f $1"; false; }; ${program.includes('signal ') ? SIGNAL : ''}${program}`)
}

export interface Answer {
  stdout: string
  /** The exit code, or the signal. */
  ending: number | string
}

/** The least share of programs that must get plain bash's stdout and exit code. */
export const AGREEMENT = { never: 0.998, always: 0.994 }

export function answerOf({ value, text }: { value?: any; text: string }): Answer {
  if (value?.kind !== 'foreground') return { stdout: text, ending: 'no result' }
  return { stdout: value.stdout.text, ending: value.signal ?? value.exitCode }
}

/** Runs programs both ways: `usualCount` of them, or as many as DSH_TEST_PROGRAMS says. */
export async function measureAgreement(
  persistent: keyof typeof AGREEMENT,
  usualCount: number,
  run: Record<'ours' | 'plain', (program: string) => Promise<Answer | undefined>>,
  isRewritten = false,
): Promise<{ share: number; report: string }> {
  const [count, seed] = [Number(process.env.DSH_TEST_PROGRAMS ?? usualCount), Number(process.env.DSH_TEST_SEED ?? 1)]
  const differences = []
  let compared = 0
  for (const program of await samplePrograms(count, seed, persistent === 'always', isRewritten)) {
    const plain = await run.plain(program)
    if (!plain) continue
    const ours = await run.ours(program)
    compared++
    if (!isDeepStrictEqual(plain, ours)) differences.push(JSON.stringify({ program, plain, ours }))
  }
  const total = `persistent: ${persistent}, seed ${seed}: ${compared - differences.length} of ${compared} agree`
  const report = [total, ...differences].join('\n')
  if (process.env.DSH_TEST_PROGRAMS) console.log(report)
  return { share: 1 - differences.length / compared, report }
}
/** A long run has no limit. */
export const TIME_LIMIT_MS = process.env.DSH_TEST_PROGRAMS ? 0 : 300_000
