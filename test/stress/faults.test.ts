import { execFileSync } from 'node:child_process'
import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { until, type Agent } from '../support/index.ts'
import { uniqueSleep } from '../support/processes.ts'
import { expectNothingLeft, openRig, type Rig } from './rig.ts'
import { TARGETS } from './targets.ts'

const FLAVOURS = ['fresh', 'persistent'] as const
const FULL_ACCESS = { mode: 'danger-full-access' } as const
const MANY_LINES = 'for ((i = 1; i <= 3000; i++)); do printf "%99s\\n" $i; done'
const JOB_LIMIT = 10

const CASES = TARGETS.flatMap((target) => FLAVOURS.map((flavour) => ({ ...target, flavour })))

describe.each(CASES)('faults on $name, with a $flavour shell', (target) => {
  const { flavour, isWine } = target
  const agents: Agent[] = []
  let rig: Rig
  beforeAll(async () => {
    rig = await openRig(target)
  })
  afterEach(async () => {
    for (const agent of agents.splice(0)) await agent.dispose()
    await expectNothingLeft(rig)
  })
  afterAll(() => rig?.[Symbol.asyncDispose]())

  async function open(options = {}) {
    const agent = await rig.createAgent(flavour, options)
    agents.push(agent)
    await expectToWork(agent)
    return agent
  }
  const copiesOf = ({ command }: { command: string }) =>
    rig.started().filter((running) => running.command.includes(command.replace('sleep ', '')) && !isShell(running))
  const isShell = ({ command }: { command: string }) => /bash/.test(command)

  test('the shell is killed while it waits', async () => {
    const agent = await open(FULL_ACCESS)
    await until('a waiting shell', () => rig.shells().length > 0)
    rig.shells().forEach(kill)
    const { text } = await agent.bash('echo ran >> once; echo fine')
    expect(text).toMatch(flavour === 'fresh' ? /^fine\n$/ : /^fine\n\[note: this is a new shell.*\]$/)
    expect(readFileSync(join(rig.dsh.workspace, 'once'), 'utf8')).toBe('ran\n')
  })

  test('the shell is killed while it runs', async () => {
    const [agent, sleep] = [await open(FULL_ACCESS), uniqueSleep()]
    const running = agent.bash(`echo begun; ${sleep.command}; echo never`)
    await until('the command', () => copiesOf(sleep).length > 0)
    rig.shells().forEach(kill)
    expect((await running).text).toMatch(/^begun\n(\[note: .*\n)*\[(killed by signal: SIGKILL|exit code: [1-9]\d*)\]$/)
    await expectToWork(agent)
  })

  test('the workspace is deleted, and made again', async () => {
    const cwd = join(rig.dsh.folder, 'doomed')
    mkdirSync(cwd)
    const agent = await open({ cwd: rig.dsh.machine.path(cwd) })
    rmSync(cwd, { recursive: true })
    expect((await agent.bash('true')).text).toMatch(/^Error: the working directory .*doomed no longer exists/)
    mkdirSync(cwd)
    expect((await agent.bash('echo fine > file')).value).toMatchObject({ exitCode: 0 })
    expect(readFileSync(join(cwd, 'file'), 'utf8')).toBe('fine\n')
  })

  test('the workspace is replaced between two calls', async () => {
    const cwd = join(rig.dsh.folder, 'replaced')
    mkdirSync(cwd)
    const agent = await open({ cwd: rig.dsh.machine.path(cwd) })
    rmSync(cwd, { recursive: true })
    mkdirSync(cwd)
    expect((await agent.bash('echo fine > file')).value).toMatchObject({ exitCode: 0 })
    expect(readFileSync(join(cwd, 'file'), 'utf8')).toBe('fine\n')
  })

  test('the spill folder is deleted under a command, and between two', async () => {
    const [agent, sleep] = [await open(), uniqueSleep()]
    const running = agent.bash(`${MANY_LINES}; { ${sleep.command}; } 2>/dev/null; echo last`)
    await until('the spill file', () => rig.spillFiles().length > 0 && copiesOf(sleep).length > 0)
    rmSync(rig.spillFolder, { recursive: true })
    copiesOf(sleep).forEach(kill)
    expect((await running).text).toMatch(/ 3000\nlast\n\n\[output truncated; full output: \(unavailable\)\]$/)
    await expectToSpill(rig, agent)
  })

  test('the job limit is reached', async () => {
    const [agent, filler, sleep] = [await open(), uniqueSleep(), uniqueSleep()]
    const inBackground = () => agent.bash(filler.command, { run_in_background: true })
    const { jobId } = (await inBackground()).value
    for (let count = 1; count < JOB_LIMIT; count++) await inBackground()
    await expect.poll(() => copiesOf(filler).length).toBe(JOB_LIMIT)

    expect((await inBackground()).text).toMatch(/^Error: .*limit/)
    expect((await agent.bash(sleep.command, { timeoutMs: 1000 })).text).toMatch(
      /the command was killed.*limit[^]*\[timed out after 1000ms\]\n\[killed by signal: SIG\w+\]$/,
    )
    await expect.poll(() => copiesOf(sleep)).toEqual([])
    await expectToWork(agent)
    await agent.call('job_kill', { job_id: jobId })
    await agent.call('job_output', { job_id: jobId, wait: true })
    expect((await inBackground()).value).toMatchObject({ kind: 'background' })
  })

  test('a child ignores TERM, at a cancel and at a job_kill', async () => {
    const [agent, sleep, cancel] = [await open(FULL_ACCESS), uniqueSleep(), new AbortController()]
    const command = `(trap '' TERM; while :; do ${sleep.command}; done) | cat`
    const running = agent.bash(command, {}, { signal: cancel.signal })
    await until('the child', () => copiesOf(sleep).length > 0)
    cancel.abort()
    expect((await running).text).toBe('Error: tool call aborted')
    await expect.poll(() => copiesOf(sleep)).toEqual([])
    await expectToWork(agent)

    const job = { job_id: (await agent.bash(command, { timeoutMs: 500 })).value.jobId }
    await until('the child', () => copiesOf(sleep).length > 0)
    await agent.call('job_kill', job)
    expect((await agent.call('job_output', { ...job, wait: true })).value.job.status).toBe('killed')
    await expect.poll(() => copiesOf(sleep)).toEqual([])
    await expectToWork(agent)
  })

  test('bash is uninstalled, and installed again', async () => {
    const whichBash = isWine ? 'cygpath -w "$BASH"' : 'echo "$BASH"'
    const { bashPath, removable } = installBash(rig, isWine)
    await rig.updateSettings({ bashPath })
    onTestFinished(() => rig.updateSettings({ bashPath: '' }))
    await until('the new bash', async () => (await (await open()).bash(whichBash)).text.includes('own-bash'))
    const agent = await open()
    renameSync(removable, `${removable}.removed`)

    expect((await agent.bash('true')).text).toMatch(/^Error: .*own-bash.*DSH's own shell tool is available again/)
    expect(await agent.toolNames()).toContain(isWine ? 'pwsh' : 'bash')
    // The lab's PowerShell is a stub.
    if (!isWine) await expectToWork(agent)
    renameSync(`${removable}.removed`, removable)
    await agent.turn()
    expect((await agent.bash(whichBash)).text).toContain('own-bash')
  })

  test('DSH itself is killed', async () => {
    const [idle, busy, sleep] = [await open(FULL_ACCESS), await open(), uniqueSleep()]
    await expectToSpill(rig, idle)
    const orphanedFiles = rig.spillFiles()
    const running = busy.bash(sleep.command).catch(() => {})
    await until('the command', () => copiesOf(sleep).length > 0)
    await rig.dsh.kill()
    await running
    agents.length = 0
    // As with DSH's own tool, nothing is left to stop a program that is running. Its shell ends with it.
    copiesOf(sleep).forEach(kill)
    await expect.poll(rig.started).toEqual([])

    await rig.restart()
    agents.push(await idle.resume())
    await expectToSpill(rig, idle)
    await expect.poll(() => rig.spillFiles().filter((name) => orphanedFiles.includes(name))).toEqual([])
  })
})

// The limit is set on a Linux process.
describe.each(CASES.filter(({ isWine }) => !isWine))('a full disk on $name, with a $flavour shell', (target) => {
  test('costs the spill file, and not the result', async () => {
    await using rig = await openRig(target)
    const agent = await rig.createAgent(target.flavour)
    await expectToWork(agent)
    const limitFileSize = (bytes: string) => execFileSync('prlimit', [`--pid=${rig.dsh.pid}`, `--fsize=${bytes}:`])
    limitFileSize('100000')
    try {
      expect((await agent.bash(`${MANY_LINES}; (exit 4)`)).text).toMatch(
        / 3000\n\n\[output truncated; full output: \(unavailable\)\]\n\[exit code: 4\]$/,
      )
      expect(rig.spillFiles()).toEqual([])
      limitFileSize('0')
      await expectToWork(agent)
    } finally {
      limitFileSize('unlimited')
    }
    await expectToSpill(rig, agent)
  })
})

async function expectToSpill(rig: Rig, agent: Agent): Promise<void> {
  const { value, text } = await agent.bash(MANY_LINES)
  expect(value?.stdout.spillPath, text.slice(-300)).toBeDefined()
  expect(readFileSync(rig.dsh.machine.localPath(value.stdout.spillPath))).toHaveLength(300_000)
}

function kill({ pid }: { pid: number }): void {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It went with its parent.
  }
}

async function expectToWork(agent: Agent): Promise<void> {
  expect((await agent.bash('echo fine')).text).toMatch(/^fine\n(\[note: .*\])?$/)
}

/** A copy that only this DSH uses. */
function installBash({ dsh }: Rig, isWine: boolean): { bashPath: string; removable: string } {
  const root = join(dsh.folder, 'own-bash')
  const bash = join(root, ...(isWine ? ['usr', 'bin', 'bash.exe'] : ['bash']))
  if (isWine) execFileSync('cp', ['-a', dsh.machine.localPath('C:\\Program Files\\Git'), root])
  else {
    mkdirSync(root)
    copyFileSync('/bin/bash', bash)
  }
  return { bashPath: dsh.machine.path(bash), removable: bash }
}
