import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { refuseBashOnly, refuseNonAscii } from '../../src/command/bash-only.ts'

const lines = (text: string) => text.trim().replaceAll('§', '$').split('\n')
const refusalOf = (command: string, refuse: (text: string) => Promise<void> = refuseBashOnly) =>
  refuse(command).then(
    () => '',
    ({ message }) => message as string,
  )

/** `§` stands for the dollar sign of a `${`. */
const BASH_ONLY = lines(String.raw`
mkdir d{1,2}; ls
echo {1..3}
cp file{,.bak}; ls
echo "$(echo a{b,c})"
for n in {1..2}; do echo $n; done
eval 'echo {a,b}'
a=(1 2); echo §{a[1]}
a[0]=1; echo $a
x=a; x+=b; echo $x
x=3; ((x>2)) && echo big
for ((i=0;i<2;i++)); do echo $i; done
echo $[1+2]
x=; [[ -n $x ]] && echo set
x='a b'; [[ $x == 'a b' ]] && echo same
[[ abc == "a*" ]] && echo same
p='a*'; [[ abc == "$p" ]] && echo same
[[ fine == fi* ]] && echo same
[[ abc =~ "a.c" ]] && echo matched
[[ b > a ]]; ls
[[ -v HOME ]] && echo set
[[ "" -eq 0 ]] && echo zero
[[ -n a && ( -z b || -n c ) ]] && echo yes
[ -v HOME ] && echo set
cat <<<text
echo $"text"
echo $'\e[0m'
x=abc; echo §{x^^}
x=abc; echo §{x/#a/Z}
x=abc; echo §{x@Q}
x=y y=1; echo §{!x}
set -- aa bb cc; echo "§{@:2}"
set -- aa bb; echo §{#@}
echo $(<file)
mkdir d && cd $_ && basename "$PWD"
false | true; echo §{PIPESTATUS}
SECONDS=05; echo $SECONDS
echo $UID
echo §{OSTYPE%%-*}
echo ~+ | grep -c /
echo a |& cat
echo a &>>log; cat log
exec {fd}>log; echo ok
time { echo a; }
case a in a) echo 1 ;& b) echo 2 ;; esac
my-f() { echo f; }; my-f
declare -i n=1+1; echo $n
mapfile list <file; echo $list
mkdir d; pushd d >/dev/null; ls
shopt -s nullglob; echo *.none
read -ra words <file; echo $words
printf -v x %s a; echo $x
printf '%q\n' 'a b'
echo -e '\u0041'
f() { local -r x=1; echo $x; }; f
type -t cd
touch .hidden; echo .*
echo PREFIX=~/bin
exec 3>&1; echo a >&3-
[[ -n a || -n "$(touch made)" ]]; ls
trap 'echo {a,b}' EXIT
x=abc; echo §{x~}
`)

const PORTABLE = lines(String.raw`
echo '{a,b}' "{1..3}" \{a,b\} {} {a} @{u} HEAD^{tree}
find . -name file -exec echo {} \;
awk '{ n += $1 } END { print n, $1 }' file
echo 'a=(1) [[ x ]] <<< |& declare $_ pushd'
echo declare shopt time select # x+=1 {a,b}
[[ -f file && ! -d file ]] && echo file
x='a b'; [[ -n "$x" && "$x" == 'a b' ]] && echo same
x=; [[ -z "$x" || "$x" != y ]] && echo empty
x=abc; echo §{x//b/Z} §{x:1:1} §{x#a} §{x%c} §{#x} §{y:-d} §{x: -1}
set -- a b; echo "$@" $# "§{@:-none}" "$*"
n=1; n=$((n + 1)); echo $((n += 2)) $((2 ** 3))
set -euo pipefail; false | true || echo failed
cat <(echo a); echo b &>/dev/null
function f { local x=1; echo $x; }; f
pushd() { cd "$1"; }; pushd /; pwd
UID_MIN=1 my_=2; echo $UID_MIN $my_
printf '%s 100%%q\n' -v; printf '%s\n' '\u0041'
echo $'a\tb\033\\e'
while IFS= read -r line; do echo "$line"; done <file
( (echo a); echo b )
echo file | grep -v other
echo file | grep 'f.*' | sed s/.*/x/; case .a in .*) echo dot ;; esac
export x=~/a; echo $x
`)

describe.skipIf(process.platform !== 'linux')('beside real bash and real BusyBox', () => {
  function run(argv: string[], command: string) {
    const cwd = mkdtempSync(join(tmpdir(), 'bash-only-'))
    writeFileSync(join(cwd, 'file'), '1 2\n')
    const { stdout, status } = spawnSync(argv[0], [...argv.slice(1), '-c', command], { cwd, encoding: 'utf8' })
    rmSync(cwd, { recursive: true })
    return { stdout, status }
  }

  test.each([...BASH_ONLY, '[[ -f file &&\n-f file ]] && echo yes'])(
    '%s is refused, and ash would do something else',
    async (command) => {
      expect(await refusalOf(command)).toMatch(/nothing was run\.\n- `.+`: (?!it has a syntax error)/)
      expect(run(['busybox', 'ash'], command)).not.toEqual(run(['bash', '--norc'], command))
    },
  )

  test.each([...PORTABLE, "cat <<'END'\n{a,b} ${x[0]} ((\nEND", 'cat <<END\n{"a":1,"b":[2]}\nEND'])(
    '%s passes, and ash does the same',
    async (command) => {
      expect(await refusalOf(command)).toBe('')
      expect(run(['busybox', 'ash'], command)).toEqual(run(['bash', '--norc'], command))
    },
  )
})

test('one refusal names each kind of construct once, with the POSIX way', async () => {
  expect((await refusalOf("mkdir d{1,2} e{1,2}\nsh -c 'cat <<<x'")).split('\n')).toEqual([
    "this shell is BusyBox's ash, not bash, so nothing was run.",
    '- `{1,2}`: braces are not expanded; write each word out, or use `$(seq 1 5)`',
    '- `<<<x`: write `printf \'%s\\n\' "$text" | command`, or a heredoc',
  ])
})

test.each([
  ['mkdir -p /c/work/x', true],
  ['echo a >"/d/my files/a"', true],
  ["bash -c 'echo {a,b}'", true],
  ["bash <<'END'\necho {a,b}\nEND", true],
  ['sed /a/d file; cmd /c dir; ls a/b/c', false],
])('only on Windows, %j is refused: %s', async (command, isRefused) => {
  const onWindows = await refusalOf(command, (text) => refuseBashOnly(text, true))
  expect([await refusalOf(command), onWindows !== '']).toEqual(['', isRefused])
})

test('what cannot be checked is refused, so that its first lines do not run', async () => {
  expect(await refusalOf('mkdir d{1,2}\nif then')).toContain('syntax error')
})

test.each([
  ['mkdir 中文', true],
  ['git commit -m "修复"', true],
  ['echo hi >说明.txt', true],
  ['echo "$(cat 说明.txt)"', true],
  ['echo 中文 >a.txt # 注释', false],
  ["cat >a.txt <<'END'\n中文\nEND", false],
])('a build without Unicode: %s is refused: %s', async (command, isRefused) => {
  expect(/busybox64u/.test(await refusalOf(command, refuseNonAscii))).toBe(isRefused)
})
