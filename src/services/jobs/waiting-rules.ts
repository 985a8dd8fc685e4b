import type { Disposer } from '../../base/disposers.ts'
import { inject, perAgent } from '../../base/injection.ts'
import type { Settings } from '../../shared/settings.ts'
import { SettingsService } from '../../settings/settings-service.ts'

type WaitingSettings = Pick<Settings, 'foregroundSeconds' | 'sleepGuard'>

/** How long one agent may wait in the foreground. These follow the settings at once, in running conversations too. */
@perAgent
export class WaitingRules {
  private defaults: WaitingSettings | undefined

  constructor(@inject(SettingsService) private readonly settings: SettingsService) {}

  /** Stricter defaults for this agent. What the user set still wins. */
  useDefaults(defaults: WaitingSettings): Disposer {
    this.defaults = defaults
    return () => (this.defaults = undefined)
  }

  get longestWaitMs(): number | undefined {
    const seconds = this.inEffect('foregroundSeconds')
    return seconds === undefined ? undefined : Math.round(seconds * 1000)
  }

  get sleepGuard(): boolean {
    return this.inEffect('sleepGuard')
  }

  private inEffect<Key extends keyof WaitingSettings>(key: Key): WaitingSettings[Key] {
    return (this.defaults && !this.settings.isChosenByUser(key) ? this.defaults : this.settings.current)[key]
  }
}
