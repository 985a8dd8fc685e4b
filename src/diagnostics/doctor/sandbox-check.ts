import type { Machine } from '../../base/machine.ts'
import type { Check } from '../../shared/checks.ts'
import { WORKSPACE_WRITE } from '../../shared/modes.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import type { Gate } from '../../shell/gate.ts'
import { kindOf, startingEnvironment } from '../../shell/kinds/kinds.ts'
import { examineSandbox } from '../../shell/sandbox-probe.ts'
import { windowsSandbox } from '../self-test/without-dsh.ts'
import { fail, info, ok, ROW, words } from './check.ts'

const TIMEOUT_MS = 30_000

/** What the Windows sandbox means for this shell. No DSH runs here, so the probe goes through DSH's own runner. */
export async function sandboxChecks(machine: Machine, gate: Gate, shell: Shell): Promise<Check[]> {
  const [kind, label] = [kindOf(shell), SHELL_LABELS[shell.kind]]
  if (!machine.isWindows) return []
  if (!kind.canBeConfined) {
    const note = words(
      `${label} replaces PowerShell only under Full access. In DSH's Windows sandbox each call needs approval.`,
      `${label} 只在 Full access 下取代 PowerShell。在 DSH 的 Windows 沙箱中，每次调用都需要批准。`,
    )
    return [info('sandbox', note)]
  }
  const askDsh = words(
    `Click Test in ${ROW.en}, which asks DSH's sandbox itself.`,
    `请在${ROW.zh}中点击“测试”，它会直接使用 DSH 的沙箱。`,
  )
  const sandbox = windowsSandbox(machine)
  if (!sandbox) {
    const message = words(
      `DSH's sandbox was not found from here, so ${label} was not tried in it.`,
      `从这里找不到 DSH 的沙箱，因此没有在其中尝试 ${label}。`,
    )
    return [{ id: 'sandbox', status: 'info', message, fix: askDsh }]
  }

  const problem = await examineSandbox(shell, (workspace) => async (script) => {
    const { argv } = await sandbox.confine(kind.argv(shell, script), {
      mode: WORKSPACE_WRITE,
      workspaceRoot: workspace,
    })
    const options = { timeoutMs: TIMEOUT_MS, env: startingEnvironment(shell, machine) }
    const result = await gate.probe(argv, options, shell)
    if ('refusal' in result) return { exitCode: null, stdout: '', stderr: result.refusal.en }
    return { exitCode: result.exitCode, stdout: String(result.stdout), stderr: result.failure ?? String(result.stderr) }
  })
  return [
    problem
      ? fail('sandbox', problem, askDsh)
      : ok(
          'sandbox',
          words(
            `${label} starts inside DSH's sandbox, and a write outside the workspace is denied.`,
            `${label} 能在 DSH 的沙箱内启动，写入工作区之外会被拒绝。`,
          ),
        ),
  ]
}
