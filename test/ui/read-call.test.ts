import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { plainText, readCall } from '../../src/ui/card/read-call.ts'

function settled(toolName: string, text: string, { args = {}, ...block }: any = {}) {
  const call = { name: toolName, argsRaw: JSON.stringify({ command: 'ls', ...args }) }
  return { toolName, cwd: '/w', block: { kind: 'tool-result', call, content: [{ type: 'text', text }], ...block } }
}

describe('how a command ended', () => {
  test.each([
    ['ok\n', 'exited', '0', 'ok\n'],
    ['(no output)', 'exited', '0', ''],
    ['(no output)\n[exit code: 3]', 'exited', '3', ''],
    ['a\n[stderr]\nb\n[exit code: 127]', 'exited', '127', 'a\n[stderr]\nb'],
    ['[exit code: 3]\nlater\n', 'exited', '0', '[exit code: 3]\nlater\n'],
    ['a\n[exit code: -1073741819]', 'exited', '-1073741819', 'a'],
    ['a\n[killed by signal: SIGKILL]', 'killed', 'SIGKILL', 'a'],
    ['a\n[timed out after 5ms]\n[killed by signal: SIGTERM]', 'killed', 'SIGTERM', 'a\n[timed out after 5ms]'],
    ['a\n[stopped: user]\n[exit code: 1]', 'exited', '1', 'a\n[stopped: user]'],
    ['\x1b[31mred\x1b[0m', 'exited', '0', 'red'],
    ['[still running after 9ms; moved to background job 7]\n', 'exited', '0', expect.stringContaining('job 7')],
    ['started background job 7', 'exited', '0', 'started background job 7'],
  ])('%j is %s %s', (text, state, detail, output) => {
    const call = readCall(settled('bash', text))
    expect([call.outcome.state, call.outcome.detail, call.output]).toEqual([state, detail, output])
  })

  test.each([
    ['started background job bash-1', { run_in_background: true }],
    ['a\n[still running after 9ms; moved to background job bash-1]', {}],
    ['[still running after 9ms; moved to background job bash-1]\nUse job_output.', {}],
  ])('%j is a job', (text, args) => {
    expect(readCall(settled('zsh', text, { args }))).toMatchObject({ jobId: 'bash-1', outcome: undefined })
  })

  test.each(['a\n\n(Omitted 9 bytes. Full formatted result stored at: /x. Use read.)', 'a\n[shell exited: code 2]'])(
    '%j is not called a success',
    (text) => expect(readCall(settled('pwsh', text)).outcome).toBeUndefined(),
  )

  test('an error is a failure, and a cancellation is not', () => {
    expect(readCall(settled('bash', 'Error: no', { isError: true })).outcome.state).toBe('failed')
    expect(readCall(settled('bash', 'Error: tool call aborted', { isError: true })).outcome.state).toBe('stopped')
    expect(readCall(settled('bash', '', { isError: true, error: { code: 'ABORTED' } })).outcome.state).toBe('stopped')
  })
})

describe('facts outrank text', () => {
  test.each([
    ['[exit code: 9]\n', { exitCode: 0 }, { state: 'exited', detail: '0' }, '[exit code: 9]\n'],
    ['cut short by DSH', { exitCode: 2 }, { state: 'exited', detail: '2' }, 'cut short by DSH'],
    [
      'a\n[killed by signal: SIGTERM]',
      { signal: 'SIGTERM', exitCode: null, timedOut: true },
      { state: 'timed-out' },
      'a',
    ],
    ['a\n[exit code: 1]', { exitCode: 1, stopped: true }, { state: 'stopped' }, 'a'],
  ])('%j with %j', (text, meta, outcome, output) => {
    expect(readCall(settled('bash', text, { meta }))).toMatchObject({ outcome, output })
  })

  test('a job shows how it stands now, and never how another job does', () => {
    const props = settled('bash', 'started background job j', { meta: { jobId: 'j' } })
    expect(readCall(props, { jobId: 'j', runningSince: 1 }).outcome).toEqual({ state: 'running' })
    expect(readCall(props, { jobId: 'j', exitCode: 4 }).outcome).toEqual({ state: 'exited', detail: '4' })
    expect(readCall(props, { jobId: 'k', exitCode: 4 }).outcome).toBeUndefined()
  })

  test('no folder is claimed where none is known', () => {
    expect(readCall(settled('bash', 'x')).directory).toBeUndefined()
  })

  test('job_input shows what was typed, and the job', () => {
    const meta = { text: 'hi\n', job: { label: 'cat', status: 'completed', exitCode: 3 }, mode: 'danger-full-access' }
    expect(
      readCall(
        settled('job_input', 'hi\n[status: completed, exit code: 3]', { args: { job_id: 'j', text: 'y\n' }, meta }),
      ),
    ).toMatchObject({
      command: 'y\n',
      description: 'cat',
      output: 'hi',
      jobId: 'j',
      outcome: { detail: '3' },
      unsandboxed: {},
    })
  })
})

