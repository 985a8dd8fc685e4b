import { randomUUID } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { stringify } from 'yaml'
import { Agent, type SandboxMode } from './agent.ts'
import { DshProcess } from './dsh-process.ts'
import type { Environment } from './environment.ts'
import { PROFILE, profileFolder, templateHome } from './install/home.ts'
import { packedPlugin } from './install/plugin.ts'
import { openMachine, runNode, type Machine, type MachineOptions } from './machine.ts'
import { Model } from './model/model.ts'
import type { Finished } from './run.ts'

const ROW = 'shell-switch'
const DRIVER = join(import.meta.dirname, 'driver', 'plugin.ts')

/** What may change from one start of a home to the next. */
export interface BootOptions {
  /** The `config:` of this plugin's row. */
  config?: object
  /** More rows for the profile's cordis.patch.yml, or YAML text to put at its end. */
  patch?: object[] | string
  env?: Environment
  permissionMode?: SandboxMode
}

export interface DshOptions extends BootOptions, MachineOptions {
  /** More plugins: npm specs, or absolute paths of package folders, tarballs or single module files. */
  plugins?: string[]
  withoutPlugin?: boolean
  /** Lets DSH open its page in the default browser. */
  openBrowser?: boolean
  /** An existing home (a local path) to use as it is, in place of a scratch one. It is never deleted. */
  home?: string
}

/** Boots real DSH's web profile with the packed plugin, a scratch home and workspace, and a scripted model. */
export async function startDsh(options: DshOptions = {}): Promise<Dsh> {
  const dsh = new Dsh(await openMachine(options), options)
  try {
    if (!options.home) cpSync(await templateFor(options), dsh.home, { recursive: true, verbatimSymlinks: true })
    await dsh.model.listen()
    await dsh.restart(options)
    return dsh
  } catch (error) {
    await dsh.stop()
    throw error
  }
}

/** Its paths are local ones. `machine.path()` gives DSH's spelling, which differs only in the Wine lab. */
export class Dsh {
  readonly machine: Machine
  readonly model = new Model()
  /** A scratch folder that holds the home and the workspace. A confined command cannot write to it. */
  readonly folder: string
  readonly home: string
  readonly workspace: string
  readonly diagnosticsFile: string
  #options: DshOptions
  #process?: DshProcess

  constructor(machine: Machine, options: DshOptions) {
    this.machine = machine
    this.#options = options
    this.folder = machine.folder
    this.home = options.home ?? join(this.folder, 'home')
    this.workspace = join(this.folder, 'workspace')
    this.diagnosticsFile = join(this.folder, 'diagnostics.log')
    mkdirSync(this.workspace)
  }

  /** The web UI's address. It changes at a restart. */
  get url(): string {
    return this.#process.url
  }

  get pid(): number {
    return this.#process.pid
  }

  get stdout(): string {
    return this.#process.stdout
  }

  get stderr(): string {
    return this.#process.stderr
  }

  diagnostics(): string {
    return existsSync(this.diagnosticsFile) ? readFileSync(this.diagnosticsFile, 'utf8') : ''
  }

