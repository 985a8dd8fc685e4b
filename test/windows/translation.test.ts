// BusyBox for Windows beside the bash of the computer that runs the lab.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { bashToAsh } from '../../src/command/ash/translate.ts'
import { ARRAYS, SCRIPTS, STOPPED, TRANSLATED, UNTOUCHED } from '../command/ash/cases.ts'
import { compare, comparePrograms, type Bench } from '../command/ash/comparison.ts'
import { fitted } from '../command/fitting.ts'
import { TIME_LIMIT_MS } from '../shell/programs.ts'
import { installBusybox } from '../support/busybox.ts'
import { startDsh, USES_WINE, type Dsh } from '../support/index.ts'

test.each(['bash x.sh', 'sh x.sh', './x.sh', 'env A=1 ./x.sh'])(
  'only on Windows does %s run in ash',
  async (command) => {
    const asks = async (target: 'ash' | 'ash on Windows') =>
      (await fitted(command, target, {}, [bashToAsh])).needsChannel
    expect([await asks('ash'), await asks('ash on Windows')]).toEqual([false, true])
  },
)

if (process.env.DSH_TEST_BUSYBOX && USES_WINE) testInTheLab()
else
  process.stderr.write('Left out: "bash, translated for BusyBox for Windows". It needs the lab and DSH_TEST_BUSYBOX.\n')

