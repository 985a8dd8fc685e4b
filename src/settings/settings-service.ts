import { isDeepStrictEqual } from 'node:util'
import { DiagnosticLog } from '../base/diagnostic-log.ts'
import { inject, perPlugin, type Feature, type Named } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { Signal } from '../base/signal.ts'
import type { SettingsSource } from '../host/settings.ts'
import type { Reason } from '../shared/reason.ts'
import type { SettingKey, Settings } from '../shared/settings.ts'
import { readSettings, type SettingProblem, type SettingsReading } from './read-settings.ts'

export const SETTINGS_SOURCE: Named<SettingsSource> = 'settings source'

/** A default in place of one of these could run commands in a shell that the user did not choose. */
const KEYS_THAT_CHOOSE_THE_SHELL: readonly string[] = [
  'config',
  'dialect',
  'bashPath',
  'busyboxPath',
  'wslDistribution',
]

@perPlugin
export class SettingsService implements Feature {
  readonly changed = new Signal()
  private reading: SettingsReading

  constructor(
    @inject(SETTINGS_SOURCE) private readonly source: SettingsSource,
    @inject(Machine) private readonly machine: Machine,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {
    this.reading = this.read()
  }

  /** Logs what is wrong with them, now and after each change. */
  attach(): void {
    this.reportProblems([])
    this.source.watch(() => this.reread())
  }

  get current(): Settings {
    return this.reading.settings
  }

  get problems(): SettingProblem[] {
    return this.reading.problems
  }

  /** Set when the settings do not say clearly which shell to use. DSH then keeps its own tool. */
  get shellProblem(): Reason | undefined {
    return this.problems.find(({ key }) => KEYS_THAT_CHOOSE_THE_SHELL.includes(key))?.reason
  }

  isChosenByUser(key: SettingKey): boolean {
    return this.reading.chosen.has(key)
  }

  private read(): SettingsReading {
    return readSettings(this.source.read(), this.machine.platform, this.source.row?.())
  }

  private reread(): void {
    const previous = this.reading
    this.reading = this.read()
    if (isDeepStrictEqual(previous, this.reading)) return
    this.reportProblems(previous.problems)
    this.changed.emit()
  }

  private reportProblems(known: SettingProblem[]): void {
    for (const { reason } of this.problems) {
      if (!known.some((problem) => problem.reason.en === reason.en)) this.log.warn('setting', reason.en)
    }
  }
}
