import { inject } from 'tsyringe'
import { Conversation } from '../agent/conversation.ts'
import type { DisposerStack } from '../base/disposers.ts'
import { perAgent } from '../base/injection.ts'
import { Signal } from '../base/signal.ts'
import { SettingsService } from '../services/settings/settings-service.ts'
import { disabledTools, MAX_LOADED_TOOLS, TOOLS, type ToolRecord } from './records.ts'

export const FAILURES_TO_DISABLE = 3

const EMPTY: ToolRecord = { loaded: [], failures: [] }

/** Which tools one conversation has loaded, and which have failed in it. */
@perAgent
export class ToolLedger {
  readonly cleared = new Signal()
  private record = EMPTY
  private currentEpoch = 0

  constructor(
    @inject(Conversation) private readonly conversation: Conversation,
    @inject(SettingsService) private readonly settings: SettingsService,
  ) {}

  attach(steps: DisposerStack): void {
    const own = this.conversation.recall(TOOLS)
    const recalled = own.state === 'absent' ? this.conversation.inherit(TOOLS) : own
    this.record = recalled.state === 'found' ? recalled.value : EMPTY
    // Even an empty record is kept, or a resumed fork would take on what its source met after the fork.
    if (own.state === 'absent') this.conversation.draft(TOOLS, this.record)
    steps.push(() => void this.currentEpoch++)
  }

  /** Changes at a reset and at unload. The result of a call that began in an earlier epoch does not count. */
  get epoch(): number {
    return this.currentEpoch
  }

  get loaded(): string[] {
    return this.record.loaded
  }

  get disabled(): string[] {
    return this.settings.current.toolCompatibility ? disabledTools(this.record) : []
  }

  noteLoaded(names: string[]): void {
    const loaded = [...this.loaded.filter((name) => !names.includes(name)), ...new Set(names)]
    this.store({ ...this.record, loaded: loaded.slice(-MAX_LOADED_TOOLS) })
  }

  noteSuccess(name: string): void {
    const failures = this.record.failures.filter(({ tool, disabled }) => tool !== name || disabled)
    if (failures.length < this.record.failures.length) this.store({ ...this.record, failures })
  }

  noteFailure(name: string, isUnavailable: boolean): void {
    const before = this.record.failures.find(({ tool }) => tool === name)
    const inARow = (before?.inARow ?? 0) + 1
    const disabled = isUnavailable || inARow >= FAILURES_TO_DISABLE || before?.disabled === true
    const others = this.record.failures.filter((entry) => entry !== before)
    this.store({ ...this.record, failures: [...others, { tool: name, inARow, disabled }] })
  }

  reset(): void {
    this.currentEpoch++
    this.store(EMPTY)
    this.cleared.emit()
  }

  private store(record: ToolRecord): void {
    this.record = record
    this.conversation.save(TOOLS, record)
  }
}
