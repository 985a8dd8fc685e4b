import type { Status } from '../shared/routes.ts'
import { DEFAULT_SETTINGS, SETTING_KEYS, type SettingKey, type Settings } from '../shared/settings.ts'
import { causeOf, type Ask } from './ask.ts'
import type { Disposer } from './host.ts'
import { write, type FormSnapshot, type SettingsForm } from './settings-form.ts'

/** Empty text means the default. Removing the key would bring back the value from the row's `config:`. */
export type Saved<Key extends SettingKey> = Exclude<Settings[Key], undefined> | ''

/** Text that was typed and is not saved, and why if it was refused. */
export interface Draft {
  text: string
  error?: string
  /** Once it was refused: the saved text that it failed to replace. */
  refusedOver?: string
}

/** One of our slash commands, run from this page. */
export interface RanCommand {
  sessionId: string
  name: string
  isError: boolean
  text?: string
}

export interface SettingsState {
  access: 'loading' | 'editable' | 'read-only' | 'unavailable'
  settings: Settings
  /** Of the keys that are not at their default. */
  origins: Partial<Record<SettingKey, 'page' | 'file'>>
  drafts: Partial<Record<SettingKey, Draft>>
  lastCommand?: RanCommand
  /** The last answer of the plugin's other half. It is out of date while `statusFailure` is set. */
  status?: Status
  statusFailure?: string
  /** The keys whose last save failed, each with the cause if DSH gave one. */
  unsaved: Partial<Record<SettingKey, string>>
}

/** The settings as the page shows them. DSH saves them, and the plugin's other half says what they mean. */
export class SettingsStore {
  private form?: SettingsForm
  private status?: Status
  private statusFailure?: string
  private newestRefresh: Promise<unknown> = Promise.resolve()
  private writes: Promise<unknown> = Promise.resolve()
  private readonly saving = new Set<Partial<Settings>>()
  private readonly unsaved = new Map<SettingKey, string>()
  private drafts: SettingsState['drafts'] = {}
  private commits: Promise<unknown> = Promise.resolve()
  private lastCommand?: RanCommand
  private readonly listeners = new Set<() => void>()
  private state = this.derive()

  constructor(readonly ask: Ask) {}

  readonly getSnapshot = (): SettingsState => this.state

  readonly subscribe = (listener: () => void): Disposer => {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  connect(form: SettingsForm): Disposer {
    const onChange = (): void => {
      this.publish()
      // Even if our own values are the same: a change to DSH's default permission changes the forecast.
      void this.refresh()
    }
    this.form = form
    const stop = form.subscribe(onChange)
    onChange()
    return () => {
      stop()
      this.form = undefined
      this.publish()
    }
  }

  /** Asks for the status again. Only the newest answer counts, and every caller waits for that one. */
  refresh({ keepHooks = true, tryShell = false } = {}): Promise<unknown> {
    const settle = (status: Status | undefined, failure?: string): Promise<unknown> | void => {
      if (this.newestRefresh !== refresh) return this.newestRefresh
      // An unchanged status keeps its identity, so that asking often draws nothing again.
      if (JSON.stringify([status, failure]) === JSON.stringify([this.status, this.statusFailure])) return
      this.status = status
      this.statusFailure = failure
      this.publish()
    }
    const refresh: Promise<unknown> = this.ask('status', { keepHooks, tryShell }).then(settle, (error) =>
      settle(this.status, causeOf(error)),
    )
    return (this.newestRefresh = refresh)
  }

  /** Shows the value at once, and takes it back if it was not saved. */
  async save<Key extends SettingKey>(key: Key, value: Saved<Key>): Promise<boolean> {
    const change = { [key]: value }
    this.saving.add(change)
    this.publish()
    // One at a time: DSH 0.1 shows the outcome of a write only if no later one is waiting.
    const written = this.writes.then(() => this.write(key, value))
    this.writes = written
    const isSaved = await written
    if (isSaved) await this.refresh()
    this.saving.delete(change)
    this.publish()
    return isSaved
  }

  setDraft(key: SettingKey, draft: Draft | undefined): void {
    this.drafts = { ...this.drafts, [key]: draft }
    this.publish()
  }

  noteCommand(command: RanCommand | undefined): void {
    this.lastCommand = command
    this.publish()
  }

  /** A check that may end in a save. */
  waitFor(commit: Promise<unknown>): void {
    this.commits = Promise.allSettled([this.commits, commit])
  }

  /** Resolves when everything typed so far is saved or refused. */
  async settled(): Promise<void> {
    await this.commits
    await this.writes
  }

  private async write(key: SettingKey, value: unknown): Promise<boolean> {
    try {
      if (this.form && (await write(this.form, key, value))) this.unsaved.delete(key)
      else this.unsaved.set(key, '')
    } catch (error) {
      this.unsaved.set(key, causeOf(error))
    }
    return !this.unsaved.has(key)
  }

  private publish(): void {
    this.state = this.derive()
    for (const listener of this.listeners) listener()
  }

  private derive(): SettingsState {
    const { status, statusFailure, drafts, lastCommand } = this
    const snapshot = this.form?.getSnapshot()
    const saved = status && statusFailure === undefined ? status.settings : plainValues(snapshot?.value)
    return {
      access: accessTo(snapshot),
      settings: Object.assign({ ...DEFAULT_SETTINGS }, saved, ...this.saving) as Settings,
      origins: originsOf(status, snapshot, this.saving),
      drafts,
      lastCommand,
      status,
      statusFailure,
      unsaved: Object.fromEntries(this.unsaved),
    }
  }
}

function originsOf(
  status: Status | undefined,
  snapshot: FormSnapshot | undefined,
  saving: Set<object>,
): SettingsState['origins'] {
  const saved = (status?.chosen ?? []).map((key) => [key, snapshot?.user?.[key] === undefined ? 'file' : 'page'])
  const beingSaved = [...saving].flatMap((change) => Object.keys(change).map((key) => [key, 'page']))
  return Object.fromEntries([...saved, ...beingSaved]) as SettingsState['origins']
}

function accessTo(snapshot: FormSnapshot | undefined): SettingsState['access'] {
  if (snapshot?.status !== 'ready') return snapshot?.status ?? 'unavailable'
  return snapshot.writable ? 'editable' : 'read-only'
}

/** Until the other half has cleaned the saved values: those that a control can show as they are. */
function plainValues(saved: Record<string, unknown> = {}): Partial<Settings> {
  const isPlain = (key: SettingKey): boolean =>
    typeof saved[key] !== 'object' && typeof saved[key] === typeof (DEFAULT_SETTINGS[key] ?? 0)
  return Object.fromEntries(SETTING_KEYS.filter(isPlain).map((key) => [key, saved[key]]))
}
