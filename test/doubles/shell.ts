import { join } from 'node:path'
import type { Kernel } from './kernel.ts'
import type { createSandboxPolicy, Sandbox } from './sandbox.ts'
import type { Subprocess } from './subprocess.ts'

const TIMEOUT_CAP_MS = 600_000
const STREAM_BYTES = 64_000

/** The host's executor: `run` on 0.1, `execute` on 0.2. On Windows it starts `pwsh`. */
export function createShell(
  kernel: Kernel,
  policies: ReturnType<typeof createSandboxPolicy>,
  sandbox: Sandbox,
  subprocess: Subprocess,
) {
  const confines = kernel.options.confines !== false

  function resolve(request: any) {
    const { timeoutMs = kernel.options.timeoutMs ?? 120_000 } = request
    if (!Number.isFinite(timeoutMs) || timeoutMs <= 0) throw new Error('timeoutMs must be a positive finite number')
    return {
      ...request,
      workdir: request.workdir ?? kernel.cwd,
      timeoutMs: Math.min(timeoutMs, TIMEOUT_CAP_MS),
      stdoutMaxBytes: request.stdoutMaxBytes ?? STREAM_BYTES,
      sandboxPolicy: confines ? (request.sandboxPolicy ?? policies.resolve()) : undefined,
      ...(kernel.modern && { onExpiry: request.onExpiry ?? 'kill' }),
    }
  }

  async function run(spec: any) {
    const { sandboxPolicy: policy, timeoutMs } = spec
    const argv = [kernel.shellTool, kernel.platform === 'win32' ? '-Command' : '-c', spec.command]
    const confined =
      policy && policy.mode !== 'danger-full-access' ? await sandbox.service.confine(argv, policy) : undefined
    const deadline = spec.onExpiry === 'none' ? undefined : AbortSignal.timeout(timeoutMs)
    const signal = AbortSignal.any([spec.signal, deadline].filter(Boolean))
    const { done, collected } = subprocess.service.spawn({
      argv: confined?.argv ?? argv,
      cwd: spec.workdir,
      env: { ...spec.env, ...spec.dshEnv },
      graceMs: 3000,
      signal,
      stdio: { stdin: 'ignore', stdout: { maxBytes: spec.stdoutMaxBytes }, stderr: { maxBytes: STREAM_BYTES } },
    })
    const outcome = await done
    const [stdout, stderr] = [streamOf(collected.stdout), streamOf(collected.stderr)]
    const timedOut = signal.aborted && signal.reason === deadline?.reason
    const signs = outcome.exitCode ? (confined?.denialSignatures ?? []) : []
    const denied = signs.some((sign) => stderr.text.toLowerCase().includes(sign))
    const result = { ...outcome, timedOut, aborted: signal.aborted && !timedOut, timeoutMs, stdout, stderr }
    return { ...result, ...(policy && { sandbox: { mode: policy.mode, denied } }) }
  }

  async function execute(spec: any) {
    const result = run(spec)
    result.catch(() => {}) // Reported through `result()`.
    return { result: () => result }
  }

  return { sandboxMode: confines ? kernel.mode : undefined, resolve, ...(kernel.modern ? { execute } : { run }) }
}

export function createShellEnv(kernel: Kernel) {
  return {
    collect: ({ agent }: any) =>
      Object.freeze({
        DSH_HOME: kernel.options.home ?? join(kernel.cwd, '.dsh'),
        DSH_SHELL: '1',
        ...(agent && { DSH_SESSION_ID: agent.session.header.id }),
      }),
  }
}

function streamOf(reader: any): { text: string; truncated: boolean } {
  const { text, lossy } = reader.readFrom(0)
  return { text, truncated: lossy }
}