function testInTheLab() {
  let dsh: Dsh
  beforeAll(async () => {
    dsh = await startDsh({ platform: 'windows', codePage: 936 })
    await installBusybox(dsh)
    const agent = await dsh.createAgent()
    await vi.waitFor(async () => expect((await agent.command('/shell')).text).toContain('without approvals'), 60_000)
  })
  afterAll(() => dsh?.stop())

  async function openBench(kind = 'fresh'): Promise<Bench> {
    // Under Wine a folder that gains an entry reads as a new folder, for which a confined shell is replaced.
    const root = join(dsh.workspace, `${kind} 项目`)
    mkdirSync(root, { recursive: true })
    const agent = await dsh.createAgent()
    const isPersistent = kind === 'persistent'
    return {
      root,
      shell: 'bash',
      async run(command, folder) {
        const result = await agent.bash(command, { workdir: dsh.machine.path(join(root, folder)) })
        if (isPersistent) await agent.bash('trap - EXIT; exit')
        return result
      },
    }
  }

  test.each(Object.entries({ TRANSLATED, ARRAYS, SCRIPTS, UNTOUCHED }))(
    '%s commands give the same result',
    async (_, commands) => {
      const bench = await openBench()
      for (const command of commands) {
        const { bash, ours, text } = await compare(bench, command)
        expect.soft(ours, `${command}\n${text}`).toEqual(bash)
      }
    },
  )

  test('what shows only at run time stops the command, with a note', async () => {
    const bench = await openBench()
    for (const command of STOPPED)
      expect
        .soft((await compare(bench, `{ ${command}; echo after; } 2>/dev/null`)).text, command)
        .toMatch(/^(?![^]*after)[^]*The command was stopped: /)
  })

  test('a script runs by its #! line, with CRLF too, and one with a refused line runs none', async () => {
    const bench = await openBench()
    const folder = join(bench.root, 'scripts')
    mkdirSync(folder)
    const write = (name: string, ...lines: string[]) => writeFileSync(join(folder, name), lines.join('\r\n') + '\r\n')
    write(
      'build.sh',
      '#!/bin/bash -e',
      'mkdir -p out/{a,b}; n=7',
      'if (( n > 5 )); then',
      '  echo "$0" $1',
      'fi',
      'true <none',
      'echo on',
    )
    write('tool', '#!/usr/bin/env bash', 'node -p "process.argv.slice(1).join()" {a,b}')
    write('other', '#!/usr/bin/env node', 'console.log([1,2].map((n) => n * 2).join())')
    write('bad.sh', '#!/bin/bash', 'touch first', 'shopt -s dotglob')
    const run = async (command: string) => (await bench.run(command, 'scripts')).text
    expect(await run('./build.sh 一')).toMatch(
      /^\.\/build\.sh 一\n\[stderr\]\n\.\/build\.sh: .*line 6: can't open none/,
    )
    expect(await run('timeout 60 ./build.sh 二 2>/dev/null; ./tool; ./other')).toBe('./build.sh 二\na,b\n2,4\n')
    expect(await run('./bad.sh 2>/dev/null | cat')).toMatch(/no dotglob.*\(line 3 of \.\/bad\.sh\)/)
    expect([readdirSync(folder), readdirSync(join(folder, 'out'))]).toEqual([
      ['bad.sh', 'build.sh', 'other', 'out', 'tool'],
      ['a', 'b'],
    ])
    for (const reader of ['while IFS= read -r line; do :; done', 'mapfile -t lines'])
      expect(await run(`${reader} <tool`)).toContain('tool has CRLF line ends')
    expect(await run('mapfile -t names < <(ls tool; grep -l bash tool)')).not.toContain('note')
    const copying = 'while read line; do echo "$line"; done'
    for (const command of [`${copying} <tool`, `cat tool | ${copying}`, `${copying} < <(grep -v x tool)`]) {
      expect(await run(`${command} >copy`)).toContain('tool has CRLF line ends')
      expect(await run(command)).not.toContain('note')
    }
    expect(await run('f() { printf %s "$@" >copy; }; f "$(cat tool)"')).toContain('turned the CRLF in an argument')
    expect(await run(`node -p 'JSON.stringify(process.argv[1])' $'a\\r\\nb'`)).toBe('"a\\r\\nb"\n')
  })

  test("a release script works with /tmp, BusyBox's tools and Windows programs", async () => {
    const bench = await openBench()
    const script = [
      '#!/usr/bin/env bash',
      'set -euo pipefail',
      'ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"',
      'set -a; source "$ROOT/.env"; set +a',
      'readonly GREEN=$\'\\e[32m\'; log() { echo -e "${GREEN}\\u2713\\e[0m $*"; }',
      'trap \'log "ended with $?"\' EXIT',
      'while [[ $# -gt 0 ]]; do case $1 in --part=*) part=${1#*=} ;; -?) quiet=1 ;; esac; shift; done',
      'pushd "$ROOT" >/dev/null',
      'version=$(node -p "require(\'./package.json\').version")',
      '[[ $version =~ ^([0-9]+)\\.([0-9]+) ]] && log "${part^} ${BASH_REMATCH[1]}.$((BASH_REMATCH[2] + 1))"',
      'IFS=. read -r major minor _ <<< "$version"; (( minor += 1 )); printf -v tag v%d.%02d "$major" "$minor"',
      'grep -rl 待办 --include=*.{js,md} . | sort | while read -r name; do log "${name:2:2}"; done',
      'node -p process.env.TITLE |& tee -a log.txt; popd >/dev/null; echo "$tag $quiet"',
    ].join('\n')
    const command = `mkdir -p {scripts,src}; echo '{"version":"1.4.2"}' >package.json; printf 'TITLE="发 布"\\n' >.env
      for name in 说明.md src/a.{js,txt}; do echo 待办 >$name; done; cp script.sh scripts/; cd src
      time ../scripts/script.sh -q --part=minor
      mkdir -p /tmp/own$$/{a,b}; echo 'echo {1,2}' >/tmp/own$$/s.sh; [[ -d /tmp/own$$/b ]] && bash /tmp/own$$/s.sh && source /tmp/own$$/s.sh; rm -r /tmp/own$$`
    const { bash, ours, text } = await compare(bench, command, script)
    expect(bash.stdout).toContain('✓ Minor 1.5\n')
    expect(ours, text).toEqual(bash)
  })

  test.each(['-e', '-eE', '-E'])('under set %s, an ERR trap sees each failure once', async (options) => {
    const bench = await openBench()
    for (const step of [
      `node -e 'process.exit(3)'`,
      'bash script.sh',
      './script.sh',
      'diff file script.sh >out',
      'no-such',
    ]) {
      const command = `set ${options}; trap 'echo failed $?' ERR; ${step}; echo on`
      const { bash, ours, text } = await compare(bench, command, '#!/bin/bash\nset -e; (exit 4); echo no\n')
      expect.soft(ours, `${command}\n${text}`).toEqual(bash)
    }
  })

  test("a virtual environment is activated by Python's own script", async () => {
    const bench = await openBench()
    const { text } = await bench.run(
      `python -m venv --without-pip .venv; source .venv/bin/activate 2>/dev/null || source .venv/Scripts/activate
      python -c 'import sys; print(sys.prefix[-5:], end=" ")'; echo "\${VIRTUAL_ENV: -5}"; deactivate; echo "[$VIRTUAL_ENV]"`,
      '.',
    )
    expect(text).toMatch(/^\.venv \.venv\n\[\]\n$/)
  })

  test.each([
    ['fresh', 3],
    ['persistent', 4],
  ])(
    'in a %s shell, no seeded program differs in silence',
    async (kind, seed) => {
      if (kind === 'persistent') await dsh.updateSettings({ persistent: 'always' })
      const { silent, share } = await comparePrograms(await openBench(kind), 20, seed)
      expect(silent).toEqual([])
      expect(share).toBeGreaterThan(0.7)
    },
    TIME_LIMIT_MS,
  )
}
