import { setTimeout as delay } from 'node:timers/promises'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { awkwardText, hexOf, PRINT_HEX, REAL_SHELLS, realShell, singleQuoted } from './real-shells.ts'

/** Each leaves the shell standing, and none may cost the next command its state or its output. */
const UPSETS = [
  'if then',
  'echo "unclosed',
  'cat <<END',
  'echo $(done)',
  'cat <(if)',
  '[[ -f x',
  'a=(',
  'echo $(ls !(x))',
  'echo \\',
  'cat; read -r line',
  'break',
  'continue 2',
  'IFS=0123456789',
  'set -u',
  'set -f',
  'set -C',
  'set -a',
  'set -- a b',
  'LC_ALL=C.UTF-8',
  'exec 3>&1 4>&2 5</dev/null',
  'exec >/dev/null 2>&1',
  'exec </dev/null',
  'trap - USR2',
  'sleep 0 & wait',
  'read() { :; }',
  'TMOUT=1',
  'no-such-program',
  `printf '\\036%s\\0%s\\0' 00000000-0000-0000-0000-000000000000 0`,
]

describe.skipIf(process.platform === 'win32').each(REAL_SHELLS)('a persistent %s', (name) => {
  /** What only bash could read never reaches ash. */
  const answerOf = ({ value, text }) =>
    name === 'busybox' && text.includes('nothing was run') ? { kind: 'foreground' } : value
  const step = fc.record({ text: awkwardText, upset: fc.constantFrom(...UPSETS), exitCode: fc.nat(255) })

  test('gives each command its own output and exit code, and keeps its state, whatever came before', async () => {
    const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 8 }), async (steps) => {
      const { run } = await realShell(name, { persistent: 'always' })
      for (const { text, upset, exitCode } of steps) {
        await run(`kept=${singleQuoted(text)}`)
        expect(answerOf(await run(upset)), upset).not.toHaveProperty('notes')
        const { value } = await run(`printf %s "$kept" | ${PRINT_HEX}; printf e >&2; (exit ${exitCode})`)
        expect(value, upset).toMatchObject({ stdout: { text: hexOf(text) }, stderr: { text: 'e' }, exitCode })
      }
    })
    const everyUpset = UPSETS.map((upset) => ({ text: 'x', upset, exitCode: 1 }))
    await fc.assert(property, { seed: 5, numRuns: 4, examples: [[everyUpset]], endOnFailure: true })
  })

  test.each(['set -n\necho no', 'false; set -o noexec; echo no'])('%j ends the shell at once', async (command) => {
    const { run } = await realShell(name, { persistent: 'always' })
    expect((await run(command, { timeoutMs: 10_000 })).value).toMatchObject({
      stdout: { text: '' },
      notes: [expect.stringContaining('the shell has ended')],
    })
    expect((await run('echo next')).text).toBe('next\n')
  })

  test('any text as a command is answered, and so is the next', async () => {
    const { run } = await realShell(name, { persistent: 'always' })
    const syntax = fc.constantFrom(...'\'"\\(){};|&\n#`', '$(', '${', '<<', 'if ', 'do ', 'done', 'case ', ': ', '[[ ')
    const property = fc.asyncProperty(fc.array(syntax), async (pieces) => {
      await run('kept=next')
      expect(answerOf(await run(`: ${pieces.join('')}`, { timeoutMs: 10_000 }))).toMatchObject({ kind: 'foreground' })
      expect((await run('wait; echo $kept')).value.stdout.text).toMatch(/next\n$/)
    })
    await fc.assert(property, { seed: 5, numRuns: 120, endOnFailure: true })
  })
})

