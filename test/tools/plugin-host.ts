import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
// The plugin loads these at first use, which under vitest would outlast a test's `settle`.
import '../../src/diagnostics/status/routes.ts'
import '../../src/tools/call.ts'
import { createPlugin, type Overrides } from '../../src/index.ts'
import { createFakeHost, type FakeAgent, type HostOptions } from '../doubles/index.ts'
import { BASH, fakeLinux, fakeWindows, ZSH } from '../doubles/machine.ts'
import { playShell, type PlayedCommand } from './played-shell.ts'

export const GENERATIONS = ['0.1', '0.2'] as const
export const FULL = 'danger-full-access'

export interface Options extends HostOptions {
  config?: object
  overrides?: Overrides
  /** Leaves the mounting to the test's own `load()`. */
  isLoaded?: boolean
}

/**
 * The plugin in a fake DSH, by default on a fake Windows with Git. No process starts and no timer fires by itself.
 * A command that begins with `hold` runs until the test ends it; any other prints `ran` and succeeds.
 */
export async function pluginHost({ config, overrides, isLoaded = true, ...options }: Options = {}) {
  const { platform = 'win32' } = options
  const home = mkdtempSync(join(tmpdir(), 'plugin-host-'))
  const logFile = join(home, 'log')
  const environment = { DSH_HOME: home, DSH_GIT_BASH_DIAG_FILE: logFile }
  const cwd = platform === 'win32' ? 'C:\\work' : '/work'
  const machine =
    platform === 'win32'
      ? fakeWindows(environment).installGit().installMsys2().installCygwin().installWsl()
      : fakeLinux(environment).file('/usr/bin/bash', BASH).file('/usr/bin/zsh', ZSH)
  machine.folder(cwd)

  const commands: PlayedCommand[] = []
  const shells = { start: (spawn) => playShell(spawn, (command) => void commands.push(command)) }
  const host = await createFakeHost({
    platform,
    cwd,
    spawn: 'record',
    onSpawn: (spawn) => shells.start(spawn),
    directoryExists: (path) => machine.overrides.fileSystem.stat(path) !== undefined,
    ...options,
  })
  onTestFinished(async () => {
    await host.dispose()
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  })

  const clock = fakeClock()
  const plugin = createPlugin({ ...machine.overrides, platform, clock, ...overrides })
  const load = (values = config) => host.load(plugin, values)
  const unload = isLoaded ? await load() : undefined

  return {
    host,
    machine,
    clock,
    commands,
    shells,
    load,
    unload,
    stateFolder: join(home, 'shell-switch'),
    log: () => (existsSync(logFile) ? readFileSync(logFile, 'utf8') : ''),
    /** The shell tools that the agent has, with a `*` on ours and on a rival's. */
    shellsOf: (agent: FakeAgent) =>
      Object.entries(host.snapshot(agent).tools)
        .filter(([name]) => /^(bash|zsh|pwsh|run_shell)$/.test(name))
        .map(([name, layer]) => (layer === 'agent' ? `${name}*` : name))
        .toSorted()
        .join(' '),
    run: (agent: FakeAgent, command: string, more: object = {}, signal?: AbortSignal) =>
      host.call(agent, 'bash', { description: 'Run it', command, ...more }, { signal }),
    /** One whole turn. Returns what the model was shown. */
    async turn(agent: FakeAgent) {
      const shown = host.request(agent)
      host.endTurn(agent)
      await settle()
      return shown
    },
    why: async (agent: FakeAgent) => (await host.command(agent, '/shell')).text as string,
  }
}

/** Lets all run that waits for no timer. */
export async function settle() {
  for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate)
}

function fakeClock() {
  let now = Date.UTC(2026, 0, 1)
  const timers = new Set<{ at: number; callback: () => void }>()
  return {
    now: () => now,
    after(delayMs: number, callback: () => void) {
      const timer = { at: now + delayMs, callback }
      timers.add(timer)
      return () => void timers.delete(timer)
    },
    async advance(ms: number) {
      now += ms
      for (const timer of timers) if (timer.at <= now && timers.delete(timer)) timer.callback()
      await settle()
    },
  }
}
