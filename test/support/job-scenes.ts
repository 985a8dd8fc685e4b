// What must work alike on Linux and in the Wine lab.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, tool, type Agent, type Dsh } from './index.ts'

const FETCH = `node -e 'fetch(fs.readFileSync("url.txt", "utf8")).then((r) => r.text()).then(console.log, (e) => console.log(e.cause.code))'`

/** Starts `command`, and gives each answer once its prompt shows. Returns all that was printed, and the last value. */
export async function converse(agent: Agent, command: string, prompts: [string, string][], more: object = {}) {
  const first = await agent.bash(command, { interactive: true, wait_for: prompts[0][0], ...more })
  expect(first.value, first.text).toMatchObject({ kind: 'promoted', matched: true })
  let [printed, last] = [first.value.output, first]
  for (const [index, [, text]] of prompts.entries()) {
    const next = prompts[index + 1]?.[0]
    const until = next ? { wait_for: next } : { eof: true }
    last = await agent.call('job_input', { job_id: first.value.jobId, text, timeout_ms: 60_000, ...until })
    expect(last.value?.matched ?? last.value?.job.status, last.text).toBe(next ? true : 'completed')
    printed += last.value.text
  }
  return { printed, job: last.value.job }
}

export function testServersAndPrompts(dshNow: () => Dsh, python: string) {
  test('starts a server, fetches a page, edits a file, waits for the rebuild and stops it', async () => {
    const dsh = dshNow()
    const [agent, site] = [await dsh.createAgent(), join(dsh.workspace, 'site')]
    mkdirSync(site)
    writeFileSync(join(site, 'page.txt'), 'one')
    copyFileSync(join(import.meta.dirname, '../fixtures/jobs/dev-server.cjs'), join(site, 'server.cjs'))
    const inSite = (command: string, more = {}) => bash(command, { workdir: 'site', ...more })
    const jobIn = ({ messages }) => ({ job_id: /bash-\d+/.exec(messages.find(({ role }) => role === 'tool').text)[0] })

    const { results } = await agent.turn([
      [inSite('node server.cjs; echo never', { wait_for: '^ready on http' }), inSite(FETCH)],
      (request) => [
        inSite(`printf 第二版 > next.txt && node -e 'fs.renameSync("next.txt", "page.txt")'`),
        tool('job_input', { ...jobIn(request), wait_for: 'rebuilt: 3', timeout_ms: 30_000 }),
        inSite(FETCH),
        tool('job_list'),
        tool('job_kill', jobIn(request)),
        tool('job_output', { ...jobIn(request), wait: true }),
        inSite(FETCH),
      ],
    ])
    expect(results.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^\[stderr\]\nready on http.*\n\[note: the output matched wait_for\]\n\[still running /),
      'one\n',
      '(no output)',
      'rebuilt: 3 characters\n[note: the output matched wait_for]\n[status: running]',
      '第二版\n',
      expect.stringContaining('running — node server.cjs'),
      expect.stringContaining('requested cancellation'),
      expect.stringMatching(/^\(no new output\)\n\[status: killed/),
      'ECONNREFUSED\n',
    ])
  })

  test.each<[string, string, [string, string][], string]>([
    [
      'a script that uses read',
      `printf '名字? '; read -r a; printf 'City? '; read -r b; echo "<$a|$b>"`,
      [
        ['名字\\? $', '张三 $HOME \\n\n'],
        ['City\\? $', '北京\n'],
      ],
      '<张三 $HOME \\n|北京>',
    ],
    [
      'python -i',
      `${python} -i -q`,
      [
        ['>>> $', 'name = "你好"\n'],
        ['>>> $', 'print(name, len(name))\n'],
      ],
      '你好 2',
    ],
    [
      'node -i',
      'node -i',
      [
        ['^> $', 'const name = "你好"\n'],
        ['^> $', 'name + name.length\n'],
      ],
      "'你好2'",
    ],
    [
      'pdb',
      `printf 'x = 6 * 7\\nbreakpoint()\\nprint("end", x)\\n' > debugged.py; ${python} debugged.py`,
      [
        ['\\(Pdb\\) $', '!x = "改了" + str(x)\n'],
        ['\\(Pdb\\) $', 'c\n'],
      ],
      'end 改了42',
    ],
  ])('carries %s to its end', async (_name, command, prompts, expected) => {
    const { printed, job } = await converse(await dshNow().createAgent(), command, prompts)
    expect(printed).toContain(expected)
    expect(job).toMatchObject({ label: command, exitCode: 0 })
  })

  test('a program that never reads takes a bounded amount of input, and DSH goes on', async () => {
    const agent = await dshNow().createAgent()
    const { jobId } = (await agent.bash('node -e "setInterval(() => {}, 1000)"', { interactive: true })).value
    const type = () => agent.call('job_input', { job_id: jobId, text: 'x'.repeat(700_000), timeout_ms: 1 })
    expect((await type()).isError).toBe(false)
    expect((await type()).text).toMatch(/^Error: nothing was typed .* waiting for it to read them/)
    await agent.call('job_kill', { job_id: jobId })
    expect((await agent.call('job_output', { job_id: jobId, wait: true })).value.job.status).toBe('killed')
  })
}
