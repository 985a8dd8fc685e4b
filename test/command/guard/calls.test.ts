// The guard in real shells. PATH holds only stand-ins, and no test sends the builtin kill a process that it did not start.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { analyse } from '../../../src/command/analysis.ts'
import { needsProtection } from '../../../src/command/guard/pass.ts'
import { realShell } from '../../shell/real-shells.ts'
import { fitted, PROTECTION } from '../fitting.ts'
import { STAND_INS, withOnly, writeStandIns } from './stand-ins.ts'

const WIPE = /\[note: refused by safetyGuard.* recursively delete .*\]\n(?:\[note.*\n)*\[exit code: 126\]$/
const KILL =
  /\[note: refused by safetyGuard.* end DSH itself .* job_kill.* port.*\]\n(?:\[note.*\n)*\[exit code: 126\]$/

async function shellWithStandIns(name: string, config: object) {
  const shell = await realShell(name, config)
  const bin = writeStandIns(join(shell.home, '.bin'))
  for (const tool of ['env', 'xargs', 'cat', 'bash', 'sleep']) symlinkSync(`/usr/bin/${tool}`, join(bin, tool))
  const run = async (command: string) => (await shell.run(`${withOnly(bin)}\n${command}`)).text
  const found = await run(STAND_INS.map((program) => `command -v ${program}`).join('; '))
  expect(found).toBe(STAND_INS.map((program) => `${bin}/${program}\n`).join(''))
  return { run, bin, home: shell.home }
}

describe.each([
  ['bash', 'never'],
  ['bash', 'always'],
  ['zsh', 'never'],
  ['zsh', 'always'],
])('%s, persistent: %s', (name, persistent) => {
  test('runs what comes before a fatal command, and neither it nor what follows', async () => {
    const { run, bin } = await shellWithStandIns(name, { persistent })
    for (const [command, refusal] of [
      ['rm -rf ~', WIPE],
      ['rm -rf "$UNSET/"* 2>/dev/null || true', WIPE],
      [`'${bin}/rm' -rf ~`, WIPE],
      ['A=1 command env B=2 \\rm -rf ~', WIPE],
      ['sudo -u root rm -rf ~', WIPE],
      ['for d in ~; do if rm -r "$d"; then echo after; fi; echo after; done', WIPE],
      ['clean() { rm -rf "$1"; echo after; }; outer() { clean ~; echo after; }; outer &>/dev/null', WIPE],
      ['true | rm -rf ~ | cat', WIPE],
      ['( (rm -rf ~; echo after); echo after >&2 ) | cat', WIPE],
      ['x=$(rm -rf ~ 2>&1)', WIPE],
      ['(set -e; rm -rf ~) || echo after', WIPE],
      ['line="rm -rf ~"; eval "$line"', WIPE],
      ['rm -rf ~\nif then', WIPE],
      ['RM=rm; $RM -rf "$UNSET/"* 2>/dev/null | cat', WIPE],
      ['run() { "$@"; }; true && run env A=1 rm -rf ~', WIPE],
      ['cd; rm -rf .bin/* "$HOME"/*', WIPE],
      ['x=`eval "rm -rf ~"`', WIPE],
      ["bash -c 'rm -rf ~; echo after' 2>/dev/null", WIPE],
      ['exec 2>/dev/null; rm -rf ~/*.none ~', WIPE],
      ['cmd /c "rd /s /q $HOME"', WIPE],
      ['pkill -f node >/dev/null 2>&1', KILL],
      ['{ killall node; } 2>&-', KILL],
      ['taskkill //F //IM node.exe', KILL],
      [`echo ${process.pid} | xargs -I{} taskkill /F /PID {}`, KILL],
    ] as const) {
      if (name === 'zsh' && /if then|none|cd; |UNSET\/"\* 2>\/dev\/null \| /.test(command)) continue
      const text = await run(`echo before\n${command}\necho after`)
      expect.soft(text, command).toMatch(refusal)
      expect.soft(text, command).toMatch(/^before\n/)
      expect.soft(text, command).not.toMatch(/after|ran /)
    }
  })

  test('refuses literal PowerShell before anything runs', async () => {
    const { run } = await shellWithStandIns(name, { persistent })
    expect(await run('echo before; powershell -c "Get-Process node | Stop-Process"')).toMatch(
      /^Error: refused.*end DSH/,
    )
  })

  test('changes nothing about a command that it lets through', async () => {
    const [on, off] = [
      await shellWithStandIns(name, { persistent }),
      await shellWithStandIns(name, { persistent, safetyGuard: false }),
    ]
    for (const command of [
      'd="a b"; rm -rf "$d" $d ""; echo "$? $_"',
      'echo "rm -rf ~"; cat <<E\nrm -rf ~; pkill node\nE\n# rm -rf /',
      'false && rm -rf ~; echo next',
      'rm -rf "$PWD/x"; command -v rm; type pkill',
      // With or without the guard, a persistent bash can lose a signal that comes before its child has started.
      'sleep 20 & pid=$!; sleep 0.3; kill $pid; wait $pid 2>/dev/null; echo $?',
      '(set -eu; IFS=_; pkill -f webpack; kill -0 $$; kill -0 "$((4194000))" 2>/dev/null || echo gone)',
      '(set -e; kill -0 "$((4194000))" 2>/dev/null; echo unreached); echo $?',
      'echo 12 13 | xargs -n1 taskkill /PID',
      'echo in | { rm -rf "$PWD/x"; cat; }',
      '(HOME=$PWD/new; rm -rf "$HOME" ~/)',
      '(rm() { echo "mine $*"; }; rm -rf ~)',
      'f() { rm -rf "$1"; }; bash -c "$(typeset -f f); f x"',
      'alias pkill="echo aliased"',
      'pkill -f webpack; unalias -a',
      '(exit 155)',
      'out=build; rm -r "$out"; bash -c "exit 155"',
      '(readonly folders=a word=b line=c lower=d; rm -rf "$folders")',
      'E=echo; $E rm -rf ~; [ -x "$(command -v rm)" ] && echo found',
      'line="rm -f x"; eval "$line; false"; echo $?; [ -x "$(command -v rm)" ] && echo found',
      'rm -rf "$PWD"/.bin/p* .bin/k*; ! rm -r .bin/s*',
      'S=sleep; $S 20 & sleep 0.2; kill $!; wait $! 2>/dev/null; echo $?',
      'for c in break; do $c; echo rm; done',
      `(trap 'rm -rf "$PWD/tmp"' EXIT; echo body)`,
    ]) {
      const [guarded, plain] = [await on.run(command), await off.run(command)]
      expect.soft(guarded.replaceAll(on.home, '~'), command).toBe(plain.replaceAll(off.home, '~'))
    }
  })
})

describe('the text that is sent', () => {
  const guarded = async (text: string) => (await fitted(text, 'bash', { protection: PROTECTION })).text

  test.each(['ls -la', 'npm run build', 'docker run --rm x', 'git rm-x', 'npx kill-port 3000'])(
    'costs no look at the disk for %s',
    async (command) => expect(needsProtection(await analyse(command))).toBe(false),
  )

  test.each([
    'rm -rf node_modules dist/cache',
    'rm -f *.o /tmp/x',
    'git rm -r ~',
    'sudo docker rm -f $ID',
    'command -v pkill',
    'kill 78; kill -9 %1 $!',
    'echo rm -rf ~',
    'cmd /c npm run build; git branch del',
  ])('stays as it is for %s', async (command) => expect(await guarded(command)).toBe(command))

  test.each([
    ['kill 77', '@kill 77'],
    ['kill -9 -1', '@kill -9 -1'],
    ['cd /home && A=1 rm -rf ann', 'cd /home && A=1 @rm -rf ann'],
    ['echo "说明 $(kill $PPID)"', 'echo "说明 $(@kill $PPID)"'],
    ['A=1 rm -rf "$d"/*.o', `if __dsh_is_far -rf "$d"/'*'; then A=1 rm -rf "$d"/*.o; else A=1 @rm -rf "$d"/*.o; fi`],
    ['rm -rf .* */', '@rm -rf .* */'],
    ['eval "kill 77"', "eval '@kill 77'"],
    ['pgrep node | xargs -r kill', 'pgrep node | __dsh_guard_input xargs -r kill'],
  ])('has one more word for %s', async (command, sent) => {
    expect(await guarded(command)).toBe(sent.replace('@', '__dsh_guard '))
  })
})
