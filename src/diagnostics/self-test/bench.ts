// Runs the trials through a second copy of the plugin, which keeps all that it stores in a scratch folder.
import { once } from 'node:events'
import { mkdir, mkdtemp, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Environment, Machine } from '../../base/machine.ts'
import { messageOf } from '../../base/unknown.ts'
import { hostShellName } from '../../host/shell.ts'
import type { HostContext, ProcessHandle } from '../../host/types.ts'
import type { Check } from '../../shared/checks.ts'
import type { Shell } from '../../shared/shell.ts'
import type { Words } from '../../shared/words.ts'
import { kindOf } from '../../shell/kinds/kinds.ts'
import type { CommandValue } from '../../tools/result.ts'
import { ADVICE } from './advice.ts'
import { ScratchDsh, type Lent, type ScratchAgent } from './scratch-dsh.ts'
import type { Progress } from './self-test.ts'
import { outputOf, OUTSIDE, WORKSPACE_NAME, type Bench, type Trial } from './trials.ts'

/** One shell under one permission. */
export interface Target {
  shell: Shell
  mode: string
  subject: Words
  config: object
  trials: Trial[]
}

interface Setting {
  machine: Machine
  PATH: string
  lent: Lent
  progress: Progress
  mount(context: HostContext, config: object, environment: Environment): void
}

const SCRATCH_PREFIX = 'self-test-'
const ABANDONED_AFTER_MS = 60 * 60 * 1000
const TRIAL_LIMIT_MS = 45_000
const EXIT_LIMIT_MS = 5000
const MAX_SHOWN_LENGTH = 600

export async function runTargets(targets: Target[], setting: Setting): Promise<void> {
  const { machine, progress, PATH } = setting
  // Not in the temp folder: the sandbox lets every command write there.
  await mkdir(machine.stateFolder, { recursive: true })
  await removeAbandoned(machine.stateFolder)
  const scratch = await realpath(await mkdtemp(join(machine.stateFolder, SCRATCH_PREFIX)))
  const alive = new Set<ProcessHandle>()
  const subprocess: Lent['subprocess'] = {
    spawn(spec) {
      const namesPath = Object.keys(spec.env).some((name) => /^path$/i.test(name))
      const handle = setting.lent.subprocess.spawn(namesPath ? spec : { ...spec, env: { ...spec.env, PATH } })
      const forget = (): boolean => alive.delete(handle)
      handle.done.then(forget, forget)
      alive.add(handle)
      return handle
    },
  }
  try {
    for (const [index, target] of targets.entries()) {
      if (progress.signal.aborted) break
      await runTarget(target, join(scratch, String(index)), { ...setting, lent: { ...setting.lent, subprocess } })
    }
  } finally {
    progress.report(await cleanUp(scratch, alive))
  }
}

async function runTarget(
  target: Target,
  root: string,
  { machine, PATH, lent, progress, mount }: Setting,
): Promise<void> {
  const { mode, subject, trials } = target
  const workspace = join(root, WORKSPACE_NAME)
  for (const folder of [workspace, join(root, OUTSIDE)]) await mkdir(folder, { recursive: true })
  const kept = Object.entries(machine.environment).filter(
    ([name]) => !/^(?:path|dsh_home|dsh_git_bash_diag_file)$/i.test(name),
  )
  const dsh = new ScratchDsh(lent, workspace, hostShellName(machine), mode)
  try {
    mount(dsh.context, target.config, { ...Object.fromEntries(kept), PATH, DSH_HOME: join(root, 'home') })
    const usual = dsh.openAgent(mode)
    const benchFor = (name: string, agent = usual): Bench =>
      openBench(agent, target, join(workspace, name), progress.signal)
    let programs: Promise<string[]> | undefined
    for (const [index, trial] of trials.entries()) {
      const { id, title, needs = [], agent } = trial
      const found = needs.length > 0 ? await (programs ??= findPrograms(trials, benchFor(''))) : []
      const missing = needs.find((name) => !found.includes(name))
      const special = agent && dsh.openAgent(agent === 'persistent' ? mode : agent, agent === 'persistent')
      const check = missing ? lacking(trial, missing) : await runTrial(trial, benchFor(id, special))
      if (progress.signal.aborted) return
      progress.report({ message: title, ...check, id, subject })
      if (index === 0 && check.status === 'fail') return progress.report({ ...notTried(trials.length - 1), subject })
    }
  } finally {
    await dsh.close()
  }
}

