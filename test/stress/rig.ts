import { randomUUID } from 'node:crypto'
import { existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { expect, vi } from 'vitest'
import { removeFolder } from '../support/folders.ts'
import { startDsh, type Dsh } from '../support/index.ts'
import { processes } from '../support/processes.ts'
import type { Target } from './targets.ts'

/** Wine's own services, which come and go by themselves. */
const WINE_SERVICE = /wineserver|\\system32\\|^$/i

export type Rig = Awaited<ReturnType<typeof openRig>>
export type Flavour = 'fresh' | 'persistent' | 'minimal'

/** A DSH with a temp folder of its own, and the means to see what it holds. */
export async function openRig({ isWine }: Target, config: object = {}) {
  // Every descendant inherits this, even one that has lost its parent.
  const mark = randomUUID()
  const ownTemp = isWine ? undefined : mkdtempSync(join(tmpdir(), 'shell-switch-stress-'))
  const dsh = await startDsh({
    config,
    env: { STRESS_MARK: mark, ...(ownTemp && { TMPDIR: ownTemp }) },
    ...(isWine && { platform: 'windows', permissionMode: 'danger-full-access' }),
  })
  await dsh.evaluate(watchChildren)
  const temp = dsh.machine.localPath(await dsh.evaluate(() => process.getBuiltinModule('os').tmpdir()))
  const started = () =>
    processes().filter(
      ({ pid, command }) => !command.includes('--profile') && !WINE_SERVICE.test(command) && hasMark(pid, mark),
    )
  const spillFolder = join(dsh.home, 'shell-switch', 'output')
  const spillFiles = () => (existsSync(spillFolder) ? readdirSync(spillFolder) : [])
  // Under Wine, DSH cannot replace its settings file while it is still reading the last change.
  const updateSettings = (values: object) => vi.waitFor(() => dsh.updateSettings(values), 30_000)
  let chosen = {}

  return {
    dsh,
    spillFolder,
    /** The running processes that this DSH started, directly or not. */
    started,
    shells: () => started().filter(({ command }) => command.includes('__dsh_frame')),
    spillFiles,
    /** Everything that must be back where it was once the agents have ended. */
    holdings: async () => ({
      processes: started().map(({ command }) => command.slice(0, 200)),
      // DSH keeps folders of its own there.
      tempFiles: readdirSync(temp, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [entry.name] : [])),
      spillFiles: spillFiles(),
      ...(await dsh.evaluate(countHandles)),
    }),
    memoryAfterGc: () => dsh.evaluate(memoryAfterGc),
    updateSettings,
    async restart() {
      await dsh.restart()
      await dsh.evaluate(watchChildren)
    },
    /** Its first turn fixes its shell, whatever the settings say later. */
    async createAgent(flavour: Flavour, options: Parameters<Dsh['createAgent']>[0] = {}, settings: object = {}) {
      const wanted = { persistent: flavour === 'persistent' ? 'always' : 'auto', ...settings }
      if (!isDeepStrictEqual(chosen, wanted)) await updateSettings((chosen = wanted))
      const agent = await dsh.createAgent({ preset: flavour === 'minimal' ? 'minimal' : 'standard', ...options })
      await agent.turn()
      return agent
    },
    async [Symbol.asyncDispose]() {
      await dsh.stop()
      if (ownTemp) removeFolder(ownTemp)
    },
  }
}

export async function expectNothingLeft(rig: Rig): Promise<void> {
  const nothing = { processes: [], tempFiles: [], spillFiles: [], children: 0, pipes: 0 }
  await vi.waitFor(async () => expect(await rig.holdings()).toMatchObject(nothing), 30_000)
}

function hasMark(pid: number, mark: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1').includes(mark)
  } catch {
    // It has ended, or is another user's.
    return false
  }
}

/** Runs inside DSH. Node's own report lists open handles too, but under Wine it takes minutes to walk each thread's stack. */
function watchChildren(): void {
  const open = { children: new Set(), pipes: new Set() }
  function watch(set: Set<unknown>, emitter, end: string): void {
    set.add(emitter)
    emitter.once(end, () => set.delete(emitter))
  }
  process.getBuiltinModule('diagnostics_channel').subscribe('child_process', ({ process: child }: any) =>
    child.once('spawn', () => {
      watch(open.children, child, 'exit')
      for (const pipe of child.stdio) if (pipe && !pipe.closed) watch(open.pipes, pipe, 'close')
    }),
  )
  Object.assign(globalThis, { openHandles: open })
}

/** Runs inside DSH. TCP is left out: that is the harness and the model. */
function countHandles(ctx) {
  const { children, pipes } = (globalThis as any).openHandles
  Object.assign(process.report, { excludeNetwork: true })
  const countTcp = () => (process.report.getReport() as any).libuv.filter(({ type }) => type === 'tcp').length
  const descriptors =
    process.platform === 'linux' && process.getBuiltinModule('fs').readdirSync('/proc/self/fd').length - countTcp()
  const hooks = ctx.events._hooks
  const listeners = [
    ...Object.keys(hooks).map((event) => [event, hooks[event].length]),
    ...process.eventNames().map((event) => [`process ${String(event)}`, process.listenerCount(event)]),
  ]
  return {
    descriptors,
    pipes: pipes.size,
    children: children.size,
    listeners: Object.fromEntries(listeners.filter(([, length]) => length > 0)),
  }
}

/** Runs inside DSH. Buffers count too, and they are freed a turn after the collection that finds them. */
async function memoryAfterGc() {
  process.getBuiltinModule('v8').setFlagsFromString('--expose-gc')
  const collect = process.getBuiltinModule('vm').runInNewContext('gc')
  for (let pass = 0; pass < 3; pass++) {
    collect()
    await new Promise((resolve) => setTimeout(resolve, 20))
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}
