import { setImmediate } from 'node:timers/promises'
import { codedError, type Kernel } from './kernel.ts'
import { lastOf } from './session.ts'

export type Sandbox = ReturnType<typeof createSandbox>

const RUNNER = 'fake-sandbox-runner'

const WINDOWS = {
  enforcement: 'partial',
  denialSignatures: ['access is denied', 'access to the path', 'permission denied'],
  runnerFailureRules: [{ allowedExitCodes: [127], fatalSignatures: ['windows-acl-run: '] }],
}
const POSIX = {
  enforcement: 'full',
  denialSignatures: ['read-only file system'],
  runnerFailureRules: [{ fatalSignatures: ['bwrap: '] }],
}

/** Without a session, `resolve` silently answers with the deployment's mode. */
export function createSandboxPolicy(kernel: Kernel) {
  return {
    resolve: ({ session, mode }: any = {}) => ({
      mode: mode ?? (session && lastOf(session, 'sandbox/mode')?.mode) ?? kernel.mode,
      // A test sets `worktree` for the boundary that follows a conversation there.
      workspaceRoot: session?.worktree ?? session?.header.cwd ?? kernel.cwd,
      ...(session && { sessionId: session.id }),
      ...(kernel.modern && { additionalWritableRoots: kernel.options.additionalWritableRoots ?? [kernel.cwd] }),
    }),
  }
}

/** Wraps argv in a marker that the fake subprocess service takes off again. It restricts no file access. */
export function createSandbox(kernel: Kernel) {
  const backend = kernel.platform === 'win32' ? WINDOWS : POSIX
  const controls = { confinements: [] as { argv: string[]; policy: any }[], available: true, runnerBroken: false }

  function confine(argv: string[], policy: any) {
    if (!['read-only', 'workspace-write'].includes(policy.mode))
      throw new Error(`cannot confine under "${policy.mode}"`)
    if (!policy.workspaceRoot) throw new Error('the policy has no workspaceRoot')
    if (!controls.available) throw codedError('SANDBOX_UNAVAILABLE', 'no sandbox backend is usable on this host')
    const index = controls.confinements.push({ argv: [...argv], policy }) - 1
    return { argv: [RUNNER, String(index), '--', ...argv], ...backend }
  }

  async function confineLater(argv: string[], policy: any, signal?: AbortSignal) {
    await setImmediate()
    signal?.throwIfAborted()
    return confine(argv, policy)
  }

  /** The program behind the runner, its policy, and how it dies when it cannot start. */
  function unwrap(wrapped: string[]) {
    if (wrapped[0] !== RUNNER) return { argv: wrapped }
    const argv = wrapped.slice(3)
    return { argv, policy: controls.confinements[Number(wrapped[1])].policy, crash: crashOf(argv[0]) }
  }

  function crashOf(program: string) {
    if (controls.runnerBroken) {
      return { exitCode: 127, stderr: `${backend.runnerFailureRules[0].fatalSignatures[0]}cannot start\n` }
    }
    if (backend === WINDOWS && /(^|[\\/])(bash|sh|wsl)(\.exe)?$/i.test(program)) {
      return { exitCode: 0xc0000142, stderr: "couldn't create signal pipe, Win32 error 5\n" }
    }
  }

  return { service: { confine: kernel.modern ? confineLater : confine }, controls, unwrap }
}