function openBench(agent: ScratchAgent, { shell }: Target, folder: string, cancel: AbortSignal): Bench {
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(TRIAL_LIMIT_MS)])
  const call = <Value>(tool: string, args: object): Promise<Value> =>
    agent.call<Value>(tool, args, signal).catch((error: unknown) => {
      throw signal.aborted ? new Error(`no result in ${TRIAL_LIMIT_MS / 1000} s`) : error
    })
  // The minimal preset's tool takes nothing but the command.
  const usual = agent.isMinimal ? {} : { description: 'Self-test', workdir: folder }
  return {
    folder,
    call,
    killJob: agent.killJob,
    run: (command, more) => call<CommandValue>(kindOf(shell).toolName, { command, ...usual, ...more }),
  }
}

type Verdict = Pick<Check, 'status'> & Partial<Check>

async function runTrial(trial: Trial, bench: Bench): Promise<Verdict> {
  const { command, args, files = {}, expected, observe = outputOf, advice = ADVICE.report } = trial
  let got: string
  try {
    await mkdir(bench.folder)
    for (const [name, content] of Object.entries(files)) {
      await mkdir(dirname(join(bench.folder, name)), { recursive: true })
      await writeFile(join(bench.folder, name), content)
    }
    got = await observe(await bench.run(command, args), bench)
  } catch (error) {
    got = `Error: ${messageOf(error)}`
  }
  if (got === expected) return { status: 'ok' }
  return { status: 'fail', detail: { command, expected, got: got.slice(0, MAX_SHOWN_LENGTH) }, fix: advice }
}

/** If the question itself fails, all count as there, so that the trials fail and are not passed over. */
async function findPrograms(trials: Trial[], { run }: Bench): Promise<string[]> {
  const names = [...new Set(trials.flatMap(({ needs = [] }) => needs))]
  const question = `for name in ${names.join(' ')}; do command -v $name > /dev/null || echo "no $name"; done`
  const lines = (await run(question).then(outputOf, () => '')).split('\n')
  return names.filter((name) => !lines.includes(`no ${name}`))
}

function lacking({ title }: Trial, program: string): Verdict {
  const message = {
    en: `${title.en}: not tried, since there is no ${program}.`,
    zh: `${title.zh}：没有 ${program}，因此未尝试。`,
  }
  return { status: 'skip', message }
}

function notTried(count: number): Check {
  const message = { en: `The other ${count} commands were not tried.`, zh: `其余 ${count} 条命令没有尝试。` }
  return { id: 'rest', status: 'skip', message }
}

async function cleanUp(scratch: string, alive: Set<ProcessHandle>): Promise<Check> {
  const allEnded = (): Promise<unknown> =>
    Promise.race([
      Promise.allSettled([...alive].map(({ done }) => done)),
      once(AbortSignal.timeout(EXIT_LIMIT_MS), 'abort'),
    ])
  await allEnded()
  const left = alive.size > 0 ? [`${alive.size} shell(s) still running`] : []
  for (const handle of alive) handle.terminate()
  await allEnded()
  await rm(scratch, { recursive: true, force: true, maxRetries: 5 }).catch((error: unknown) =>
    left.push(messageOf(error)),
  )
  const message = { en: 'The self-test left no file and no shell.', zh: '自检没有留下文件或 shell。' }
  if (left.length === 0) return { id: 'clean-up', status: 'ok', message }
  return {
    id: 'clean-up',
    status: 'fail',
    message: {
      en: `The self-test left something behind: ${left.join('; ')}`,
      zh: `自检留下了残留：${left.join('; ')}`,
    },
    fix: {
      en: `Restart DSH, and delete ${scratch} if it is still there. Please open an issue with this report.`,
      zh: `请重启 DSH；如果 ${scratch} 仍然存在，请删除它。请附上这份报告提交 issue。`,
    },
  }
}

/** Of a run whose process was killed. A newer one may belong to a run that is under way in another process. */
async function removeAbandoned(folder: string): Promise<void> {
  const paths = (await readdir(folder))
    .filter((name) => name.startsWith(SCRATCH_PREFIX))
    .map((name) => join(folder, name))
  await Promise.allSettled(
    paths.map(
      async (path) => Date.now() - (await stat(path)).mtimeMs > ABANDONED_AFTER_MS && rm(path, { recursive: true }),
    ),
  )
}
