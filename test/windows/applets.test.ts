// BusyBox's tools, paths and Windows programs in the sandboxed shell, with every setting at its default.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { PRIMARIES } from '../../src/command/applets/find.ts'
import { optionsOf, OTHER_FILE_TOOLS, OTHER_TEXT_TOOLS, TOOLS } from '../../src/command/applets/table.ts'
import { differingRows, fillFolder, outcomeIn, ROWS } from '../command/applets/everyday.ts'
import { installBusybox } from '../support/busybox.ts'
import { startDsh, USES_WINE, type Dsh } from '../support/index.ts'
import { nativeWaiter } from './support.ts'

const AS_UTF8 = '--options=zip:hdrcharset=UTF-8'

let dsh: Dsh
beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows', ...(USES_WINE && { codePage: 936 }) })
})
afterAll(() => dsh?.stop())

test("Git Bash has DSH's ripgrep", async () => {
  const agent = await dsh.createAgent({ mode: 'danger-full-access' })
  expect((await agent.bash("echo $OSTYPE 一个 | rg -o '^(msys|cygwin) .'")).text).toMatch(/ 一\n$/)
})

test("Git Bash's awk keeps CRLF on the way to a file", async () => {
  const agent = await dsh.createAgent({ mode: 'danger-full-access' })
  writeFileSync(join(dsh.workspace, '表.csv'), '姓名,分数\r\n张三,90\r\n')
  expect((await agent.bash("awk 'NR > 1' 表.csv >新.csv; awk -F, '{ print $2 }' 表.csv")).text).toBe('分数\n90\n')
  expect(readFileSync(join(dsh.workspace, '新.csv'), 'utf8')).toBe('张三,90\r\n')
})

describe('Git Bash', () => {
  testCaptures('danger-full-access')
})

if (process.env.DSH_TEST_BUSYBOX) describeBusybox()
else process.stderr.write('Left out: "BusyBox for Windows". Name its file in DSH_TEST_BUSYBOX to run it.\n')

async function open(name: string, mode?: string) {
  const folder = join(dsh.workspace, name)
  fillFolder(folder)
  const agent = await dsh.createAgent({ cwd: dsh.machine.path(folder), mode })
  return { agent, folder, run: async (command: string) => (await agent.bash(command)).text }
}

function testCaptures(mode: string) {
  test('a note says that text from `$(…)` is written without its CRs', async () => {
    const { run, folder } = await open(mode, mode)
    for (const command of [
      'x=$(awk 1 win.js); echo "$x" >new.js',
      'f=win.js; x=$(<"$f"); printf "%s\\n" "${x/add/sum}" >new.js',
      'printf "%s\\n" 头 "$(awk NR!=1 win.js)" 2>/dev/null >new.js',
      `bash -c 'set -euo pipefail; f() { local x; x=$(cat "$1"); echo "$x" >new.js; }; f win.js'`,
      `echo 'x="$(cat win.js)"; echo "$x" >new.js' >s.sh; bash s.sh`,
      'x=$(cat win.js); y=${x/add/sum}; echo "$y" >win.js',
    ]) {
      expect(await run(command)).toMatch(/note: win.js has CRLF line ends/)
      fillFolder(folder)
      expect(await run(command.replaceAll('win.js', 'lf.js'))).toBe('(no output)')
    }
    const values = `a=$(awk NR==1 表.csv); b=$(awk -F, 'NR == 2 { print $1 }' 表.csv); echo "头 $a" "$b" >out; cat out`
    expect(await run(values)).toBe('头 姓名,城市,分数 张三\n')
    expect(await run('x=$(cat none 2>/dev/null) || echo failed; echo "$x" >out')).toBe('failed\n')
  })
}

