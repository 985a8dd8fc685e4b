// Every fatal command here names a stand-in by its path, which no shell can take for a builtin or for a tool of its own.
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { writeStandIns } from '../command/guard/stand-ins.ts'
import { bash, startDsh, type Dsh } from '../support/index.ts'

let dsh: Dsh
let bin: string

beforeAll(async () => {
  dsh = await startDsh({ config: { dialect: 'bash' } })
  bin = writeStandIns(join(dsh.workspace, 'stand-ins'))
})
afterAll(() => dsh?.stop())

test.each([
  ['bash', 'standard', 'danger-full-access'],
  ['bash', 'minimal', 'workspace-write'],
  ['zsh', 'standard', 'read-only'],
  ['busybox', 'standard', 'workspace-write'],
  ['busybox', 'minimal', 'danger-full-access'],
] as const)('%s refuses in the %s preset under %s', async (dialect, preset, mode) => {
  await dsh.updateSettings({ dialect })
  const agent = await dsh.createAgent({ preset, mode })
  const more = preset === 'minimal' ? {} : { description: 'x' }
  const run = async (command: string) =>
    (await agent.call(dialect === 'zsh' ? 'zsh' : 'bash', { command, ...more })).text

  expect(await run(`d=dist; ${bin}/rm -rf "$d" && ${bin}/pkill -f webpack`)).toBe(
    'ran rm -rf dist\nran pkill -f webpack\n',
  )
  // The guard is defined a second time, which must not cost a persistent shell its life.
  expect(await run(`${bin}/rm -rf "$PWD/x" >/dev/null; echo "[$d]"`)).toBe(preset === 'minimal' ? '[dist]\n' : '[]\n')
  for (const [command, why] of [
    ['rm -rf ~', 'recursively delete'],
    ['rm -rf "$UNSET/"* 2>/dev/null | cat', 'recursively delete'],
    ['rm -r ../*', 'recursively delete'],
    ['pkill -f node >/dev/null 2>&1', 'end DSH'],
    ['killall node | cat', 'end DSH'],
  ]) {
    const text = await run(`echo before; ${bin}/${command}; echo after`)
    expect(text).toMatch(new RegExp(`^before\\n[^]*refused by safetyGuard.*${why}[^]*\\[exit code: 126\\]$`))
    expect(text).not.toMatch(/after|ran /)
  }
})

test('changes nothing that a harmless command can see, and reads a long command or says that it could not', async () => {
  await dsh.updateSettings({ dialect: 'bash' })
  const agent = await dsh.createAgent()
  const run = async (command: string) => (await agent.bash(command)).text
  expect(await run('out=build; mkdir $out; rm -r "$out"; node -e "process.exit(155)"')).toMatch(
    /^[^[]*\[exit code: 155\]$/,
  )
  expect(await run(`readonly folders=a; ${bin}/rm -rf "$folders"`)).toBe('ran rm -rf a\n')
  expect(await run('say=echo; $say a; [ -x "$(command -v rm)" ] && type -t rm')).toBe('a\nfile\n')
  expect(await run(`${': 一行\n'.repeat(2000)}${bin}/rm -rf ~`)).toContain('refused by safetyGuard')
  const tooLarge = `PATH=${bin}; [ "$(type -P rm)" = ${bin}/rm ] || exit 9\n${': 一行\n'.repeat(20_000)}rm -rf ~`
  expect(await run(tooLarge)).toMatch(/^(?=.*too large to be read)(?=.*refused by safetyGuard)/s)
})

test("knows DSH's own process, also in a job and in an approved call, and follows the setting at once", async () => {
  await dsh.updateSettings({ dialect: 'bash' })
  const agent = await dsh.createAgent({ mode: 'danger-full-access' })
  const pid = await dsh.evaluate(() => process.pid)
  const verdict = await agent.bash(`false && ${bin}/rm -r "$x"; __dsh_judge kill -9 $PPID; echo "$? $PPID"`)
  expect(verdict.text).toBe(`154 ${pid}\n`)

  const job = await agent.bash(`${bin}/rm -rf ~`, { run_in_background: true })
  const read = await agent.call('job_output', { job_id: job.text.split(' ').at(-1), wait: true })
  expect(read.text).toContain('refused by safetyGuard')

  const confined = await dsh.createAgent({ mode: 'read-only' })
  await confined.answerApprovals('allowed-once')
  const wider = { sandbox_permissions: 'danger-full-access', justification: 'x' }
  const { results } = await confined.turn([bash(`${bin}/rm -rf ~`, wider), 'Done.'])
  expect(await confined.approvals()).toHaveLength(1)
  expect(results[0].text).toContain('refused by safetyGuard')

  const lasting = await dsh.createAgent({ preset: 'minimal', mode: 'danger-full-access' })
  // Before its first turn, any change of settings gives an agent a new shell.
  await lasting.turn(['Hello.'])
  await lasting.call('bash', { command: `stop() { ${bin}/pkill node; }` })
  await dsh.updateSettings({ safetyGuard: false })
  expect((await lasting.call('bash', { command: 'stop' })).text).toBe('ran pkill node\n')
  expect((await agent.bash(`${bin}/pkill node`)).text).toBe('ran pkill node\n')
})
