// What a Windows user has under the default permission and with no setting: PowerShell, and BusyBox if it starts.
import { appendFileSync, cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { longestPowerShellPause } from '../../src/command/pauses/powershell.ts'
import { busyboxContract, clickTest, deniedWrite } from '../support/busybox-contract.ts'
import { bash, runNode, startDsh, tool, USES_WINE, type Dsh } from '../support/index.ts'
import { profileFolder } from '../support/install/home.ts'
import { confines, putOnFat } from './lab/sandbox.ts'

const BUSYBOX = process.env.DSH_TEST_BUSYBOX
const pwsh = (command: string) => tool('pwsh', { description: 'Run', command })
const shellsIn = (names: string[]) => names.filter((name) => /^(bash|pwsh)$/.test(name)).sort()

let dsh: Dsh
let installed: string
beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows', powershell: true, ...(USES_WINE && { codePage: 936 }) })
  installed = join(dsh.folder, 'tools', 'busybox.exe')
  const folder = dsh.machine.path(join(installed, '..'))
  await dsh.evaluate((_ctx, added) => void (process.env.PATH = `${added};${process.env.PATH}`), folder)
})
afterAll(() => dsh?.stop())

async function install(program: string, signature = '') {
  rmSync(installed, { force: true })
  cpSync(program, installed)
  appendFileSync(installed, signature)
  await dsh.evaluate((ctx) => ctx.get('shellDiscovery').refresh())
}

describe('beside real PowerShell', () => {
  test('without BusyBox, /shell gives the command that installs it', async () => {
    const { text } = await (await dsh.createAgent()).command('/shell')
    expect(text).toMatch(/Git Bash[^]*dsh-shell-switch install-busybox/)
  })

  test('a BusyBox that exits 0 in silence is passed over, and the model works with pwsh', async () => {
    const silent = USES_WINE ? 'WindowsPowerShell\\v1.0\\powershell.exe' : 'rundll32.exe'
    await install(dsh.machine.localPath(`C:\\windows\\system32\\${silent}`), 'BusyBox v1.39 UTF-8</activeCodePage>')
    const agent = await dsh.createAgent()
    await expect
      .poll(async () => (await agent.command('/shell')).text)
      .toMatch(/Git Bash[^]*BusyBox.*did not start inside/)
    const { requests, results } = await agent.turn([
      pwsh(`Set-Content 名.txt (6 * 7); Get-Content 名.txt; '中文'; exit 3`),
    ])
    expect(requests[0].system).toContain('`pwsh` is your default shell')
    expect(results[0].text).toMatch(/^42\r?\n中文\r?\n\[exit code: 3\]$/)
  })

  test("the sleep guard finds the pauses that PowerShell's own parser finds", async () => {
    const { commands, seconds } = await pausesByParser()
    expect(seconds.filter(Boolean).length).toBeGreaterThan(commands.length / 5)
    const read = commands.map((command) => [command, longestPowerShellPause(command)])
    expect(read).toEqual(commands.map((command, index) => [command, seconds[index]]))
  })
})

if (BUSYBOX) describeBusybox()
else process.stderr.write('Left out: "BusyBox for Windows". Name a busybox64u.exe in DSH_TEST_BUSYBOX to run it.\n')

test("run_shell on the host's shell runs PowerShell", async () => {
  await dsh.updateSettings({ dialect: 'host', runShellTool: true })
  const { value } = await (
    await dsh.createAgent()
  ).call('run_shell', { command: `'中' + $PSVersionTable.PSEdition; exit 4` })
  expect(value).toMatchObject({ stdout: { text: expect.stringMatching(/^中Core\r?\n$/) }, exitCode: 4, ranOn: 'host' })
})