  /** `cwd` is in DSH's spelling. `mode` is set after creation, as when a user picks it before the first message. */
  async createAgent(options: { preset?: string; cwd?: string; mode?: SandboxMode } = {}): Promise<Agent> {
    const { preset = 'standard', cwd = this.machine.path(this.workspace), mode } = options
    const agent = this.agent(await this.#send('create', { preset, cwd }))
    await agent.answerApprovals('rejected')
    if (mode) await agent.setMode(mode)
    return agent
  }

  /** A conversation that something else started, such as a subagent. */
  agent(id: string): Agent {
    return new Agent(id, (operation, input) => this.#send(operation, input), this.model)
  }

  /**
   * Runs a function inside DSH. It travels as text, so it sees none of the test's variables or imports: pass data in
   * `arg`, and use `await import()`, which resolves from the profile. `arg` and the result travel as JSON.
   */
  evaluate<T>(run: (ctx: any, arg: any) => T, arg?: unknown): Promise<Awaited<T>> {
    return this.#send('evaluate', { source: String(run), arg })
  }

  updateSettings(values: object, namespace = ROW): Promise<void> {
    return this.#send('updateSettings', { namespace, values })
  }

  /** False also for a row that is still waiting for a service, or whose start failed. */
  isPluginActive(row = ROW): Promise<boolean> {
    return this.#send('isRowActive', { row })
  }

  unloadPlugin(row = ROW): Promise<void> {
    return this.#send('setRowDisabled', { row, disabled: true })
  }

  loadPlugin(row = ROW): Promise<void> {
    return this.#send('setRowDisabled', { row, disabled: false })
  }

  async reloadPlugin(row = ROW): Promise<void> {
    await this.unloadPlugin(row)
    await this.loadPlugin(row)
  }

  /** Runs the `dsh` command line against this home. */
  cli(args: string[], env: Environment = {}): Promise<Finished> {
    // The home is a copy, which pnpm would take for a reason to install again before `exec`.
    const quietPnpm = { pnpm_config_verify_deps_before_run: 'false' }
    return runNode(this.machine, ...this.#command(args, { ...quietPnpm, ...env }))
  }

  /** Starts DSH again on the same home, with `changes` laid over the earlier options. Also works after `kill()`. */
  async restart(changes: BootOptions = {}): Promise<void> {
    await this.shutDown()
    this.#options = { ...this.#options, ...changes }
    // Only on request, because DSH 0.2 keeps its settings in this file.
    if ('config' in changes || 'patch' in changes) writeProfilePatch(this.home, this.#options)

    const token = randomUUID()
    const overlay = this.machine.path(this.#writeOverlay(token))
    const args = ['--profile', PROFILE, '--patch', overlay, '--port', '0']
    if (!this.#options.openBrowser) args.push('--no-open')
    this.#process = new DshProcess(this.machine.spawnNode(...this.#command(args)), token)
    await this.#process.ready()
  }

  /** Ends DSH as Ctrl+C does, and keeps its files. */
  async shutDown(): Promise<void> {
    await this.#process?.shutDown()
  }

  /** Ends DSH with no chance to clean up, and keeps its files. */
  async kill(): Promise<void> {
    await this.#process.kill()
  }

  /** Ends DSH and the model, and deletes the scratch folder. */
  async stop(): Promise<void> {
    await this.shutDown()
    this.model.close()
    await this.machine.close()
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop()
  }

  #send(operation: string, input?: object): Promise<any> {
    return this.#process.send(operation, input)
  }

  #writeOverlay(token: string): string {
    const modules = (this.#options.plugins ?? []).filter(isModuleFile)
    const rows = modules.map((file) => ({ id: basename(file).replace(/\..*/, ''), name: this.machine.fileUrl(file) }))
    const driver = { id: 'test-driver', name: this.machine.fileUrl(DRIVER), config: { token } }
    const overlay = join(this.folder, 'harness.patch.yml')
    writeFileSync(overlay, stringify([{ insert: [...rows, driver] }]))
    return overlay
  }

  #command(args: string[], moreEnv: Environment = {}): Parameters<Machine['spawnNode']> {
    const env = {
      DSH_HOME: this.machine.path(this.home),
      DSH_PERMISSION_MODE: this.#options.permissionMode,
      DSH_GIT_BASH_DIAG_FILE: this.machine.path(this.diagnosticsFile),
      DEEPSEEK_API_KEY: 'stand-in',
      DEEPSEEK_BASE_URL: this.model.url,
      DEEPSEEK_SEARCH_BASE_URL: this.model.url,
      ...this.#options.env,
      ...moreEnv,
    }
    return [[...this.machine.dshArguments, ...args], { cwd: this.workspace, env }]
  }
}

async function templateFor({ plugins = [], withoutPlugin }: DshOptions): Promise<string> {
  const packages = plugins.filter((plugin) => !isModuleFile(plugin))
  return templateHome(withoutPlugin ? packages : [await packedPlugin(), ...packages])
}

function isModuleFile(plugin: string): boolean {
  return /\.[cm]?[jt]s$/.test(plugin) && existsSync(plugin)
}

function writeProfilePatch(home: string, { config, patch = [] }: BootOptions): void {
  const parts = [config ? [{ id: ROW, config }] : [], patch].filter((part) => part.length > 0)
  const text = parts.map((part) => (typeof part === 'string' ? part : stringify(part))).join('')
  writeFileSync(join(profileFolder(home), 'cordis.patch.yml'), text || '[]\n')
}
