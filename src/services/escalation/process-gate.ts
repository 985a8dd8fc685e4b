import { inject, perPlugin } from '../../base/injection.ts'
import { isScrubbed, Machine } from '../../base/machine.ts'
import type { ProgramOptions, ProgramResult, Programs } from '../../base/programs.ts'
import { Tokens } from '../../base/tokens.ts'
import { Host } from '../../host/host.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Shell } from '../../shared/shell.ts'
import { ShellUnavailableError, type Gate, type Rights, type Spawned } from '../../shell/gate.ts'
import { kindOf, startingEnvironment } from '../../shell/kinds/kinds.ts'
import { Trust } from '../validation/trust.ts'
import { ValidationService } from '../validation/validation-service.ts'
import { EscalationService } from './escalation-service.ts'

/** How long the host waits, after a shell has exited, for a child to let go of the pipes. */
const PIPE_GRACE_MS = 200

/** Starts a shell with a conversation's rights, or a fixed probe of its own. */
@perPlugin
export class ProcessGate implements Gate {
  private readonly checkedIdentities = new Map<string, string>()

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.programs) private readonly programs: Programs,
    @inject(EscalationService) private readonly escalation: EscalationService,
    @inject(ValidationService) private readonly validation: ValidationService,
    @inject(Trust) private readonly trust: Trust,
    @inject(SettingsService) private readonly settings: SettingsService,
  ) {}

  async spawn(shell: Shell, script: string, rights: Rights, signal?: AbortSignal): Promise<Spawned> {
    const { machine } = this
    const kind = kindOf(shell)
    const argv = kind.argv(shell, script)
    const confinement = await this.escalation.confine(shell, argv, rights.policy, signal)
    signal?.throwIfAborted()
    rights.confirm()
    const refusal = this.refusal(shell, confinement !== undefined)
    if (refusal) throw new ShellUnavailableError(refusal.en)
    const handle = this.host.spawn({
      argv: confinement?.argv ?? argv,
      // Never the workspace: Windows cannot delete or rename a folder that a waiting shell stands in.
      cwd: machine.isWindows ? machine.systemRoot : '/',
      env: startingEnvironment(shell, machine),
      graceMs: PIPE_GRACE_MS,
      stdio: { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' },
    })
    return { handle, confinement }
  }

  async probe(argv: string[], options: ProgramOptions, shell?: Shell): Promise<ProgramResult | { refusal: Reason }> {
    const [program = ''] = argv
    const refusal = shell
      ? this.refusal(shell, false)
      : this.distrust(program, this.machine.files.stat(program)?.identity)
    if (refusal) return { refusal }
    const secrets = Object.keys({ ...process.env, ...this.machine.environment }).filter(isScrubbed)
    const scrub = Object.fromEntries(secrets.map((name) => [name, undefined]))
    return this.programs.run(argv, { ...options, env: { ...scrub, ...options.env } })
  }

  exposedFolderOf(paths: string[]): string | undefined {
    return this.trust.exposedFolderOf(paths)
  }

  /** Why this is no longer the shell that was chosen, if it is not. */
  recheck(shell: Shell, identity = this.machine.files.stat(shell.path)?.identity): Reason | undefined {
    const key = JSON.stringify(shell)
    // The full check looks at up to eight files on Windows, so it is repeated only when the program has changed.
    if (identity !== undefined && this.checkedIdentities.get(key) === identity) return undefined
    const check = this.validation.recheck(shell)
    if (check.ok && identity !== undefined) this.checkedIdentities.set(key, identity)
    return check.ok ? undefined : check.reason
  }

  private refusal(shell: Shell, isConfined: boolean): Reason | undefined {
    const identity = this.machine.files.stat(shell.path)?.identity
    return this.recheck(shell, identity) ?? (isConfined ? undefined : this.distrust(shell.path, identity))
  }

  /** The user may vouch for a program by naming it, but not for what an agent later puts in its place. */
  private distrust(program: string, identity: string | undefined): Reason | undefined {
    const objection = this.trust.objection(program, undefined, identity)
    return objection && !this.isNamedByUser(program) ? objection : this.trust.tampering(program, identity)
  }

  private isNamedByUser(program: string): boolean {
    const { bashPath, busyboxPath } = this.settings.current
    return [bashPath, this.machine.variable('DSH_GIT_BASH'), busyboxPath].some((named) => {
      const check = named && this.validation.checkPath(named, named === busyboxPath ? 'busybox' : 'bash')
      return check && check.ok && check.shell.path === program
    })
  }
}