/** Seeded commands with one pause each, and how long PowerShell's syntax tree says that each waits. None of them runs. */
async function pausesByParser() {
  const pause = fc.constantFrom('Start-Sleep 7', 'sleep -Seconds 7', 'Start-Sleep `\n -s:7', 'START-SLEEP 7 >$null')
  const context = fc.constantFrom(
    'a; §\nb',
    `if ($a -eq '}') { b } else { §\n}`,
    'while (!(a)) { §\n}',
    'try { §\n} catch { b }',
    '& { §\n}',
    '1..3 | % { §\n}',
    '$x = $( §\n)',
    "a \"b`\"\" 'c''' d#e; §",
    'a <# b #> 2>&1 && b\n§',
    'Start-Job { §\n}',
    '$f = { §\n}',
    'function f($a) { §\n}',
    '& { §\n} &',
    `$x = @'\nit's\n§\n'@`,
    'a # §',
    'Write-Host §',
    "a '§'",
    'a "§"',
    '<#\n§\n#>',
  )
  const command = fc
    .tuple(pause, fc.array(context, { maxLength: 3 }))
    .map(([inner, contexts]) => contexts.reduce((text, outer) => outer.replace('§', () => text), inner as string))
  const all = [...new Set(await fc.sample(command, { seed: 11, numRuns: 600 }))]
  writeFileSync(join(dsh.workspace, 'commands.json'), JSON.stringify(all))
  cpSync(join(import.meta.dirname, 'pauses.ps1'), join(dsh.workspace, 'pauses.ps1'))
  const agent = await dsh.createAgent({ mode: 'workspace-write' })
  const { text } = await agent.call('pwsh', pwsh('Get-Content -Raw pauses.ps1 | Invoke-Expression').args)
  const answers = text.trim().split(/\s+/).map(Number)
  expect(answers, text).toHaveLength(all.length)
  return { commands: all.filter((_, index) => answers[index] >= 0), seconds: answers.filter((answer) => answer >= 0) }
}

