import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { startDsh, type Agent, type Dsh } from '../support/index.ts'
import { bash, runCode } from '../support/model/script.ts'

const FILE = /full output: (.*)\]/
const GIT_CONFIG =
  '[user]\nname = t\nemail = t@example.com\n[core]\neditor = sleep 600\n[sequence]\neditor = sleep 600\n'

describe.skipIf(process.platform === 'win32')('output in real DSH', () => {
  let dsh: Dsh
  let agent: Agent

  beforeAll(async () => {
    dsh = await startDsh({ env: { PYTHONUNBUFFERED: undefined, EDITOR: 'sleep 600', GIT_CONFIG_GLOBAL: undefined } })
    writeFileSync(join(dsh.workspace, 'gitconfig'), GIT_CONFIG)
    agent = await dsh.createAgent()
  })
  afterAll(() => dsh?.stop())

  const textOf = async (command: string, more = {}) => (await agent.bash(command, more)).text

  test.each([
    [String.raw`printf 'ann\r\n' | while read l; do echo "$l: ok"; done`, 'ann␍: ok\n'],
    [String.raw`diff <(printf 'a\r\n') <(printf 'a\n')`, '1c1\n< a␍\n---\n> a\n[exit code: 1]'],
    [String.raw`echo 一; printf '上海\r\n' | iconv -f utf-8 -t utf-16le; echo 二`, '一\n上海\n二\n'],
    [String.raw`diff <(printf '\033[31mx\n') <(printf '\033[32mx\n')`, '1c1\n< ␛[31mx\n---\n> ␛[32mx\n[exit code: 1]'],
    [String.raw`printf '1\033[5C2\n'`, '1     2\n'],
    ['git init -q names && cd names && : > 说明.md && git status --short', '?? 说明.md\n'],
    ['cd names && git -c core.quotepath=true status --short', String.raw`?? "\350\257\264\346\230\216.md"` + '\n'],
  ])('%s', async (command, expected) => {
    expect(await textOf(command)).toBe(expected)
  })

  test('a program gets the data: NUL, CR, and 61 kB of JSON', async () => {
    const program = String.raw`
      const run = async (command) => (await tools.bash({ description: 'Run', command })).stdout.text
      const names = await run("printf 'a b\\0c\\rd'")
      return JSON.stringify([names.split('\0'), JSON.parse(await run('echo "[$(seq -s, 12000)]"')).length])`
    const { results } = await (await dsh.createAgent({ preset: 'code' })).turn([runCode(program)])
    expect(results[0].text).toContain(JSON.stringify([['a b', 'c\rd'], 12_000]))
  })

  test.each(['read-only', 'workspace-write', 'danger-full-access'] as const)(
    'under %s, an error in the omitted part is shown, and the file opens',
    async (mode) => {
      const own = await dsh.createAgent({ mode })
      const { text } = await own.bash(`seq -f 'compiling unit %g' 6000 | sed '3000s/.*/a.c:1: error: bad/'`)
      expect(text).toContain('\n3000: a.c:1: error: bad\n')
      const path = FILE.exec(text)[1]
      expect((await own.bash(`grep -n error ${path}`)).text).toBe('3000:a.c:1: error: bad\n')
      expect((await own.call('read', { file_path: path, offset: 3000, limit: 1 })).text).toContain('error: bad')
      expect((await own.call('grep', { path, pattern: 'error' })).text).toContain('error: bad')
    },
  )

  test("a running job's file outlasts 200 later ones", async () => {
    const own = await dsh.createAgent({ mode: 'danger-full-access' })
    const { jobId } = (await own.bash('seq 100000; sleep 600', { wait_for: '^100000$' })).value
    const log = FILE.exec((await own.bash('seq 20000')).text)[1]
    const before = readdirSync(dirname(log))
    for (let count = 0; count < 101; count++) await own.bash('seq 20000; seq 20000 >&2')
    const gone = before.filter((name) => !existsSync(join(dirname(log), name)))
    expect(gone).toEqual([basename(log)])
    await own.call('job_kill', { job_id: jobId })
  })

  test("a subagent's file lasts as long as its parent", async () => {
    const parent = await dsh.createAgent()
    const path = FILE.exec((await parent.subagent([bash('seq 100000')])).results[0].text)[1]
    expect((await parent.bash(`wc -l < ${path}`)).text.trim()).toBe('100000')
    await parent.dispose()
    expect(existsSync(path)).toBe(false)
  })

  test.each([
    [String.raw`for ((i = 0; ; i++)); do printf '\r已完成 %d%%' $i; sleep 0.02; done`, /已完成 \d+%/],
    [`python3 -c 'import time; print("serving"); time.sleep(600)'`, /^serving\n/],
  ])('a job shows its output as it is printed: %s', async (command, expected) => {
    const { jobId } = (await agent.bash(command, { run_in_background: true })).value
    await expect.poll(async () => (await agent.call('job_output', { job_id: jobId })).text).toMatch(expected)
    await agent.call('job_kill', { job_id: jobId })
  })

  test('a Python script with little output runs to its end before head', async () => {
    const script = "import time; print(1); print(2); time.sleep(0.5); print(3); open('ended', 'w').write('yes')"
    expect(await textOf(`python3 -c "${script}" 2>&1 | head -1; cat ended`)).toBe('1\nyes')
  })

  describe("git's editor", () => {
    const FIXUP = `'sed -i.bak 2s/pick/fixup/'`
    const REWORD = `'sed -i.bak s/three/new/'`
    const REBASE = 'rebase -q -i HEAD~2'
    const AMEND = 'commit -q --amend'
    const inRepository = (command: string) =>
      textOf(`export GIT_CONFIG_GLOBAL=$PWD/gitconfig; cd "$(mktemp -d)" && git init -q
        for name in one two three; do : > $name; git add .; git commit -qm $name; done
        ${command}; git log --format=%s | xargs`)

    test.each([
      [`git -c sequence.editor=${FIXUP} ${REBASE}`, 'two one'],
      [`GIT_SEQUENCE_EDITOR=${FIXUP} git ${REBASE}`, 'two one'],
      [`git config sequence.editor ${FIXUP}; git ${REBASE}`, 'two one'],
      [`GIT_EDITOR=${FIXUP} git ${REBASE} 2>/dev/null`, 'two one'],
      [`git -c core.editor=${FIXUP} ${REBASE} 2>/dev/null`, 'two one'],
      [`git -c core.editor=${REWORD} ${AMEND}`, 'new two one'],
      [`GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.editor GIT_CONFIG_VALUE_0=${REWORD} git ${AMEND}`, 'new two one'],
      [`EDITOR=${REWORD} git ${AMEND} 2>/dev/null`, 'new two one'],
      [`VISUAL=${REWORD} git ${AMEND} 2>/dev/null`, 'new two one'],
    ])("the command's own wins: %s", async (command, subjects) => {
      expect(await inRepository(command)).toBe(`${subjects}\n`)
    })

    test('a rebase that redraws its line gets no note', async () => {
      const text = await inRepository('git -c sequence.editor=: rebase -i --force-rebase HEAD~2')
      expect(text).toMatch(/\[stderr\]\nRebasing \(1\/2\)␍Rebasing \(2\/2\)␍Successfully rebased.*\n$/)
    })

    test("the user's is not opened, and the result says so", async () => {
      expect(await inRepository(`git ${REBASE}`)).toMatch(
        /^three two one\n\[stderr\]\nsequence.editor \(sleep 600\) was not opened.*\ncore.editor \(sleep 600\) was not/,
      )
    })
  })

  describe('a note', () => {
    test.each([
      [String.raw`printf '#!/bin/sh\r\necho a\r\n' >crlf.sh; chmod +x crlf.sh; ./crlf.sh`, /CRLF line ends/],
      [String.raw`for w in $(printf 'a\r\n'); do [ $w = a ] || echo "not $w"; done`, /carriage return/],
    ])('tells of a carriage return: %s', async (command, note) => {
      expect(await textOf(command)).toMatch(note)
    })

    test.each([
      ['python3', { interactive: true }, '`python3 -i`'],
      ['node', { interactive: true, wait_for: '> ' }, '`node -i`'],
      ['echo a >live.log; tail -f live.log | grep -v x', { wait_for: 'a' }, '`--line-buffered`'],
    ])('ends a wait that is in vain: %s', async (command, more, advice) => {
      const { text, value } = await agent.bash(command, { ...more, timeoutMs: 100_000 })
      await agent.call('job_kill', { job_id: value.jobId })
      expect(text).toContain(advice)
      expect(value.timeoutMs ?? 0).toBeLessThan(100_000)
    })
  })

  describe.runIf(process.platform === 'linux')('the sandbox', () => {
    test('explains a cache that it keeps read-only, behind a pipe, and the advice works', async () => {
      const home = join(dsh.folder, 'user')
      mkdirSync(home)
      const pack = `mkdir -p pkg && cd pkg && echo '{"name":"a","version":"1.0.0"}' >package.json && npm pack --offline --loglevel=error 2>&1 | tail -20`
      const text = await textOf(`export HOME=${home}; unset npm_config_cache; ${pack}`)
      const [, advice] = /\[note: this is the sandbox.*`(export .*)`/.exec(text) ?? [text]
      expect(advice, text).toContain('npm_config_cache')
      expect(await textOf(`export HOME=${home}; ${advice}; ${pack}`)).toBe('a-1.0.0.tgz\n')
    })

    test('explains a file in /tmp that another call or a file tool made', async () => {
      const [mine, written] = ['a', 'p.py'].map((name) => `/tmp/${randomUUID()}-${name}`)
      onTestFinished(() => rmSync(written, { force: true }))
      expect(await textOf(`seq 2 >${mine}; cat ${mine}`)).toBe('1\n2\n')
      await agent.call('write', { file_path: written, content: 'print(1)' })
      for (const command of [`cat ${mine}`, `cat ${mine} 2>/dev/null | wc -l`, `python3 ${written}`, `cp ${mine} .`])
        expect(await textOf(command)).toMatch(/\[note: \/tmp\/\S+ is not there: .*empty \/tmp/)
      for (const command of [`seq 2 >${mine}; cat ${mine}`, `cat /tmp/${randomUUID()}`])
        expect(await textOf(command)).not.toContain('[note')
    })
  })

  test('a borrowed parameter is refused, and nothing runs', async () => {
    expect(await textOf(': > ran', { cwd: 'names' })).toMatch(/^Error: .*use workdir/)
    expect(existsSync(join(dsh.workspace, 'ran'))).toBe(false)
  })

  test("the user's own limits hold, lower or higher", async () => {
    const run = async (shell: object, maxInlineBytes: number) => {
      const patch = [
        { id: 'bash-sandbox', config: shell },
        { id: 'spill-policy', config: { maxInlineBytes } },
      ]
      await dsh.restart({ patch })
      return (await dsh.createAgent()).bash('seq 30000; exit 3')
    }
    const low = await run({ maxOutputBytes: 10_000, maxSpillBytes: 20_000 }, 5000)
    expect([low.value.stdout.text.length, low.text.length <= 5000]).toEqual([10_000, true])
    expect(low.text).toMatch(/^1\n[^]*\n30000\n[^]*\[exit code: 3\]$/)
    const [, start] = /output: \(unavailable\)\]\n\[note: only the first 20000 of \d+ bytes were kept, in (.*)\]/.exec(
      low.text,
    )
    expect((await (await dsh.createAgent()).bash(`tail -1 ${start}`)).text).toContain('first 20000')
    expect((await run({ maxOutputBytes: 200_000 }, 200_000)).text.split('\n')).toHaveLength(30_001)
  })
})
