import * as fc from 'fast-check'
import { setTimeout as delay } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { GENERATIONS, settle, type Options } from '../../tools/plugin-host.ts'
import { jobHost } from './job-host.ts'

const MATCHED = '[note: the output matched wait_for]'
/** Longer than the 0.2 double takes to poll a job. */
const poll = () => delay(40)

describe.each(GENERATIONS)('DSH %s', (generation) => {
  async function withJob(options: Options = {}, args: object = { interactive: true }) {
    const world = await jobHost({ generation, ...options })
    const { result, command } = await world.begin(args)
    const id = (await result).value.jobId
    const typed: string[] = []
    command.spawn.script.stdin.removeAllListeners('data').on('data', (chunk) => typed.push(String(chunk)))
    const input = (more: object, signal?: AbortSignal) =>
      world.host.call(world.agent, 'job_input', { job_id: id, ...more }, { signal })
    return { ...world, id, command, typed, input }
  }

  describe('wait_for', () => {
    test.each([
      ['across chunks, on stderr', 'ready on \\d+$', ['rea', 'dy on 80\r\n'], 'stderr'],
      [
        'in an unfinished line, inside a character',
        '名字？$',
        [Buffer.from('名字？').subarray(0, 4), Buffer.from('名字？').subarray(4)],
        'stdout',
      ],
      ['through colour codes, in any case', '(?i)^local: +http', ['\x1b[1mLocal\x1b[0m:  http'], 'stdout'],
      ['written as a literal', '/ready|failed/i', ['READY'], 'stdout'],
      ['across lines', 'a\\nb', ['a\n', 'b\n'], 'stdout'],
      ['with a Unicode class', '^\\p{Script=Han}+$', ['完成\n'], 'stdout'],
    ] as const)('matches %s', async (_how, pattern, chunks, stream) => {
      const { begin, eventually } = await jobHost({ generation })
      const { result, command } = await begin({ wait_for: pattern, timeoutMs: 600_000 })
      for (const chunk of chunks) {
        command.print(chunk, stream)
        await settle()
      }
      expect((await eventually(result)).value).toMatchObject({ kind: 'promoted', matched: true })
    })

    test.each([
      ['(', /"\(" is not a JavaScript regular expression \(Unterminated group\)/],
      ['[[:digit:]]+', /JavaScript has no \[:digit:\]/],
      [true, /expected a regular expression/],
      ['x'.repeat(1001), /at most 1000 characters/],
    ])('refuses the pattern %# before anything starts', async (pattern, message) => {
      const { run, agent, commands } = await jobHost({ generation })
      expect((await run(agent, 'x', { wait_for: pattern })).text).toMatch(message)
      expect(commands).toEqual([])
    })

    test('gives up a pattern that backtracks, and the command goes on', async () => {
      const { begin, clock } = await jobHost({ generation })
      const { result, command } = await begin({ wait_for: '^(a+)+$', timeoutMs: 600_000 })
      command.print(`${'a'.repeat(60)}!\n`)
      await settle()
      await clock.advance(10_000)
      expect((await result).value).toMatchObject({ matched: false, output: expect.stringContaining('too slow') })
      expect(command.spawn.child.alive()).toBe(true)
    })

    test('starts nothing while the job list is full', async () => {
      const { host, run, agent, commands } = await jobHost({ generation })
      host.jobs.fill(agent)
      expect((await run(agent, 'x', { wait_for: 'up' })).text).toMatch(/nothing was run: .*job limit reached/)
      expect(commands).toEqual([])
    })

    test('is absent, like interactive and job_input, where an agent has no jobs', async () => {
      const { host, run, commands } = await jobHost({ generation })
      const agent = await host.createAgent({ preset: 'minimal' })
      expect(host.snapshot(agent).tools).not.toHaveProperty('job_input')
      expect((await run(agent, 'x', { wait_for: 'up' })).text).toBe('Error: wait_for is not available to this agent')
      expect((await run(agent, 'x', { interactive: true })).text).toMatch(/interactive is not available/)
      expect(commands).toEqual([])
    })
  })

  describe('job_input', () => {
    test('types the text as it is, and an unread prompt is no answer to it', async () => {
      const { input, typed, command, eventually, id } = await withJob()
      command.print('> ')
      await poll()
      const result = input({ text: ' 好\r\n', wait_for: '> $' })
      await expect.poll(() => typed).toEqual([' 好\r\n'])
      expect(await Promise.race([result, eventually(delay(150, 'waiting'))])).toBe('waiting')
      command.print('答\n> ')
      const { text, value, meta } = await eventually(result)
      expect(text).toBe(`> 答\n> \n${MATCHED}\n[status: running]`)
      expect(value).toMatchObject({ typed: ' 好\r\n', job: { id, label: 'hold' }, mode: 'danger-full-access' })
      expect(meta).toEqual(value)
    })

    test('without text, matches what is unread and not what has been read', async () => {
      const { input, command, eventually, read, id } = await withJob({}, { run_in_background: true })
      command.print('built 1\n')
      await poll()
      expect((await eventually(input({ wait_for: 'built' }))).value).toMatchObject({ text: 'built 1\n', matched: true })
      command.print('built 2\n')
      await poll()
      await read(id)
      expect((await eventually(input({ wait_for: 'built', timeout_ms: 300 }))).text).toBe(
        '(no new output)\n[note: nothing matched wait_for]\n[status: running]',
      )
    })

    test('no byte is lost or repeated between job_input and job_output', async () => {
      const { input, command, eventually, read, id } = await withJob()
      const reads = fc.array(fc.tuple(fc.constantFrom('行\n', 'abc', '😀'), fc.boolean()), { maxLength: 6 })
      const property = fc.asyncProperty(reads, async (steps) => {
        const quickly = () => eventually(input({ timeout_ms: 1 }))
        let seen = ''
        for (const [printed, isOurs] of steps) {
          command.print(printed)
          seen += (await (isOurs ? quickly() : read(id))).value.text
        }
        expect(seen + (await quickly()).value.text).toBe(steps.map(([printed]) => printed).join(''))
      })
      await fc.assert(property, { seed: 3, numRuns: 15 })
    })

    test("reports the job's end in place of DSH's notice, and then refuses", async () => {
      const { input, command, host, agent } = await withJob()
      const result = input({ eof: true, wait_for: 'bye' })
      await expect.poll(() => command.spawn.script.stdin.writableEnded).toBe(true)
      command.print('bye\n')
      command.end(2)
      expect((await result).value).toMatchObject({ text: 'bye\n', matched: true, job: { exitCode: 2 } })
      expect(host.notices(agent)).toEqual([])
      expect((await input({ text: 'x' })).text).toMatch(/has ended \[status: completed, exit code: 2\]/)
    })

    test('steering and foregroundSeconds end the wait, and a cancel loses no output', async () => {
      const { input, command, host, agent, clock, eventually } = await withJob({ config: { foregroundSeconds: 5 } })
      const cancel = new AbortController()
      const cancelled = input({ wait_for: 'never' }, cancel.signal)
      command.print('kept\n')
      await settle()
      cancel.abort()
      expect((await eventually(cancelled)).isError).toBe(true)
      const capped = input({ wait_for: 'never' })
      await settle()
      await clock.advance(5000)
      expect((await capped).text).toMatch(/^kept\n.*\n\[note: waits are limited to 5 s\]/)
      host.steer(agent)
      expect((await eventually(input({}))).text).toContain('the user has sent a message')
    })

    test.each([
      [{ job_id: 'bash-99' }, /unknown job bash-99/],
      [{ job_id: ' ' }, /invalid job_id/],
      [{ input: 'y\n' }, /no parameter input; it takes job_id, text/],
      [{ text: 1 }, /invalid text/],
      [{ text: 'y\n', wait_for: '[' }, /invalid wait_for/],
      [{ text: 'y\n', timeout_ms: -1 }, /invalid timeout_ms/],
      [{ text: 'x'.repeat(2 ** 20 + 1) }, /nothing was typed .*1048576 bytes/],
    ])('refuses the arguments %#, and types nothing', async (args, message) => {
      const { input, typed } = await withJob()
      expect((await input(args)).text).toMatch(message)
      expect(typed).toEqual([])
    })

    test('asks only where the job has more rights, and types nothing if the mode changes meanwhile', async () => {
      const { input, typed, host, agent, eventually } = await withJob({ platform: 'linux', mode: 'workspace-write' })
      const type = async (text: string) => (await eventually(input({ text, timeout_ms: 1 }))).text
      host.setMode(agent, 'danger-full-access')
      await type('narrower\n')
      expect(host.approval.requests).toEqual([])

      host.setMode(agent, 'read-only')
      host.approval.setPolicy(agent, 'ask')
      expect(await type('unanswered\n')).toMatch(/nothing was typed.*no approval was given/)
      expect((await input({ eof: true })).text).toMatch(/nothing was typed/)
      expect(await type('x'.repeat(2001))).toMatch(/at most 2000 characters/)
      host.approval.answer = 'allowed-once'
      await type('a\u202eb\n')
      expect(host.approval.requests.at(-1).reason).toMatch(/workspace-write: "a<U\+202E>b\\n"$/)
      host.approval.answer = () => (host.setMode(agent, 'workspace-write'), 'allowed-once')
      expect(await type('late\n')).toMatch(/nothing was typed.*the sandbox mode changed/)
      expect(typed).toEqual(['narrower\n', 'a\u202eb\n'])
    })

    test('says why a job takes no input, or has not answered', async () => {
      const plain = await withJob({}, { run_in_background: true })
      expect((await plain.input({ text: 'y\n' })).text).toMatch(/not started with interactive: true/)
      const { input, eventually } = await withJob()
      expect((await eventually(input({ text: 'y', timeout_ms: 1 }))).text).toContain('did not end in a newline')
      await eventually(input({ eof: true, timeout_ms: 1 }))
      expect((await input({ text: '\n' })).text).toMatch(/its stdin is closed/)
    })
  })
})
