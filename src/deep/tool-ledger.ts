import { Conversation } from '../agent/conversation.ts'
import type { DisposerStack } from '../base/disposers.ts'
import { inject, perAgent } from '../base/injection.ts'
import { Signal } from '../base/signal.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { afterFailure } from './fence/streak.ts'
import type { Failure } from './fence/verdict.ts'
import { MAX_LOADED_TOOLS, TOOLS, type ToolFailures, type ToolRecord } from './records.ts'

const EMPTY: ToolRecord = { loaded: [], failures: [], worked: [] }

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

  get disabled(): ToolFailures[] {
    return this.settings.current.toolCompatibility ? this.record.failures.filter(({ disabled }) => disabled) : []
  }

  isDisabled(name: string): boolean {
    return this.disabled.some(({ tool }) => tool === name)
  }

  noteLoaded(names: string[]): void {
    const loaded = [...this.loaded.filter((name) => !names.includes(name)), ...new Set(names)]
    this.store({ ...this.record, loaded: loaded.slice(-MAX_LOADED_TOOLS) })
  }

  noteSuccess(name: string): void {
    const failures = this.record.failures.filter(({ tool, disabled }) => tool !== name || disabled)
    this.store({ ...this.record, failures, worked: [...new Set([...this.record.worked, name])] })
  }

  /** Gives the tool's failures in a row, or 0 if this one does not count. */
  noteFailure(name: string, failure: Failure): number {
    const { failures, worked } = this.record
    const before = failures.find(({ tool }) => tool === name)
    const after = afterFailure(name, before, failure, worked.includes(name))
    if (after) this.store({ ...this.record, failures: [...failures.filter((entry) => entry !== before), after] })
    return after?.inARow ?? 0
  }

  reset(): void {
    this.currentEpoch++
    this.store({ ...EMPTY, worked: this.record.worked })
    this.cleared.emit()
  }

  private store(record: ToolRecord): void {
    this.record = record
    this.conversation.save(TOOLS, record)
  }
}
