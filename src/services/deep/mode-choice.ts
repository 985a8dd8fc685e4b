import { inject, injectable } from 'tsyringe'
import { HostAgent } from '../../host/agent.ts'
import { Conversation } from '../conversation/conversation.ts'
import { SettingsService } from '../settings/settings-service.ts'
import { MODE } from './records.ts'

/** Whether one conversation is deep. One that is not stores nothing, unless the user chose so. */
@injectable()
export class ModeChoice {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Conversation) private readonly conversation: Conversation,
    @inject(SettingsService) private readonly settings: SettingsService,
  ) {}

  get isOpen(): boolean {
    return !this.conversation.started && !this.agent.isSubagent
  }

  decide(): boolean {
    const own = this.conversation.recall(MODE)
    if (own.state === 'found') return own.value.enabled
    const inherited = own.state === 'absent' ? this.conversation.inherit(MODE) : own
    const enabled =
      inherited.state === 'found' ? inherited.value.enabled : this.isOpen && this.settings.current.deepMode
    if (enabled) this.conversation.draft(MODE, { enabled })
    return enabled
  }

  choose(enabled: boolean): void {
    this.conversation.save(MODE, { enabled })
  }
}