describe.skipIf(process.platform === 'win32').each(['bash', 'bash 3.2'])('a persistent %s', (name) => {
  async function open(variables = {}) {
    const { run } = await realShell(name, { persistent: 'always' }, variables)
    const outcome = async (command: string) => {
      const { stdout, exitCode, notes } = (await run(command)).value
      return [stdout.text, exitCode, ...(notes ?? [])]
    }
    await run('kept=yes')
    return { run, outcome }
  }

  test.each([
    ['exec 10>f; echo in >&10; echo out; cat f', 'out\nin\n', 0],
    ['exec 99>lock 98>&1; echo out; echo too >&98', 'out\ntoo\n', 0],
    ['ulimit -n 64; echo limited', 'limited\n', 0],
    ['for i in 1 2; do break 2; done; echo after\ncontinue; echo "$LINENO"', 'after\n2\n', 0],
    ['echo $(echo first)\nif then', 'first\n', 2],
    ['echo first\necho $(if)\necho no', 'first\n', expect.any(Number)],
    ['echo first\necho ${ if; }', 'first\n', expect.any(Number)],
    ['echo "${absent:?}"\necho no', '', 127],
    ['set -u; echo "$absent"\necho no', '', 127],
    ['set -euo pipefail; echo "$absent"\necho no', '', 1],
    ['set -e; f() { false; echo no; }; f\necho no', '', 1],
    ['set -e; echo first\nif then', 'first\n', 2],
    ['set -e; trap "echo bye" EXIT; false; echo no', '', 1, expect.stringContaining('EXIT trap was removed')],
    ['set -e; trap "echo error" ERR; false; echo no', 'error\n', 1],
    ['trap "read -r line; echo error" ERR; false', 'error\n', 1],
    ['enable -n printf read; echo off', 'off\n', 0],
    ['eval() { :; }; builtin() { :; }; exec() { :; }; echo defined', 'defined\n', 0],
    ['echo "${_##*/}"', 'bash\n', 0],
    ['f() { for i in 1; do kill -USR2 $$; echo no; done; }; g() { f; echo no; }; if g; then echo no; fi', '', 126],
    ['__dsh_abandon=121; (kill -USR2 $$); echo no', '', 121],
  ])('answers %j as bash does, and stays', async (command, ...expected) => {
    const { outcome } = await open()
    expect(await outcome(command)).toEqual(expected)
    for (let round = 0; round < 2; round++) expect(await outcome('echo $kept')).toEqual(['yes\n', 0])
  })

  test('set -e from an earlier call ends only the call that fails, and the jobs stay', async () => {
    const { outcome } = await open()
    await outcome('set -e; sleep 600 &')
    for (let round = 0; round < 2; round++) expect(await outcome('grep x </dev/null; echo no')).toEqual(['', 1])
    expect(await outcome('echo $? $kept; kill %1')).toEqual(['1 yes\n', 0])
  })

  test('a syntax error never makes a command run twice', async () => {
    const { outcome } = await open()
    await outcome('echo x >>f\na=(')
    expect(await outcome('echo two; cat f')).toEqual(['two\nx\n', 0])
  })

  test('all that it knew outlasts a fatal error', async () => {
    const { outcome } = await open()
    await outcome(String.raw`
      mkdir -p a/b; pushd a; pushd b; umask 027; exec 3>>log; set -- one 'two 2'; set -ef -o pipefail; shopt -s extglob
      declare -A map=([k]='v w'); list=(1 '2 3'); declare -ri number=7; export text=$'a\n\xff中'; alias say='echo said'
      trap 'echo usr1' USR1; export BASH_ENV=/absent`)
    await outcome('pick() { case $1 in @(b|c)) ;; a) echo picked ;; esac; }; export -f pick; shopt -u extglob')
    const describeState = `echo $$ $- $SHLVL $BASH_SUBSHELL $LINENO "$OLDPWD" "$@"; dirs; umask; shopt; set -o; trap -p USR1
      declare -p map list number kept; env | grep -av ^_= | sort | cksum; say it; pick a; echo >&3; ls /dev/fd/`
    const before = await outcome(describeState)
    expect(before).toEqual([expect.stringContaining('said it\npicked\n'), 0])
    for (const fatal of ['echo "${absent:?}"', 'f() { false; }; f "$@"']) {
      expect(await outcome(fatal)).toEqual(['', 1])
      expect(await outcome(describeState)).toEqual(before)
    }
  })

  test.each([
    ["trap 'echo bye' EXIT; exit 3", 'bye\n', 3],
    ['false || exit 1', '', 1],
    ['set -n\necho no', '', 0],
    ['set -en\nif then', '', 2],
    ['ulimit -n 16; echo low', 'low\n', expect.any(Number)],
  ])('answers %j, and says that it has ended', async (command, stdout, exitCode) => {
    const { outcome } = await open()
    expect(await outcome(command)).toEqual([stdout, exitCode, expect.stringContaining('the shell has ended')])
    expect(await outcome('echo ${kept-lost}')).toEqual(['lost\n', 0])
  })

  test('waits longer than TMOUT for its next command', async () => {
    const { outcome } = await open({ TMOUT: '0.01' })
    await delay(200)
    expect(await outcome('echo $kept $TMOUT')).toEqual(['yes 0.01\n', 0])
  })
})
