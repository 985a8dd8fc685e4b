import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { Machine } from '../../base/machine.ts'
import { WORKSPACE_WRITE } from '../../shared/modes.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import type { Gate } from '../../shell/gate.ts'
import { kindOf, startingEnvironment } from '../../shell/kinds/kinds.ts'
import { examineSandbox } from '../../shell/sandbox-probe.ts'
import { fail, info, ok, SETTINGS_ROW, type Check } from './check.ts'
import { profilesFolder } from './profiles.ts'

const RUNNER = '@deepseek-ai/dsh-sandbox-windows-acl/runner'
const TIMEOUT_MS = 30_000

/** What the Windows sandbox means for this shell. No DSH runs here, so the probe goes through DSH's own runner. */
export async function sandboxChecks(machine: Machine, gate: Gate, shell: Shell): Promise<Check[]> {
  const [kind, label] = [kindOf(shell), SHELL_LABELS[shell.kind]]
  if (!machine.isWindows) return []
  if (!kind.canBeConfined) {
    const note = `${label} replaces PowerShell only under Full access. In DSH's Windows sandbox each call needs approval.`
    return [info('sandbox', note)]
  }
  const askDsh = `Click Test in ${SETTINGS_ROW}, which asks DSH's sandbox itself.`
  const runner = findRunner(machine)
  if (!runner)
    return [info('sandbox', `DSH's sandbox was not found from here, so ${label} was not tried in it. ${askDsh}`)]

  const problem = await examineSandbox(shell, (workspace) => async (script) => {
    const policy = ['--workspace', workspace, '--temp', machine.temp, '--mode', WORKSPACE_WRITE]
    const argv = [process.execPath, runner, ...policy, '--', ...kind.argv(shell, script)]
    const options = { timeoutMs: TIMEOUT_MS, env: startingEnvironment(shell, machine) }
    const result = await gate.probe(argv, options, shell)
    if ('refusal' in result) return { exitCode: null, stdout: '', stderr: result.refusal.en }
    return { exitCode: result.exitCode, stdout: String(result.stdout), stderr: result.failure ?? String(result.stderr) }
  })
  return [
    problem
      ? fail('sandbox', problem.en, askDsh)
      : ok('sandbox', `${label} starts inside DSH's sandbox, and a write outside the workspace is denied.`),
  ]
}

/** DSH links its own packages into the profiles' folder. */
function findRunner(machine: Machine): string | undefined {
  try {
    return createRequire(join(profilesFolder(machine), 'package.json')).resolve(RUNNER)
  } catch {
    return undefined
  }
}