function describeBusybox() {
  describe('BusyBox for Windows', () => {
    beforeAll(async () => {
      await installBusybox(dsh)
      const agent = await dsh.createAgent()
      await vi.waitUntil(async () => (await agent.command('/shell')).text.includes('without approvals'), 60_000)
    })

    test(
      "everyday commands give the result of bash and GNU's tools, or are refused",
      { timeout: 900_000 },
      async () => {
        const { agent, folder } = await open('日常 a')
        expect(await differingRows(ROWS, (command) => agent.bash(command), folder, join(dsh.folder, 'bash'))).toEqual(
          [],
        )
      },
    )

    test.each(["awk 'FNR > 1' lf.js 表.csv", 'paste lf.js 表.csv'])('%s says that it wrote LF', async (command) => {
      const { run } = await open('line ends')
      expect(await run(`${command} >out 2>/dev/null`)).toMatch(/note: \w+ read the CRLF of 表.csv as LF/)
      expect(await run(`${command.replace('表.csv', 'z.md')} >out; ${command} | wc -l`)).toMatch(/^\d+\n$/)
    })

    testCaptures('workspace-write')

    test("BusyBox's ed, which would save a damaged file, is not there", async () => {
      const { run, folder } = await open('ed')
      const text = await run(`printf '%s\\n' '1s/a/[&]/' w q | ed -s lf.js`)
      expect(text).toMatch(/ed: not found[^]*`sed -i`/)
      expect(outcomeIn(folder, '', 0).changed).toEqual({})
    })

    test('tee says that its file was cut short by a reader that left', async () => {
      const { run } = await open('tee')
      expect(await run('yes | tee all 2>/dev/null | head -1')).toMatch(/^y\n\[note: .* all may lack the rest/)
    })

    test('diff says that only one side has CRLF, also behind a pipe', async () => {
      const { run } = await open('diff')
      expect(await run('diff lf.js win.js | wc -l')).toMatch(/note: win.js has CRLF line ends and lf.js has LF/)
      for (const pair of ['lf.js z.md', 'win.js 表.csv', '--strip-trailing-cr win.js z.md', 'win.js /dev/null'])
        expect(await run(`diff ${pair} | wc -l`)).toMatch(/^\d+\n$/)
    })

    test('a program reads a pipe by name from a file that is gone afterwards', async () => {
      const { run, folder } = await open('pipes')
      const code =
        'for (const a of process.argv.slice(2)) process.stdout.write(fs.readFileSync(a.replace("--in=", "")))'
      writeFileSync(join(folder, 'cat.js'), `const fs = require('fs'); ${code}; process.exitCode = 3`)
      expect(
        await run(`node cat.js <(echo 一) --in=<(sed -n 2p app.log | cut -c12-16) /dev/stdin <<<二; echo $?; ls /tmp/tmp.* 2>&-
          echo 三 | timeout 60 node cat.js /dev/stdin`),
      ).toBe('一\nERROR\n二\n3\n三\n[exit code: 3]')
      expect(await run('tail -f app.log | node cat.js /dev/stdin')).toContain('nothing was run')
    })

    test('comm and join say that their input is not sorted', async () => {
      const { run } = await open('order')
      for (const tool of ['comm', 'join -t,']) {
        expect(await run(`sort 表.csv >a; ${tool} a 表.csv 2>/dev/null`)).toContain('表.csv is not sorted')
        expect(await run(`${tool} a <(sort 表.csv)`)).not.toContain('note')
      }
    })

    test('awk that only deletes a CR gets no note', async () => {
      const { run } = await open('no line ends')
      expect(await run(`awk -F, 'FNR == 2 { gsub(/["\\r]/, "", $3); print $3 }' 表.csv`)).toBe('90\n')
      expect(await run(`awk -F, '{ sub(/\\r$/, "") } FNR == 2 { printf "%s\\r\\n", $3 }' 表.csv >o`)).toBe(
        '(no output)',
      )
    })

    test("a script's own -e takes a path, wget takes a timeout, and an empty name is no denial", async () => {
      const { run } = await open('habits')
      expect(
        await run(
          `echo 'require("fs").writeFileSync(process.argv[3], "ok")' >w.js; node w.js -e /tmp/own; cat /tmp/own`,
        ),
      ).toBe('ok')
      expect(await run('wget -T 3 --tries=1 -qO- no-scheme://x')).toMatch(/not an http or ftp url[^]*exit code: 1]$/)
      expect(await run('name=; "$name" -V')).toMatch(
        /denied\n\[note: that command's name is empty.*\n\[exit code: 127]$/,
      )
    })

    test('wget encodes a URL, and nc -z tells an open port from a closed one', async () => {
      const { run, folder } = await open('server')
      const code = `const server = require('http').createServer((q, r) => r.end(q.url + '\\n'))
        server.listen(0, '127.0.0.1', () => require('fs').writeFileSync('port', String(server.address().port)))`
      writeFileSync(join(folder, 'server.js'), code)
      const probe = 'nc -z 127.0.0.1 $port; echo $?; (echo >/dev/tcp/127.0.0.1/$port) 2>/dev/null; echo $?'
      expect(
        await run(`node server.js & until [ -s port ]; do sleep 0.2; done; port=$(cat port)
          wget -qO- "http://127.0.0.1:$port/?q=好 a%20"; ${probe}; kill $!; wait; ${probe}`),
      ).toBe('/?q=%E5%A5%BD%20a%20\n0\n0\n1\n1\n')
    })

    test('the program has every tool and option that the table says it has', async () => {
      const { run } = await open('options')
      const spellings = (tool: string) =>
        [...optionsOf(tool)]
          .filter(([spelling, { name, support }]) => support === 'has' && spelling.replace(/^--?/, '') === name)
          .map(([spelling, { value }]) => (value === 'required' ? `${spelling} 1` : spelling))
      // The last option is nobody's, so the tool stops before it does anything. Behind `busybox`, a name in a variable is not fitted.
      const probe = (tool: string, options: string) =>
        `t=${tool}; echo; echo "= $t ${options}"; busybox $t ${options} -@ 2>&1`
      const unknownIn = async (probes: string[]) =>
        (await run(`{ ${probes.join('\n')}\n} </dev/null | grep -A1 '^= '`)).split(/^= /m).slice(1)
      const together = await unknownIn(Object.keys(TOOLS).map((tool) => probe(tool, spellings(tool).join(' '))))
      expect(together).toHaveLength(Object.keys(TOOLS).length)
      // Options that exclude each other stop it sooner, and are tried one by one.
      const stopped = together.filter((answer) => answer.includes('\nBusyBox')).map((answer) => answer.split(' ')[0])
      const singly = await unknownIn(stopped.flatMap((tool) => spellings(tool).map((option) => probe(tool, option))))
      expect([...together, ...singly].filter((answer) => /option -- (?!@)/.test(answer))).toEqual([])

      const tools = (await run('busybox --list')).split('\n')
      expect(
        [...Object.keys(TOOLS), ...OTHER_FILE_TOOLS, ...OTHER_TEXT_TOOLS].filter((tool) => !tools.includes(tool)),
      ).toEqual(['column', 'csplit', 'envsubst', 'file', 'gawk', 'numfmt', 'tree', 'zgrep'])
      const primaries = [
        ...PRIMARIES.bare.slice(2),
        ...PRIMARIES.valued.map((name) => `${name} ${{ '-type': 'f', '-newer': '.', '-samefile': '.' }[name] ?? 1}`),
      ]
      expect(await run(`t=find; busybox $t . ${primaries.join(' ')} -nobody 2>&1 | head -1`)).toBe(
        'find: unrecognized: -nobody\n',
      )
    })

    test("/tmp is the conversation's folder for the shell, for Windows programs and for the file tools", async () => {
      const { agent, run } = await open('temp')
      await agent.call('write', {
        file_path: '/tmp/脚本.py',
        content: 'import sys\nopen(sys.argv[1], "w").write("ok")\n',
      })
      expect(await run('python /tmp/脚本.py /tmp/结果.txt; cat "$TEMP/结果.txt"')).toBe('ok')
      expect((await agent.call('read', { file_path: '/tmp/结果.txt' })).text).toContain('ok')
      expect((await agent.call('read', { file_path: '/c/windows/win.ini' })).isError).toBe(false)
      expect(await run('ls -d /c/windows; cd /c && pwd')).toBe('C:/windows\nC:/\n')
    })

    test('a Windows program gets paths as Windows spells them, and other text as it is', async () => {
      const { run, folder } = await open('arguments')
      writeFileSync(
        join(folder, 'a.py'),
        'import sys, os\nprint(*[a.replace(os.environ["TMPDIR"], "TEMP") for a in sys.argv[1:]])',
      )
      expect(await run('python a.py /tmp/x --out=/tmp/y /c/x /dev/null /c /q/x -m /tmp/x a/tmp/x /tmpx')).toBe(
        'TEMP/x --out=TEMP/y C:/x nul /c /q/x -m /tmp/x a/tmp/x /tmpx\n',
      )
      expect(await run(`node -e "fs.writeFileSync(process.argv[1], 'x')" /dev/null; ls | grep -c nul`)).toBe(
        '0\n[exit code: 1]',
      )
      expect(await run('python a.py >(cat)')).toMatch(/nothing was run[^]*file under \/tmp/)
      expect(await run('cmd /c echo hi; python -c "import sys; print(sys.orig_argv[0])"')).toMatch(/^hi\nC:\\[^/]*$/)
    })

    test('a function that hands on its arguments hands on the mapped paths', async () => {
      const { run, folder } = await open('forwarded')
      writeFileSync(join(folder, 'w.js'), 'require("fs").writeFileSync(process.argv.at(-1), "好 /tmp/x\\n")')
      const functions = 'w() { node w.js "$@"; }; run() { "$@"; }; say() { echo "$@"; }; f=/tmp/给2'
      const calls = 'w -o /tmp/给1; w "$f"; run cp /tmp/给1 /tmp/给3; run grep -c /tmp/x /tmp/给1; say /tmp/x'
      expect(await run(`${functions}; ${calls}; cd "$TEMP"; ls 给*`)).toBe('1\n/tmp/x\n给1\n给2\n给3\n')
    })

    test('python3 is found by look-ups, launchers and a #! line', async () => {
      const { run, folder } = await open('python3')
      writeFileSync(join(folder, '好.py'), '#!/usr/bin/env python3\r\nprint("好")\r\n')
      const ways = ['"$(command -v python3)" 好.py', '"$(which python3)" 好.py', 'env A=1 python3 好.py']
      ways.push('echo 好.py | xargs python3', 'find . -name 好.py -exec python3 {} +', './好.py')
      expect(await run(ways.join('; '))).toBe('好\n'.repeat(ways.length))
    })

    test('a script without an extension is translated behind a launcher, where a program still starts', async () => {
      const { run, folder } = await open('launched')
      writeFileSync(join(folder, 'task'), '#!/bin/bash\necho {a,b}$1\n')
      writeFileSync(join(folder, 'batch.cmd'), '@echo %1\r\n')
      expect(await run('echo 1 | xargs ./task; env ./batch 2')).toBe('a1 b1\n2\n')
    })

    test('unzip says that its list hides Chinese names', async () => {
      const { run } = await open('unzip')
      expect(await run('python -m zipfile -c a.zip z.md; unzip -l a.zip | grep -c z.md')).toBe('1\n')
      expect(await run('python -m zipfile -c b.zip 表.csv; unzip -l b.zip | grep 表')).toMatch(/note: this unzip lists/)
    })

    test('an npm shim gets 400 file names, and an argument with a line break', async () => {
      const { run, folder } = await open('shims')
      mkdirSync(join(folder, 'bin'))
      const code = 'process.argv.length + JSON.stringify(process.argv[1])'
      writeFileSync(join(folder, 'bin', 'tool'), `#!/bin/sh\nexec node -p '${code}' "$@"\n`)
      for (const name of ['tool', 'alone'])
        writeFileSync(join(folder, 'bin', `${name}.cmd`), `@node -p "${code}" %*\r\n`)
      const names = `$(seq 400 | sed 's|.*|src/components/file-&.ts|')`
      expect(await run(`PATH="$PWD/bin;$PATH"; tool a; tool ${names}; tool 'a\nb'`)).toBe(
        '2"a"\n401"src/components/file-1.ts"\n2"a\\nb"\n',
      )
      expect(await run(`bin/alone ${names}`)).toMatch(/8,191 characters[^]*exit code: 2/)
    })

    test("rg is DSH's own, and a missing program is named without a line of ours", async () => {
      const { run } = await open('ripgrep')
      expect(await run("rg -n '^.个' z.md; nonesuch 2>&1")).toMatch(/^2:一个，开始。\nash: nonesuch: not found\n/)
    })

    test("make is the one on PATH, and never BusyBox's", async () => {
      const { run, folder } = await open('make')
      writeFileSync(join(folder, 'Makefile'), 'all:\n\t@echo "[$(shell echo a)]"\n')
      expect(await run('make 2>&1 | tail -1')).toMatch(/make: not found\n.*no `make` here/)
      writeFileSync(join(folder, 'src', 'make.cmd'), '@echo own %1\r\n')
      expect(await run('PATH="$PWD/src:$PATH"; make all')).toBe('own all\n')
    })

    test('kill and timeout end the whole tree', async () => {
      const { run, folder } = await open('trees')
      const waiter = nativeWaiter(dsh)
      const started = `until ls ${waiter.command.replace('node ', '')}.* >/dev/null 2>&1; do sleep 0.2; done`
      writeFileSync(join(folder, 'dev.cmd'), `@${waiter.command.replaceAll("'", '"')}\r\n`)
      // The pipe stays open while any of them lives.
      expect(await run(`{ ./dev.cmd & ${started}; kill $!; } | cat; echo ended`)).toBe('ended\n')
      expect(await run('{ timeout 4 ./dev.cmd; echo $?; } | tail')).toBe('124\n')
      expect(await waiter.count()).toBe(0)
      expect(await run('sleep 9 & kill -NONE $! 2>&- || echo 1; kill %1 && echo 2; kill 999999 2>&- || echo 3')).toBe(
        '1\n2\n3\n',
      )
    })

    test("zip and tar -a go to Windows' own tar, and never make a plain tar", async () => {
      const { run, folder } = await open('zip')
      mkdirSync(join(folder, 'System32'))
      writeFileSync(join(folder, 'System32', 'tar.exe'), '#!/bin/sh\necho "$@"\n')
      expect(await run('SYSTEMROOT=$PWD; zip -qr d src -x "*.md"; tar -a -cf d.zip src')).toBe(
        `${AS_UTF8} -a -c -f d.zip --exclude=*.md src\n${AS_UTF8} -a -c -f d.zip src\n`,
      )
      expect(await run('SYSTEMROOT=$PWD/src; tar acf d.zip src 2>/dev/null | cat; ls *.zip 2>/dev/null')).toContain(
        'python -m zipfile',
      )
    })

    test('sed says when its `$` misses a CRLF among mixed line ends, and only then', async () => {
      const { run } = await open('missed')
      for (const command of [
        "sed 's/;$/!/' mixed.txt >a",
        "cat mixed.txt | sed 's/;$/!/' >a",
        "sed -i 's/;$/!/' mixed.txt",
      ])
        expect(await run(command), command).toContain('[note: the input has mixed line ends')
      expect(await run("sed -i 's/;$/!/' win.js lf.js; sed -i 's/b/B/' mixed.txt; sed 's/!$/;/' lf.js >a")).toBe(
        '(no output)',
      )
    })

    test('an edit that would cut a character, or change mixed line ends, leaves the file and says so', async () => {
      const { run, folder } = await open('undone')
      const before = readFileSync(join(folder, 'z.md'))
      for (const launcher of ['', 'ls z.md | xargs '])
        expect(await run(`${launcher}env LC_ALL=C sed -i 's/[，]//g' z.md 2>/dev/null; true`)).toMatch(
          /\[note: sed -i would have cut.*z\.md/,
        )
      expect(readFileSync(join(folder, 'z.md'))).toEqual(before)
      expect(await run(`printf '%s\\n' '--- m' '+++ m' '@@ -1 +1 @@' '-a;' '+b' | patch mixed.txt`)).toMatch(
        /\[note: patch would change/,
      )
      for (const patch of ['patch -p1', 'patch -p1 --dry-run'])
        expect(await run(`printf '%s\\n' 'diff --git a/z.md b/y' 'rename from z.md' | ${patch}`)).toContain('git apply')
      expect(outcomeIn(folder, '', 0).changed).toEqual({})
    })
  })
}
