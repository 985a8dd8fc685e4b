// Which shells the self-test tries, and under which permissions. bench.ts runs the commands.
import { inject, perPlugin } from '../../base/injection.ts'
import { isFullPath, Machine } from '../../base/machine.ts'
import { DiscoveryService, settledChoice } from '../../services/discovery/discovery-service.ts'
import { Trust } from '../../services/validation/trust.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import type { Check } from '../../shared/checks.ts'
import { FULL_ACCESS, WORKSPACE_WRITE } from '../../shared/modes.ts'
import type { Settings } from '../../shared/settings.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import { MODE_NAMES } from '../../shared/words.ts'
import { kindOf } from '../../shell/kinds/kinds.ts'
import { CodePages } from '../../shell/output/code-pages.ts'
import { ShellProbe } from '../../shell/shell-probe.ts'
import { ADVICE } from './advice.ts'
import type { Target } from './bench.ts'
import { MOUNT_COPY, type MountCopy } from './copy.ts'
import type { Lent } from './scratch-dsh.ts'

export interface Progress {
  signal: AbortSignal
  /** How many more checks will come. */
  expect(count: number): void
  report(check: Check): void
}

type Dialect = 'bash' | 'busybox' | 'zsh' | 'wsl'

/** Where there is no code page, the trial of decoding prints in this. */
const SAMPLE_ENCODING = 'gbk'

@perPlugin
export class SelfTest {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @inject(CodePages) private readonly codePages: CodePages,
    @inject(ShellProbe) private readonly probe: ShellProbe,
    @inject(Trust) private readonly trust: Trust,
    @inject(MOUNT_COPY) private readonly mountCopy: MountCopy,
  ) {}

  /** Resolves when every process of it has ended and its folder is gone, also after a cancel. */
  async run(lent: Lent, progress: Progress): Promise<void> {
    // Loaded here, so that DSH's start does not pay for them.
    const [{ runTargets }, { trialsFor }] = await Promise.all([import('./bench.ts'), import('./trials.ts')])
    const { machine, settings } = this
    const { isWindows } = machine
    const shells = await this.findShells(progress)
    const codePage = isWindows ? (await this.codePages.read()).oem : undefined
    const common: Partial<Settings> = {
      // The copy has another home, and would not find what was installed in this one.
      bashPath: shells.get('bash')?.path,
      busyboxPath: shells.get('busybox')?.path,
      wslDistribution: settings.current.wslDistribution,
      loadProfile: settings.current.loadProfile,
      prestart: settings.current.prestart,
      outputEncoding: isWindows ? settings.current.outputEncoding : SAMPLE_ENCODING,
    }
    const targets: Target[] = []
    for (const [dialect, shell] of shells) {
      if (progress.signal.aborted) return
      const health = await this.probe.checkHealth(shell)
      if (!health.ok) {
        progress.report({ id: 'runs', status: 'fail', message: health.reason, fix: ADVICE.start })
        continue
      }
      for (const mode of kindOf(shell).canBeConfined ? [WORKSPACE_WRITE, FULL_ACCESS] : [FULL_ACCESS]) {
        const isConfined = mode !== FULL_ACCESS
        const name = `${SHELL_LABELS[shell.kind]} ${health.version} · ${MODE_NAMES[mode]}`
        const subject = { en: name, zh: name }
        const trials = trialsFor({ isWindows, isConfined, codePage })
        // Under auto, an approved call leaves the confined shell for Git Bash, and that is tried as well.
        const config = {
          ...common,
          dialect: isWindows && isConfined && settings.current.dialect === 'auto' ? ('auto' as const) : dialect,
        }
        if (isConfined && !lent.sandbox) progress.report({ ...noSandbox(trials.length), subject })
        else targets.push({ shell, mode, subject, trials, config })
      }
    }
    progress.expect(targets.reduce((count, { trials }) => count + trials.length, 1))
    const PATH = this.trustedPath()
    await runTargets(targets, {
      machine,
      PATH,
      lent,
      progress,
      mount: (...args) => this.mountCopy(...args, this.trust),
    })
  }

  /** All that the chip offers. WSL is asked only when it is chosen: wsl.exe boots a machine, or offers to install one. */
  private async findShells({ report }: Progress): Promise<Map<Dialect, Shell>> {
    const { current } = this.settings
    const dialects: Dialect[] = this.machine.isWindows ? ['busybox', 'bash'] : ['bash', 'zsh', 'busybox']
    // Windows' default permission needs BusyBox, and elsewhere the others are extras.
    const expected = [...(this.machine.isWindows ? dialects : ['bash']), current.dialect]
    if (current.dialect === 'wsl') dialects.push('wsl')
    const shells = new Map<Dialect, Shell>()
    for (const dialect of dialects) {
      const choice = await settledChoice(this.discovery, { ...current, dialect })
      if (choice.ok) shells.set(dialect, choice.shell)
      else if (expected.includes(dialect)) {
        const label = SHELL_LABELS[dialect]
        const message = { en: `No command was tried in ${label}.`, zh: `没有在 ${label} 中尝试任何命令。` }
        report({ id: 'runs', status: 'skip', message, fix: choice.reason })
      }
    }
    return shells
  }

  /** Some commands run unconfined, so they must not find a `git` that an agent could have put on PATH. */
  private trustedPath(): string {
    const { machine, trust } = this
    return (machine.variable('PATH') ?? '')
      .split(machine.path.delimiter)
      .map((entry) => entry.replaceAll('"', '').trim())
      .filter((folder) => isFullPath(folder, machine) && !trust.objection(machine.path.join(folder, 'program')))
      .join(machine.path.delimiter)
  }
}

function noSandbox(count: number): Check {
  const message = {
    en: `${count} commands were not tried, because DSH's sandbox cannot be reached from here.`,
    zh: `从这里无法使用 DSH 的沙箱，因此有 ${count} 条命令没有尝试。`,
  }
  return { id: 'runs', status: 'skip', message, fix: ADVICE.askDsh }
}
