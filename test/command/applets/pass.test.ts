import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { applets } from '../../../src/command/applets/pass.ts'
import { offerRipgrep } from '../../../src/command/applets/ripgrep.ts'
import { optionsOf, TOOLS } from '../../../src/command/applets/table.ts'
import { singleQuote } from '../../../src/command/script.ts'
import { fitted, type TARGETS } from '../fitting.ts'

/** Versions, licences and help, and a range that cut's help spells like an option. */
const NO_WORK = /-V$|^(?:cmp|diff|file|patch) -v|^gzip -L|^(?:gzip|envsubst|pgrep) -h|^cut -M/

const onWindows = async (command: string) =>
  (await fitted(command, 'ash on Windows', {}, [applets])).text.replace(/__dsh_(?:run|exec) /g, '')

function scratch(files: Record<string, string | Buffer> = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'applets-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text)
  const run = (shell: string, script: string) =>
    spawnSync(shell, shell === 'busybox' ? ['ash'] : [], {
      cwd,
      input: script,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, LANG: 'C.UTF-8' },
    })
  return { cwd, run, read: (name: string) => readFileSync(join(cwd, name), 'utf8') }
}

async function codeFor(command: string, target: keyof typeof TARGETS) {
  const { prelude, text } = await fitted(command, target, {}, [applets])
  return `${prelude}\n${text}`
}

test.each([
  'ls -la src | head -20',
  'grep -rn "TODO\\|标题" src | sort | uniq -c',
  "grep -E '^import .* from' a.js",
  "sed -n '10,20p' a.js; sed -E 's/([^,]+),.*/\\1/' a.csv",
  'awk -F, -v n="$n" \'$2 > n { print $1 }\' a.csv',
  'for f in *.js; do cat "$f"; head -n "$n" "$f"; done > /dev/null',
  "find . -name '*.ts' -exec grep -l x {} + | xargs wc -l",
  'grep /tmp/x log; sed /c/d log; echo /tmp/x; case $a in /tmp/*) ;; esac; [ "$a" = /tmp ]',
  'rg /tmp/x src; git grep -n /c/x; git commit -m /tmp/x; docker run -w /tmp/x i; cmd /c dir',
  'route=/c/x; curl "localhost$route"',
  'grep() { :; }; grep -z x',
  'stat -f %z a || date -v-1d',
])('stays as it is: %s', async (command) => {
  expect(await onWindows(command)).toBe(command)
})

test.each([
  ["cat /c/x '/d/a b' >/tmp/o", `cat C:/x 'D:/a b' >"\${__dsh_tmp}"/o`],
  ['rg /tmp/x "/tmp/in"', 'rg /tmp/x "${__dsh_tmp}/in"'],
  ['curl -o /dev/null -F f=@/c/x /e/1', 'curl -o nul -F f=@C:/x "$(__dsh_drive e)"/1'],
  ['OUT=/tmp/o node a.js', 'OUT="${__dsh_tmp}"/o node a.js'],
  ['d=/tmp/a; rm -r $d', 'd="${__dsh_tmp}"/a; rm -r "$d"'],
  ['cat "${1:-/tmp/a}"', 'cat "$(__dsh_path "${1:-/tmp/a}")"'],
])('paths: %s', async (command, expected) => {
  expect(await onWindows(command)).toBe(expected)
})

