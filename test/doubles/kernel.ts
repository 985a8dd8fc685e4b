import { tmpdir } from 'node:os'
import type { FakeAgent } from './agents.ts'
import { createFaults } from './faults.ts'
import { reaches, SCOPE } from './layers.ts'
import type { Spawn } from './subprocess.ts'

export type Mode = 'read-only' | 'workspace-write' | 'danger-full-access'
export type Kernel = Awaited<ReturnType<typeof createKernel>>

export interface HostOptions {
  /** `0.1` is 0.1.0-rc.8; `0.2`, the default, is the strictest reading of 0.2.x. */
  generation?: '0.1' | '0.2'
  platform?: NodeJS.Platform
  cordis?: 'dsh' | 'upstream'
  /** The deployment's sandbox mode; `workspace-write` as shipped. */
  mode?: Mode
  /** Services to leave out. */
  without?: string[]
  /** False for a host whose shell has no `sandboxMode`. */
  confines?: boolean
  /** False for a 0.2 host whose shell tool kills on timeout. */
  promoteOnTimeout?: boolean
  /** False for a host whose shell tool has no `run_in_background`. */
  enableRunInBackground?: boolean
  /** A 0.2 policy's, in place of `cwd`. */
  additionalWritableRoots?: string[]
  maxConcurrentJobsPerOwner?: number
  /** The tool service of 0.2.3-alpha.2: no `schemas`, and `get` finds only what the model calls directly. */
  rootRegistries?: boolean
  cwd?: string
  home?: string
  /** DSH's own environment, before the scrub. */
  env?: NodeJS.ProcessEnv
  timeoutMs?: number
  /** What the settings page has stored on 0.1, by namespace. */
  storedSettings?: Record<string, object>
  /** `record` starts nothing: the test plays the process through `spawn.script`. */
  spawn?: 'real' | 'record'
  onSpawn?: (spawn: Spawn) => void
  /** Local stand-ins by argv[0]. */
  programs?: Record<string, string | string[]>
  /** Whether a directory exists; by default the disk, or always for another platform's paths. */
  directoryExists?: (path: string) => boolean
}

const TRACKER = Symbol.for('cordis.tracker')

/** What all the fake services share: the context, the options, and scoped events. */
export async function createKernel(options: HostOptions) {
  const { Context } = options.cordis === 'upstream' ? await import('cordis') : await import('@deepseek-ai/cordis')
  const ctx: any = new Context()
  const { generation = '0.2', platform = process.platform } = options
  const foreign = platform === 'win32' && process.platform !== 'win32'
  const faults = createFaults()
  const warnings: unknown[] = []

  /** An event's `this`: unscoped listeners hear it, and those scoped to this agent. */
  const carrier = (agent?: object) => ({ [Context.filter]: (listener: any) => reaches(agent, listener[SCOPE]) })
  const listenersOf = (agent: object | undefined, name: string): Function[] =>
    ctx.events.dispatch('emit', [carrier(agent), name])
  const logRejection = (returned: unknown) => void Promise.resolve(returned).catch((error) => warnings.push(error))

  /** A fiber per service, so reading one without `inject` throws as it does in DSH. */
  async function provide(services: Record<string, object>) {
    const fibers = new Map<string, any>()
    for (const [name, service] of Object.entries(services)) {
      if (options.without?.includes(name)) continue
      // The tracker makes `this.ctx` the caller's context.
      const tracked = Object.assign(faults.watch(name, service), { [TRACKER]: { property: 'ctx', noShadow: true } })
      const fiber = ctx.plugin({ name, apply: (owner: any) => void owner.provide(name, tracked) })
      await fiber
      fibers.set(name, fiber)
    }
    return async (name: string) => void (await fibers.get(name).dispose())
  }

  function notify(agent: object | undefined, name: string, ...args: unknown[]) {
    for (const listener of listenersOf(agent, name)) {
      try {
        logRejection(listener(...args))
      } catch (error) {
        warnings.push(error)
      }
    }
  }

  function listeners(inScope: (scope: unknown) => boolean): Record<string, number> {
    const counts = Object.entries<any[]>(ctx.events._hooks)
      .filter(([name]) => !name.startsWith('internal/'))
      .map(([name, hooks]) => [name, hooks.filter((hook) => inScope(hook.ctx[SCOPE])).length] as const)
    return Object.fromEntries(counts.filter(([, count]) => count > 0))
  }

  return {
    ctx,
    options,
    generation,
    modern: generation === '0.2',
    platform,
    /** Windows is being played on another system. */
    foreign,
    shellTool: platform === 'win32' ? 'pwsh' : 'bash',
    mode: options.mode ?? 'workspace-write',
    cwd: options.cwd ?? (foreign ? 'C:\\work' : tmpdir()),
    agents: new Map<string, FakeAgent>(),
    faults,
    warnings,
    carrier,
    listenersOf,
    logRejection,
    notify,
    provide,
    listeners,
  }
}

export function codedError(code: string, message: string) {
  return Object.assign(new Error(message), { code })
}
