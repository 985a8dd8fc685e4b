import { join } from 'node:path'
import { installBusybox } from '../test/support/busybox.ts'
import { startDsh, type Agent, type Dsh, type DshOptions } from '../test/support/index.ts'
import { ECHO, mixOf, writeMixFiles, type Shape } from './mix.ts'
import type { Row } from './report.ts'
import { checked, inBash, inPowerShell, takeTurns, type Trial } from './timing.ts'

const RIVAL = 'dsh-tweaks-git-bash-terminal-tool@0.1.0'
const NOTHING = join(import.meta.dirname, 'nothing.ts')
const WINE = { platform: 'windows', permissionMode: 'danger-full-access' } as const
const LINUX_PACE = { rounds: 40, warmUps: 3, pauseMs: 100 }
const WINE_PACE = { rounds: 7, warmUps: 1, pauseMs: 600 }
/** Git Bash, BusyBox and PowerShell can all start this one. */
const WINE_MIX = mixOf('findstr ok')
/** ash has neither the braces nor that test. */
const TRANSLATED: Shape = {
  name: 'translated',
  bash: 'for f in a.{txt,md}; do if [[ $f == *.txt ]]; then findstr ok $f; fi; done',
  pwsh: "foreach ($f in 'a.txt', 'a.md') { if ($f -like '*.txt') { findstr ok $f } }",
}

export async function measureLinuxCalls(): Promise<Row[]> {
  await using ourDsh = await startWithFiles({ plugins: [NOTHING] })
  await using peerDsh = await startWithFiles({ withoutPlugin: true })
  const [ours, peer] = [await ourDsh.createAgent(), await peerDsh.createAgent()]
  const mix = mixOf('grep ok')
  const trials = [...mix, ECHO].flatMap((shape) => [inBash(ours, shape), inBash(peer, shape)])
  const [nothing, program, ...times] = await takeTurns([doNothing(ours), timedByBash(peer), ...trials], LINUX_PACE)

  const inMinimal = async (dsh: Dsh): Promise<Trial> => {
    const agent = await dsh.createAgent({ preset: 'minimal' })
    return () => checked(agent.call('bash', { command: ECHO.bash }), 'the minimal preset')
  }
  const persistent = await takeTurns([await inMinimal(ourDsh), await inMinimal(peerDsh)], LINUX_PACE)
  return [
    ...mixRows('The mix, Linux, sandboxed', 0.3, mix, times, nothing + program),
    rowOf('`echo`, Linux', 0.25, times.slice(-2), nothing),
    rowOf('Persistent `echo`, Linux', 0.25, persistent, nothing),
    rowOf('Back to back, Linux', 1.1, await backToBack([ours, peer], 50)),
  ]
}

export async function measureWineCalls(): Promise<Row[]> {
  await using ourDsh = await startWithFiles({ ...WINE, plugins: [NOTHING] })
  await using peerDsh = await startWithFiles({ ...WINE, withoutPlugin: true, plugins: [RIVAL] })
  // The path that its own Discover button fills in.
  await peerDsh.updateSettings({ dialect: 'bash', bashPath: 'C:\\Program Files\\Git\\bin\\bash.exe' }, 'terminal-tool')
  const [ours, peer] = [await ourDsh.createAgent(), await peerDsh.createAgent()]
  const trials = [...WINE_MIX, ECHO].flatMap((shape) => [inBash(ours, shape), inBash(peer, shape)])
  const [nothing, program, ...times] = await takeTurns([doNothing(ours), timedByNode(ourDsh), ...trials], WINE_PACE)
  return [
    ...mixRows('The mix, Wine, Git Bash, against the rival', 0.4, WINE_MIX, times, nothing + program),
    rowOf('`echo`, Wine', 0.1, times.slice(-2), nothing),
    rowOf('Back to back, Wine', 1.1, await backToBack([ours, peer], 10)),
  ]
}