test.each([
  ['sort -R a', /no -R\. Use shuf/],
  ['ls a | xargs realpath --relative-base=.', /realpath is BusyBox's, which has no --relative-base/],
  ['pgrep -f server.js', /cannot see other programs' arguments/],
  ['find . -exec grep -zZl x {} +', /rg -U/],
  ['timeout 5 env A=1 tr ， , <a', /Write `sed/],
  ["sed 's/[0-9]*/-/g' a", /inside a character/],
  ["sed 's/\\b[a-z.]*/x/' a", /only ASCII words/],
  ["awk -F '' '{ print NF }' a", /split into bytes/],
  ['TZ=Asia/Nowhere date', /does not know the zone/],
  ['sed s/a/b/2g a', /a number or g/],
  ['TZ=Asia/Shanghai stat -c %y a', /only by its offset/],
  ['awk -v FPAT=x 1', /no FPAT/],
  ['awk \'{ print strftime("%V") }\'', /Use date/],
  ['split --numeric-suffixes=1 a', /takes no value/],
  ["sed '/a/,/b/p; 2{//d}' a", /Write the pattern out/],
  ["sed '/a/,/b/{//!s/x/y/;t;d}' a", /t and T/],
  ["sed '/a/,/b/{2d;//p}' a", /Write the pattern out/],
  ["sed '0,/a/c b' a", /with `c`/],
  ["sed '/a/d;1~2p' a", /goes wrong beside/],
  ["sed '1~2{N;d}' a", /goes wrong beside/],
  ["sed '1~2,5p' a", /part of a range/],
  ['sed -i 2q a', /no `q`/],
  ['tar czf o.tgz a -C b c', /one -C/],
  ['sort -k2.1,2.4 -o a a', /ends inside a field/],
  ['tar cJf a.tar.xz a', /only with -z or -j/],
  ['sed -i s/foo/src/app/ a', /need a backslash/],
  ["sed -i 's/(foo)/\\1x/' a", /no group 1/],
  ["sed -i '2a ' a", /has no text/],
  ["sed -i '$i\\' a", /has no text/],
  ["sed -E 's/(^|,)[^,]*/x/3' a", /nth match/],
  ["grep '[:space:]' a", /malformed/],
  ["cut -d'\\t' -f1 a", /one ASCII character/],
  ['cut -d， -f1 a', /awk -F/],
  ['cut -fa --complement a', /a list/],
  ["sort -t', ' -k2,2n -k1 a", /one ASCII character/],
  ["tr -d '\\r' a >b", /< FILE/],
  ["tr -cd 'a-z_-.'", /runs backwards/],
  ['numfmt --round=up', /It has --to --field/],
  ["awk '{ a[$1][$2] = 1 }' a", /arrays of arrays/],
  ["sed 's/a/\\U&/w o' a", /takes no w/],
  ['xargs -L1 -I{} echo', /takes no -n/],
  ['{ grep -m1 x; cat; } <a', /swallow lines/],
  ["(sed '/^$/q' >head; cat) <a", /swallow lines/],
  ['csplit a 10', /one `\/pattern\/`/],
])('is refused: %s', async (command, advice) => {
  await expect(onWindows(command)).rejects.toThrow(advice)
})

test('later lines keep their numbers', async () => {
  const command = "awk '\n{ print length($0) }\n' a |\nsed -e 's/./x/\np'\nlast"
  expect((await onWindows(command)).split('\n')).toHaveLength(command.split('\n').length)
})

test('any words give a result or a refusal, and never another error', async () => {
  const tool = fc.constantFrom(
    ...Object.keys(TOOLS),
    ...Array(8).fill(['grep', 'grep -P', 'sed', 'sed -E', 'awk', 'find']).flat(),
  )
  const piece = fc.constantFrom(
    ...'-\\/[](){}^$.*+?|,;:=%"0123aeiosyPdf中 \n',
    '[:alpha:]',
    '\\x',
    '-printf',
    '-regex',
    's/',
    'length',
  )
  const word = fc.array(piece, { maxLength: 9 }).map((pieces) => singleQuote(pieces.join('')))
  for (const [name, words] of await fc.sample(fc.tuple(tool, fc.array(word, { maxLength: 3 })), {
    seed: 5,
    numRuns: 3000,
  })) {
    const command = `${name} ${words.join(' ')}`
    expect(await onWindows(command).then(() => 'nothing was run', String), command).toContain('nothing was run')
  }
})

describe.skipIf(process.platform !== 'linux')("beside GNU's tools", () => {
  test("the table accounts for every letter that GNU's tool takes", () => {
    const { run } = scratch()
    const unlisted = Object.keys(TOOLS).flatMap((tool) => {
      const help = tool.endsWith('awk') ? '' : run('bash', `${tool} --help`).stdout
      const letters = [...help.matchAll(/^ {1,8}-(\w)\b(?:, -(\w)\b)?/gm)].flatMap(([, ...found]) =>
        found.filter(Boolean),
      )
      const isListed = (letter: string) => optionsOf(tool).has(`-${letter}`) || TOOLS[tool].lacks?.includes(letter)
      return letters
        .filter((letter) => !isListed(letter) && !NO_WORK.test(`${tool} -${letter}`))
        .map((letter) => `${tool} -${letter}`)
    })
    expect(unlisted).toEqual([])
  })

  /** The commands that give another output in BusyBox than with GNU's tools, and the share of those that are not refused. */
  async function compareOnLines(uses: string[], pattern: fc.Arbitrary<string>, units: string[]) {
    const samples = await fc.sample(fc.tuple(fc.constantFrom(...uses), pattern), {
      seed: 23,
      numRuns: Number(process.env.DSH_TEST_PROGRAMS ?? 300),
    })
    const line = fc.string({ unit: fc.constantFrom(...units), maxLength: 7 })
    const { run } = scratch({ lines: `${(await fc.sample(line, { seed: 1, numRuns: 40 })).join('\n')}\n` })
    const pairs: string[][] = []
    for (const [shape, regex] of samples) {
      const command = `${shape.replace('§', () => regex)} lines`
      await codeFor(command, 'ash').then(
        (code) => pairs.push([command, code]),
        () => {},
      )
    }
    const outputs = (shell: string, side: number, head = '') =>
      run(shell, head + pairs.map((pair) => `${pair[side]}; echo §`).join('\n')).stdout.split('§')
    const [gnu, ours] = [outputs('bash', 0), outputs('busybox', 1, "alias sed='busybox sed' grep='busybox grep'\n")]
    const differing = pairs.filter((_, index) => gnu[index] !== ours[index]).map(([command]) => command)
    return { differing, share: pairs.length / samples.length }
  }

  test(
    "seeded patterns match the same characters in BusyBox's sed and grep as in GNU's",
    { timeout: 300_000 },
    async () => {
      const atom = fc.constantFrom(
        ...'a,，一丁é😀.',
        '\\.',
        '\\w',
        '\\W',
        '\\s',
        '\\S',
        '[^a]',
        '[^，]',
        '[a，😀]',
        '[]^-]',
        '[^一é,]',
        '[[:alpha:]]',
        '[^[:space:]]',
      )
      const repeat = fc.constantFrom('', '', '', '*', '+', '?', '{2}', '{1,2}')
      const run = fc.array(fc.tuple(atom, repeat), { minLength: 1, maxLength: 2 }).map((items) => items.flat().join(''))
      const pattern = fc
        .tuple(fc.constantFrom('(§)§', '^(§)§', '§(§)$', '(§|§)', '(§)(§)'), run, run)
        .map(([shape, ...runs]) => shape.replace(/§/g, () => runs.pop()))
      const uses = ["sed -E 's/§/<\\1>/'", "sed -E 's/§/<&>/g'", "grep -oE '§'", "grep -cE '§'", "grep -nxE '§'"]
      const { differing, share } = await compareOnLines(uses, pattern, [...'aa,，一丁é😀. \u3000^]—'])
      expect(differing).toEqual([])
      expect(share).toBeGreaterThan(0.9)
    },
  )

  test("seeded patterns find the same ends of words as GNU's, or are refused", { timeout: 300_000 }, async () => {
    const word = fc.constantFrom('a', 'ab', '一', '[ab]+', '\\w+', '\\w{2}', '(a|b一)', 'a\\w*', 'a b', '(a)+')
    const shape = fc.constantFrom(
      ...String.raw`\b§\b \<§\> \b§ §\> \b§\b.* .*\b§ \b§\b.*\b§\b \b§\b|\b§\b (\b§\b) \b§|§ §\b\s*§ ,\b§ \b§\b[^,]*, §\b§`.split(
        ' ',
      ),
    )
    const pattern = fc.tuple(shape, word, word).map(([text, ...words]) => text.replace(/§/g, () => words.pop()))
    const uses = ["sed -E 's/§/<&>/'", "sed -E 's/§/<&>/g'", "sed -E 's/§/<&>/2'", "sed -nE '/§/p'", "grep -nE '§'"]
    const { differing, share } = await compareOnLines(uses, pattern, [...'aaab一一 ,，', 'a b', 'ab'])
    expect(differing).toEqual([])
    expect(share).toBeGreaterThan(0.7)
  })

  test("seeded anchors in repeated groups match the same lines as GNU's", { timeout: 300_000 }, async () => {
    const group = fc.constantFrom('(a+(,|$))', '((^|,)a)', '(^一|a)', '(,a|.$)', '((^|,)[^,]*)', '(a(b|$){2})')
    const count = fc.constantFrom('{2}', '{3}', '+', '*', '?', '{2,}', '{1,2}', '{0,2}', '{2,3}')
    const pattern = fc
      .tuple(fc.constantFrom('', '^'), group, count, fc.constantFrom('', '$', 'b'))
      .map((parts) => parts.join(''))
    expect(await compareOnLines(["grep -nE '§'"], pattern, [...'aaa,,b一'])).toEqual({ differing: [], share: 1 })
  })

  test("seeded addresses choose the same lines as in GNU's sed, or are refused", { timeout: 300_000 }, async () => {
    const ends = ['/^a/', '/b$/', '/^$/', '/一/']
    const range = fc
      .tuple(fc.constantFrom(...ends, '0', '1', '4', '9'), fc.constantFrom(...ends, '2', '9', '+2', '$'))
      .filter(([from, to]) => from !== '0' || to.startsWith('/'))
      .map((pair) => pair.join(','))
    const address = fc.oneof(range, range, fc.constantFrom(...ends, '1', '3', '$', '1~2', '0~3', '5~4'))
    const command = fc.constantFrom(
      'd',
      'p',
      '=',
      's/$/!/',
      'a x',
      'i y',
      'c z',
      '{//!d}',
      '{//d;p}',
      '{n;d}',
      '{N;s/\\n/+/}',
    )
    // With no pattern before it, `//` is an error in both.
    const statement = fc
      .tuple(address, fc.constantFrom('', '', '!'), command)
      .filter(([where, , what]) => where.includes('/') || !what.includes('//'))
      .map((parts) => parts.join(''))
    const script = fc.array(statement, { minLength: 1, maxLength: 2 }).map((lines) => lines.join('\n'))
    const { differing, share } = await compareOnLines(["sed '§'", "sed -n '§'"], script, [...'ab一 '])
    expect(differing).toEqual([])
    expect(share).toBeGreaterThan(0.7)
  })

  test.each([
    ["sed -e 's/^.一/,/' -e '§'", 's/a/b/ s/a.\\(b\\)/\\1&/2p 2,4{s/b/c/g;p} /a/,+1!d y/ab/ba/ $!N;s/\\n/,/'],
    ["sed -E '§'", 's/(一|a).+b{1,2}/\\1/g /[^a一]b/I{h;G} 0,/./s//x/ 2i\\一 $a\\ s|.|\\||3'],
    ["grep -n '§'", '\\(一.\\)\\{1,2\\}b* ^[^a,]\\+一$ a\\|[[:alpha:]].'],
    ["grep -nE '§'", '(一.|a){1,2}b* ^[^a,]+一?$ \\w[[:alpha:]].'],
  ])(
    "seeded slips of the pen in %s give GNU's result or error, or are refused",
    { timeout: 300_000 },
    async (use, scripts) => {
      const slipped = fc
        .tuple(
          fc.constantFrom(...scripts.split(' ')),
          fc.nat(),
          fc.nat(1),
          fc.constantFrom('', ...' /\\;,!{}()[]*+?|^$&#012abdgp'),
        )
        .map(([script, at, drops, added]) => [...script].toSpliced(at % (script.length + 1), drops, added).join(''))
      const { differing, share } = await compareOnLines([use], slipped, [...'aab一, '])
      expect(differing).toEqual([])
      expect(share).toBeGreaterThan(0.3)
    },
  )

  test("Git Bash's sed -i keeps each file's line ends, also behind find", async () => {
    const { run, read, cwd } = scratch({ 'a b': '一;\r\n二;', lf: '一;\n', mixed: '一;\r\n二;\n' })
    const command = `find . -type f -exec sed -i.old 's/;$/。/; 1i 头' {} +; sed -i 's/二./三/' 'a b'; rm mixed.old lf.old`
    expect(run('bash', await codeFor(command, 'msys'))).toMatchObject({ status: 0, stderr: '' })
    expect(readdirSync(cwd).map(read)).toEqual(['头\r\n一。\r\n三', '一;\r\n二;', '头\n一。\n', '头\n一;\r\n二。\n'])
  })

  test("Git Bash's sed -i works in a function that is copied to another shell", async () => {
    const { run, read } = scratch({ a: '一;\r\n' })
    const command = `f() { sed -zi 's/;/。/' "$1"; }; export -f f; echo a | xargs bash -c 'f "$0"'`
    expect(run('bash', await codeFor(command, 'msys'))).toMatchObject({ status: 0, stderr: '' })
    expect(read('a')).toBe('一。\r\n')
  })

  test.each([
    ['sed s/一/二/ crlf lf >out', '二;\r\n\r\n三;\n'],
    ['cat crlf | grep -v 二 | tee out', '一;\r\n\r\n'],
    ["awk '{ print }' crlf >out", '一;\r\n\r\n'],
    ['awk \'$1 == "一;"\' crlf lf >out', '一;\r\n'],
    ['awk \'$1 == "一;" { print NR }\' crlf >out', '1\n'],
    ["sed 's/;$//' crlf >out", '一\r\n\r\n'],
    ["sed 's/;$//' lf >out", '三\n'],
    ["grep -v '^$' crlf >out", '一;\r\n'],
    ["grep 'x$' crlf >out || echo $? >out", '1\n'],
    ["grep -c ';$' crlf >out", '1\n'],
    ["n=$(grep -c $'\\r' crlf); echo $n >out", '2\n'],
  ])("Git Bash's tools keep line ends in %s", async (command, expected) => {
    const { run, read } = scratch({ crlf: '一;\r\n\r\n', lf: '三;\n' })
    // As those of Git for Windows do, these drop each CR unless they are told not to.
    const standIns = ['sed', 'grep', 'awk'].map(
      (tool) => `${tool}() {
        case $1 in -b | -U | -vBINMODE=rw | *getline*) command ${tool} "$@"; return ;; esac
        local words=("\${@/#crlf/copy}"); tr -d '\\r' <crlf >copy; tr -d '\\r' | command ${tool} "\${words[@]}"
      }`,
    )
    const script = `${standIns.join('\n')}\n{ ${await codeFor(command, 'msys')}\n} </dev/null`
    expect(run('bash', script).stderr).toBe('')
    expect(read('out')).toBe(expected)
  })

  test("Git Bash's sed -i puts back a file whose UTF-8 it broke, and edits one that never was UTF-8", async () => {
    const { run, read, cwd } = scratch({ utf8: '一个\r\n', gbk: Buffer.from([0xd6, 0xd0, 0x61]) })
    const { status, stderr } = run('bash', await codeFor("LC_ALL=C sed -i 's/^.//' utf8 gbk", 'msys'))
    expect([status, stderr]).toEqual([1, expect.stringContaining('did not change: utf8.')])
    expect(readdirSync(cwd).map(read)).toEqual(['\ufffda', '一个\r\n'])
  })

  test.each(['bash', 'zsh', 'busybox'])("%s gets DSH's ripgrep unless it has one", (shell) => {
    const { run, cwd } = scratch()
    const [own, plain, single] = ['own/rg', '目 录/rg', 'one/dsh-rg'].map((name) => {
      mkdirSync(join(cwd, name, '..'))
      writeFileSync(join(cwd, name), `#!/bin/sh\necho ${name} "$@"`, { mode: 0o755 })
      return join(cwd, name)
    })
    const script = [
      ['/none', plain],
      ['/none', single],
      [join(own, '..'), plain],
    ].map(([path, offered]) => `(PATH=${path}; ${offerRipgrep(offered)}; rg x)`)
    expect(run(shell, script.join('\n')).stdout).toBe('目 录/rg x\none/dsh-rg x\nown/rg x\n')
  })
})
