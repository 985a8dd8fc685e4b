import { inject, injectable } from 'tsyringe'
import { Host } from '../../host/host.ts'
import type { SandboxPolicy } from '../../host/types.ts'
import type { Shell } from '../../shared/shell.ts'
import type { EscalationService } from '../escalation/escalation-service.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { Clock } from '../system/clock.ts'
import type { FileSystem } from '../system/file-system.ts'
import { Machine } from '../system/machine.ts'
import { Tokens } from '../tokens.ts'
import { processTreeOf } from './process-tree.ts'
import { frame, freshBootstrap, freshRequest, Marker } from './protocol.ts'
import { ShellProcess } from './shell-process.ts'

/** How long the host waits, after the shell has exited, for a child to let go of the pipes. */
const PIPE_GRACE_MS = 200
const HELPER_LIMIT_MS = 10_000

const NOT_INHERITED = {
  // bash would source it.
  BASH_ENV: undefined,
  // The host's scrub takes GIT_CONFIG_KEY_n, and git fails on a count without its keys.
  GIT_CONFIG_COUNT: undefined,
}

/** All that is fixed when a shell starts. It holds nothing of any command. */
export interface Launch {
  shell: Shell
  /** Absent where the host has no sandbox. */
  policy: SandboxPolicy | undefined
  /** The set-up frame. */
  setUp: string
}

/** The one place that starts a shell for a command. */
@injectable()
export class ShellLauncher {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Tokens.escalation) private readonly escalation: EscalationService,
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.fileSystem) private readonly files: FileSystem,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  async start(launch: Launch, bootstrap: string, signal?: AbortSignal): Promise<ShellProcess> {
    const { shell, policy, setUp } = launch
    const kind = SHELL_KINDS[shell.kind]
    const argv = kind.argv(shell, bootstrap)
    const confinement = await this.escalation.confine(shell, argv, policy, signal)
    signal?.throwIfAborted()
    const handle = this.host.require('subprocess').spawn({
      argv: confinement?.argv ?? argv,
      // Never the workspace: Windows cannot delete or rename a folder that a waiting shell stands in.
      cwd: this.machine.isWindows ? this.machine.systemRoot : '/',
      env: { ...kind.environment?.(shell, this.machine, this.files), ...NOT_INHERITED },
      graceMs: PIPE_GRACE_MS,
      stdio: { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' },
    })
    const tree = processTreeOf(handle, kind, (script) => this.runHelper(launch, script))
    const started = new ShellProcess(handle, tree, kind, confinement)
    started.send(setUp)
    return started
  }

  startFresh(launch: Launch, signal?: AbortSignal): Promise<ShellProcess> {
    return this.start(launch, freshBootstrap(SHELL_KINDS[launch.shell.kind].language), signal)
  }

  /** Runs a script of our own under the same policy, so that a pid from a confined shell cannot reach outside. */
  async runHelper(launch: Launch, script: string): Promise<void> {
    const helper = await this.startFresh({ ...launch, setUp: frame([]) }).catch(() => undefined)
    if (!helper) return
    const request = { variables: {}, prelude: '', text: script }
    helper.send(freshRequest(SHELL_KINDS[launch.shell.kind].language, request, new Marker()))
    const cancelTimer = this.clock.after(HELPER_LIMIT_MS, () => void helper.kill())
    await helper.exited
    cancelTimer()
    helper.release()
  }
}
