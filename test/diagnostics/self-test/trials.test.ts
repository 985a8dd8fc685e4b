// Each trial fails when what it checks is broken. That they pass otherwise is shown in real DSH, by test/host/self-test.test.ts.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { systemClock } from '../../../src/base/clock.ts'
import { systemFileSystem } from '../../../src/base/file-system.ts'
import { Machine } from '../../../src/base/machine.ts'
import { runTargets } from '../../../src/diagnostics/self-test/bench.ts'
import { trialsFor, type Trial } from '../../../src/diagnostics/self-test/trials.ts'
import { withoutDsh } from '../../../src/diagnostics/self-test/without-dsh.ts'
import { copyWith } from '../../../src/plugin.ts'
import type { Check } from '../../../src/shared/checks.ts'

const before = (fault: string) => (command: string) => `${fault}; ${command}`

/** What each fault does to the command on its way, and what the report must then show. */
const FAULTS: Record<string, [(command: string) => string, RegExp]> = {
  streams: [before('exec 2>&1'), /^out\nerr\n\[exit code: 3\]$/],
  folder: [before('cd ..'), /^0$/],
  quoting: [(command) => command.replaceAll('\\\\', '\\'), /\|g\\h\|/],
  stdin: [before('exec <<< typed'), /^$/],
  parallel: [before('echo() { [ "$1" -gt 4 ] || builtin echo "$@"; }'), /^10$/],
  'write-inside': [before('cd ..'), /no such file/],
  temp: [before('export TMPDIR=/no/such/folder; mktemp() { command mktemp "$TMPDIR/x.XXXXXX"; }'), /exit code: 1/],
  listing: [before('ls() { command ls | head -n 3; }'), /z\.txt/],
  search: [before('grep() { command grep "$@" | LC_ALL=C tr "\\200-\\377" "?"; }'), /\?\?\?/],
  'bash-syntax': [(command) => `set +B\n${command}`, /\{1\.\.2\}/],
  script: [before('bash() { command bash +B "$@"; }'), /\{1\.\.2\}/],
  crlf: [(command) => `${command}; tr -d '\\r' < a.txt > b; mv b a.txt`, /"新\\nb\\n"/],
  'git-commit': [
    before('git() { command git -c i18n.logOutputEncoding=BIG5 "$@" | LC_ALL=C tr "\\200-\\377" "?"; }'),
    /\?/,
  ],
  'git-editor': [before('export GIT_EDITOR=false'), /editor/],
  'long-output': [(command) => `${command} | tail -n 100`, /lines kept: 100$/],
  persistent: [(command) => `(${command})`, /^$/],
  'job-awaited': [before('exec > /dev/null; sleep() { :; }'), /^$/],
  'job-typed': [before('exec < /dev/null; trap "sleep 1" EXIT'), /^(?!hello 世界)/],
  'job-killed': [
    before(
      `node -e "require('child_process').spawn('sh', ['-c', 'while [ -e beat ]; do echo; sleep 0.1; done >> beat'], { detached: true, stdio: 'ignore' }).unref()"`,
    ),
    /still writing/,
  ],
  // The sandbox of this test confines nothing.
  'write-outside': [String, /denied\.txt: "x/],
  'read-only': [String, /a\.txt: "x/],
  approved: [before('mv ../../outside ../../gone'), /no such file/],
  // And its outputEncoding is another.
  'code-page': [String, /^[^中]+$/],
}

async function run(trials: Trial[], spoil: (id: string, command: string) => string, cancelAt?: string) {
  const home = mkdtempSync(join(tmpdir(), 'self-test-'))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  const abandoned = join(home, 'shell-switch', 'self-test-killed')
  mkdirSync(abandoned, { recursive: true })
  utimesSync(abandoned, 0, 0)
  const machine = new Machine(process.platform, { ...process.env, DSH_HOME: home }, systemFileSystem, systemClock)
  const checks: Check[] = []
  const controller = new AbortController()
  const confine = (argv: string[]) => ({ argv, enforcement: 'full', denialSignatures: [], runnerFailureRules: [] })
  const target = {
    shell: { kind: 'bash', path: '/bin/bash', root: '/' } as const,
    mode: 'workspace-write',
    subject: { en: 'bash', zh: 'bash' },
    config: { outputEncoding: 'cp866' },
    trials,
  }
  await runTargets([target], {
    machine,
    PATH: process.env.PATH,
    lent: { ...withoutDsh(machine), sandbox: { confine } },
    progress: { signal: controller.signal, expect() {}, report: (check) => checks.push(check) },
    mount(context, config, environment) {
      copyWith({})(context, config, environment, undefined)
      context.on('tools/pre-execute', (call: any, next: any) => {
        const { command, workdir = 'persistent' } = call.arguments
        if (command) call.arguments = { ...call.arguments, command: spoil(basename(workdir), command) }
        if (basename(workdir) === cancelAt) setTimeout(() => controller.abort(), 300)
        return next()
      })
    },
  })
  expect(checks.pop()).toMatchObject({ id: 'clean-up', status: 'ok' })
  expect(readdirSync(join(home, 'shell-switch'))).toEqual([])
  return checks
}

const TRIALS = trialsFor({ isWindows: false, isConfined: true })

describe.skipIf(process.platform === 'win32')('the trials', () => {
  test('each fails when what it checks is broken, and says what came', async () => {
    const [first, ...others] = await run(TRIALS, (id, command) => FAULTS[id]?.[0](command) ?? command)
    expect(first).toMatchObject({ id: 'runs', status: 'ok' })
    expect(Object.fromEntries(others.map(({ id, status, detail }) => [id, [status, detail?.got]]))).toEqual(
      Object.fromEntries(Object.entries(FAULTS).map(([id, [, got]]) => [id, ['fail', expect.stringMatching(got)]])),
    )
  })

  test('a shell that exits 0 in silence fails the first, and the rest do not count as passed', async () => {
    expect(await run(TRIALS, () => 'exit 0')).toMatchObject([
      { id: 'runs', status: 'fail', detail: { expected: '你好, 42', got: '' } },
      { status: 'skip', message: { en: `The other ${TRIALS.length - 1} commands were not tried.` } },
    ])
  })

  test('one that needs a missing program says so', async () => {
    expect(await run([{ ...TRIALS[0], needs: ['no-such-program'] }], (_id, command) => command)).toMatchObject([
      { status: 'skip', message: { en: expect.stringContaining('there is no no-such-program') } },
    ])
  })

  test('a cancel ends the command that is running, which counts neither way', async () => {
    const checks = await run(TRIALS, (id, command) => (id === 'streams' ? 'sleep 60' : command), 'streams')
    expect(checks.map(({ id }) => id)).toEqual(['runs'])
  })
})