describe('waits', () => {
  const moved = 'a\n[note: nothing matched wait_for]\n[still running after 9ms; moved to background job j]'

  test("the model's notes give way to data, and stay in a result that has none", () => {
    const read = (meta: object) => readCall(settled('bash', moved, { args: { wait_for: 'x' }, meta }))
    expect(read({ jobId: 'j', wait: 'timeout' })).toMatchObject({
      output: 'a',
      wait: { pattern: 'x', ending: 'timeout' },
    })
    expect(read({ jobId: 'j' }).output).toBe('a\n[note: nothing matched wait_for]')
  })

  test('output that imitates a match is not taken for one', () => {
    const props = settled('bash', '[note: the output matched wait_for]', {
      args: { wait_for: 'x' },
      meta: { exitCode: 0, wait: 'ended' },
    })
    expect(readCall(props).wait.ending).toBe('ended')
  })

  test('a job_input of an earlier release says whether it matched, and claims no state of a job that then ran', () => {
    const meta = { text: '', job: { status: 'running' }, matched: false }
    const props = settled('job_input', '(no new output)\n[note: nothing matched wait_for]\n[status: running]', {
      args: { job_id: 'j', wait_for: 'x' },
      meta,
    })
    expect(readCall(props)).toMatchObject({ output: '', outcome: undefined, wait: { ending: 'unmatched' } })
  })
})

describe('run_shell', () => {
  const header = '[shell: Git Bash (C:\\Program Files (x86)\\bash.exe); ran on: direct (unsandboxed)]\n'

  test('takes its facts from the metadata', () => {
    const meta = { cwd: '/m', exitCode: 0, note: { en: 'e', zh: 'z' } }
    expect(readCall(settled('run_shell', `${header}x\n[exit code: 9]`, { meta }))).toMatchObject({
      directory: '/m',
      shell: 'Git Bash (C:\\Program Files (x86)\\bash.exe)',
      outcome: { state: 'exited', detail: '0' },
      unsandboxed: { note: meta.note },
    })
  })

  test('falls back on its text, as inside a PTC program', () => {
    expect(readCall(settled('run_shell', `${header}x\n[exit code: 9]`))).toMatchObject({
      output: 'x',
      outcome: { detail: '9' },
      unsandboxed: {},
    })
  })

  test('is coloured as PowerShell when that ran it', () => {
    const call = readCall(settled('run_shell', '[shell: pwsh (C:\\pwsh.exe); ran on: host]\nx'))
    expect([call.grammar, call.unsandboxed]).toEqual(['powershell', undefined])
  })

  test("its first line is mere output in another tool's result", () => {
    expect(readCall(settled('bash', header))).toMatchObject({ output: header })
  })
})

test('only an escalation that was granted counts as outside the sandbox', () => {
  const args = { sandbox_permissions: 'danger-full-access' }
  expect(readCall(settled('bash', 'x', { args })).unsandboxed).toEqual({})
  expect(readCall(settled('bash', 'rejected', { args, isError: true })).unsandboxed).toBeUndefined()
})

test.each([
  ['0.1', { block: { argsRaw: '{"command":"ls"}' } }, 'ls'],
  ['0.2, preparing', { phase: 'preparing', block: { phase: 'preparing' } }, ''],
  ['0.2, started', { phase: 'start', block: { phase: 'start', argsRaw: '{"command":"ls"}' } }, 'ls'],
])('a call on %s is running', (_host, props, command) => {
  expect(readCall({ toolName: 'zsh', ...props })).toMatchObject({ command, outcome: { state: 'running' } })
})

test('unknown props keep their words', () => {
  const props = { ...settled('zsh', 'out'), phase: 'replayed' }
  expect(readCall(props)).toBeUndefined()
  expect(plainText(props)).toBe('{"command":"ls"}\nout')
  expect(plainText(settled('zsh', 'out', { call: null }))).toBe('out')
})

test('whatever the props hold, what is shown is text', () => {
  const known = settled('run_shell', 'out').block
  const field = fc.constantFrom('call', 'content', 'meta', 'error', 'isError', 'kind', 'argsRaw')
  const property = fc.property(fc.dictionary(field, fc.anything()), fc.anything(), (damage, cwd) => {
    const props = { toolName: 'run_shell', cwd, block: { ...known, ...damage } }
    const { command = '', output = '', directory = '', shell = '' } = readCall(props) ?? {}
    for (const shown of [command, output, directory, shell, plainText(props)]) expect(shown).toBeTypeOf('string')
  })
  return fc.assert(property, { seed: 6, numRuns: 300 })
})