export async function measureAgainstPowerShell(): Promise<Row[]> {
  await using ourDsh = await startWithFiles({ ...WINE, powershell: true, plugins: [NOTHING] })
  await using peerDsh = await startWithFiles({ ...WINE, powershell: true, withoutPlugin: true })
  const sides = [{ shell: 'Git Bash', mode: 'danger-full-access' }]
  if (await installBusybox(ourDsh)) sides.push({ shell: 'sandboxed BusyBox', mode: 'workspace-write' })
  else console.error('The row for BusyBox is left out: DSH_TEST_BUSYBOX names none.')

  const rows = []
  for (const { shell, mode } of sides) {
    const [ours, peer] = [await ourDsh.createAgent({ mode }), await peerDsh.createAgent({ mode })]
    const trials = WINE_MIX.flatMap((shape) => [inBash(ours, shape), inPowerShell(peer, shape)])
    const pace = { ...WINE_PACE, rounds: 3 }
    const [nothing, program, ...times] = await takeTurns([doNothing(ours), timedByNode(ourDsh), ...trials], pace)
    rows.push(mixRows(`The mix, Wine, ${shell}, against PowerShell`, 0.25, WINE_MIX, times, nothing + program)[0])
    if (mode !== 'workspace-write') continue
    const translated = await takeTurns([inBash(ours, TRANSLATED), inPowerShell(peer, TRANSLATED)], pace)
    rows.push(rowOf('A translated command, the same', 0.2, translated, nothing + program))
  }
  return rows
}

async function startWithFiles(options: DshOptions): Promise<Dsh> {
  const dsh = await startDsh(options)
  writeMixFiles(dsh.workspace)
  return dsh
}

/** `times` holds ours and the peer's for each shape in turn. The mix is the mean of its shapes. */
function mixRows(work: string, limit: number, mix: Shape[], times: number[], floor: number): Row[] {
  const rows = mix.map(({ name }, index) => rowOf(`· ${name}`, undefined, times.slice(2 * index), floor))
  const mean = (side: string) => rows.reduce((sum, row) => sum + row[side], 0) / rows.length
  return [rowOf(work, limit, [mean('ours'), mean('peer')], floor), ...rows]
}

function rowOf(work: string, limit: number | undefined, [ours, peer]: number[], floor?: number): Row {
  return { work, limit, ours, peer, floor, unit: 'ms' }
}

function doNothing(agent: Agent): Trial {
  return () => checked(agent.call('nothing'), 'the tool that does nothing')
}

/** On Linux, Node takes longer to start a program than the program takes to run. */
function timedByBash(agent: Agent): Trial {
  return async () => {
    const { text } = await agent.bash('sleep 0.1; a=$EPOCHREALTIME; grep ok a.txt; echo $a $EPOCHREALTIME')
    const [word, start, end] = text.split(/\s/)
    if (word !== 'ok') throw new Error(`The program gave ${JSON.stringify(text)}`)
    return (Number(end) - Number(start)) * 1000
  }
}

function timedByNode(dsh: Dsh): Trial {
  const run = (_ctx, cwd: string) => {
    const start = performance.now()
    const { stdout } = process.getBuiltinModule('child_process').spawnSync('findstr', ['ok', 'a.txt'], { cwd })
    return { text: String(stdout), ms: performance.now() - start, isError: false }
  }
  return () => checked(dsh.evaluate(run, dsh.machine.path(dsh.workspace)), 'the program')
}

/** By the wall clock, so that work done between the calls counts too. */
function backToBack(agents: Agent[], calls: number): Promise<number[]> {
  const trialOf = (agent: Agent) => async () => {
    const echo = inBash(agent, ECHO)
    await echo()
    const start = performance.now()
    for (let count = 0; count < calls; count++) await echo()
    return (performance.now() - start) / calls
  }
  return takeTurns(agents.map(trialOf), { rounds: 7, warmUps: 0, pauseMs: 600 })
}