function describeBusybox() {
  describe('BusyBox for Windows', () => {
    beforeAll(() => install(BUSYBOX))

    test('in place of one that failed, it is used as soon as the probe has seen it start', async () => {
      const agent = await dsh.createAgent()
      await expect.poll(async () => (await agent.command('/shell')).text).toContain('without approvals')
    })

    test.each(['workspace-write', 'read-only'] as const)('under %s it is the default, and pwsh stays', async (mode) => {
      const agent = await dsh.createAgent({ mode })
      const { requests, results } = await agent.turn([bash('echo $0 | cat'), pwsh('6 * 7')])
      expect(shellsIn(requests[0].toolNames)).toEqual(['bash', 'pwsh'])
      expect(requests[0].system).toContain('Prefer the `bash` tool (BusyBox)')
      expect(results.map(({ text }) => text.trim())).toEqual(['ash', '42'])
    })

    test('under Full access a new conversation has Git Bash', async () => {
      const agent = await dsh.createAgent({ mode: 'danger-full-access' })
      expect((await agent.command('/shell')).text).toContain('run in Git Bash')
    })

    test('a call that is approved, or comes after a switch to Full access, runs in Git Bash in the same folder', async () => {
      mkdirSync(join(dsh.workspace, '子 目录'), { recursive: true })
      const agent = await dsh.createAgent()
      await agent.answerApprovals('allowed-once')
      const command = 'shopt -s dotglob nullglob; list=(a b *.none); echo "$0 ${list[-1]} ${PWD##*/}"'
      const [there, wider] = [
        { workdir: '子 目录' },
        { sandbox_permissions: 'danger-full-access', justification: 'It needs shopt.' },
      ]
      const { results } = await agent.turn([
        bash(command, there),
        bash(command, { ...there, ...wider }),
        bash('echo $0 >/tmp/a'),
      ])
      expect(results.map(({ text }) => text)).toEqual([
        expect.stringMatching(/nothing was run[^]*if the user approves, it runs in Git Bash\.$/),
        'bash b 子 目录\n',
        '(no output)',
      ])
      writeFileSync(join(dsh.workspace, 'list.sh'), command)
      expect((await agent.bash('bash list.sh')).text).toMatch(/a script was not run[^]*it runs in Git Bash/)
      await agent.setMode('danger-full-access')
      expect((await agent.bash(command, there)).text).toBe('bash b 子 目录\n')
      expect((await agent.bash('[ -d /tmp ]')).text).toMatch(/note: this ran in Git Bash, whose .tmp is another folder/)
    })

    test("the minimal preset's directory goes from one shell of the pair to the other", async () => {
      mkdirSync(join(dsh.workspace, '子 目录'), { recursive: true })
      const agent = await dsh.createAgent({ preset: 'minimal' })
      const run = async (command: string) => (await agent.call('bash', { command })).text
      await agent.turn()
      await run('cd "子 目录"')
      for (const [mode, name] of [
        ['danger-full-access', 'bash'],
        ['workspace-write', 'ash'],
      ] as const) {
        await agent.setMode(mode)
        expect(await run('echo "$0 ${PWD##*/}"')).toMatch(new RegExp(`^${name} 子 目录\n`))
      }
    })

    test('the environment is unchanged, and $TMPDIR can be written to', async () => {
      const agent = await dsh.createAgent()
      const { text } = await agent.bash('echo "$USERPROFILE"; echo kept >"$TMPDIR/a"; cat "$TMPDIR/a"; cmd /c exit 7')
      expect(text).toBe(`${await dsh.evaluate(() => process.env.USERPROFILE)}\nkept\n[exit code: 7]`)
    })

    test('a shell that is killed is reported so, and sed -b keeps CRLF', async () => {
      const agent = await dsh.createAgent()
      const { text } = await agent.bash(String.raw`printf 'a\r\n' >crlf; sed -bi s/a/b/ crlf; wc -c <crlf; kill -9 $$`)
      expect(text).toMatch(/^3\n\[note: if `sed` was stopped midway.*\]\n\[killed by signal: SIGKILL\]$/)
    })

    test("a failure that is the sandbox's own gets a note", async () => {
      const agent = await dsh.createAgent()
      // Wine refuses no spawn, so the program throws what Node throws in the real sandbox.
      const spawns = USES_WINE ? "throw Error('spawn EPERM')" : "child_process.execSync('cmd /c exit')"
      expect((await agent.bash(`node -e "${spawns}"`)).text).toMatch(/\[note: this is the sandbox.*sandbox_permissions/)
    })

    busyboxContract(() => dsh, 'bash')

    if (USES_WINE) onlyUnderWine()
    else deniedWrite(() => dsh)
  })
}

function onlyUnderWine() {
  test('a workspace is confined only for its first command, and one that cannot be is told why, alone', async () => {
    const [cwd, fat] = ['large', 'fat'].map(
      (name) => (mkdirSync(join(dsh.folder, name)), dsh.machine.path(join(dsh.folder, name))),
    )
    const timesConfined = async () => (await confines(dsh)).filter(({ workspace }) => workspace === cwd).length
    const agent = await dsh.createAgent({ cwd })
    await agent.turn(['Hello.'])
    await agent.turn(['Hello again.'])
    expect(await timesConfined()).toBe(0)

    await putOnFat(dsh, fat)
    for (const [folder, cause] of [
      [fat, 'SetNamedSecurityInfoW'],
      [await dsh.evaluate(() => process.env.TEMP), 'temp root must be outside'],
    ]) {
      const { text } = await (await dsh.createAgent({ cwd: folder })).bash('echo a')
      expect(text).toMatch(
        new RegExp(`could not be set up for the workspace.*${cause}.*\npwsh fails here in the same way`),
      )
    }
    expect((await agent.bash('echo $0')).text).toBe('ash\n')
    expect(await timesConfined()).toBeGreaterThan(0)
    expect((await (await dsh.createAgent()).command('/shell')).text).toContain('without approvals')
  })

  test('GBK output is decoded', async () => {
    expect((await (await dsh.createAgent()).bash(String.raw`printf '\326\320\316\304\r\n'`)).text).toBe('中文\n')
  })

  test('Test and doctor say that a sandbox which enforces nothing denied no write, and leave no file', async () => {
    expect(await clickTest(dsh)).toMatchObject({ ok: false, reason: { code: 'write-not-denied' } })
    const script = join(profileFolder(dsh.home), 'node_modules', 'dsh-shell-switch', 'lib', 'cli.js')
    const [DSH_HOME, HOME, PATH] = [dsh.home, dsh.folder, join(installed, '..')].map(dsh.machine.path)
    const { stdout } = await runNode(dsh.machine, [dsh.machine.path(script), 'doctor'], {
      cwd: dsh.workspace,
      env: { DSH_HOME, HOME, PATH },
    })
    expect(stdout).toMatch(/^ok +BusyBox 1\.\d+[^]*^FAIL +BusyBox .* starts inside DSH's sandbox, but its write/m)
    expect(readdirSync(dsh.folder).filter((name) => name.includes('probe'))).toEqual([])
  })
}
