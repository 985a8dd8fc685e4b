import { tmpdir } from 'node:os'
import { realChild, scriptedChild, type Child } from './child.ts'
import { createHandle } from './handle.ts'
import type { Kernel } from './kernel.ts'
import type { Sandbox } from './sandbox.ts'

export type Subprocess = ReturnType<typeof createSubprocess>

export interface Spawn {
  /** Exactly what the caller passed. */
  spec: any
  /** Without the sandbox runner. */
  argv: string[]
  /** After the scrub and the caller's entries. */
  env: Record<string, string>
  /** The policy it is confined under; absent means full access. */
  policy?: any
  child: Child
  /** Present when nothing was really started. */
  script?: ReturnType<typeof scriptedChild>
  state: { exited: boolean; terminated: boolean }
}

const SCRUBBED = /KEY|PASSWORD|SECRET|TOKEN|^DSH_/i

export function createSubprocess(kernel: Kernel, sandbox: Sandbox) {
  const { options } = kernel
  const spawns: Spawn[] = []

  function spawn(spec: any) {
    assertSpec(spec)
    const { argv, policy, crash } = sandbox.unwrap(spec.argv)
    const env = environment(kernel, spec.env)
    const script = crash || options.spawn === 'record' ? scriptedChild() : undefined
    const child = script ?? startLocally(kernel, argv, spec.cwd, env)
    const { handle, state } = createHandle(kernel, spec, child)
    const record = { spec, argv, env, policy, child, script, state }
    spawns.push(record)
    if (crash) {
      script!.stderr.write(crash.stderr)
      script!.exit(crash.exitCode)
    } else {
      options.onSpawn?.(record)
    }
    return handle
  }

  async function killAll() {
    for (const { child } of spawns) child.kill('SIGKILL')
    await Promise.allSettled(spawns.map(({ child }) => child.exited))
  }

  return { service: { spawn }, spawns, killAll }
}

function assertSpec({ argv, cwd, graceMs, signal, stdio }: any) {
  if (!Number.isFinite(graceMs) || graceMs <= 0) throw new Error('subprocess graceMs must be a positive finite number')
  if (signal?.aborted) throw new Error('aborted before spawn')
  if (!argv[0]) throw new Error('invalid argv: expected a non-empty program name at argv[0]')
  if (!cwd || !stdio?.stdin || !stdio.stdout || !stdio.stderr) throw new Error('spawn has no default cwd or stdio')
}

/** Explicit entries skip the scrub, and `undefined` removes a name. */
function environment({ options, platform }: Kernel, explicit: NodeJS.ProcessEnv = {}) {
  const inherited = Object.entries(options.env ?? process.env).filter(([name]) => !SCRUBBED.test(name))
  const keyOf = (name: string) => (platform === 'win32' ? name.toUpperCase() : name)
  const merged = new Map([...inherited, ...Object.entries(explicit)].map((entry) => [keyOf(entry[0]), entry]))
  return Object.fromEntries([...merged.values()].filter(([, value]) => value !== undefined)) as Record<string, string>
}

/** When Windows is played elsewhere, its PATH and directories mean nothing to the stand-in. */
function startLocally(
  { options, foreign }: Kernel,
  [program, ...args]: string[],
  cwd: string,
  env: Record<string, string>,
) {
  const argv = [options.programs?.[program] ?? program, args].flat()
  if (!foreign) return realChild(argv, cwd, env)
  return realChild(argv, cwd.startsWith('/') ? cwd : tmpdir(), { ...env, PATH: process.env.PATH })
}
