import Schema from '@deepseek-ai/schemastery'
import { inject, perAgent } from '../base/injection.ts'
import type { Topic } from '../base/record-store.ts'
import { DIALECTS, type Dialect } from '../shared/settings.ts'
import { Conversation } from './conversation.ts'

/** Saved at once: DSH keeps a blank conversation across a restart. */
const SHELL_PICK: Topic<{ dialect?: string }> = {
  folder: 'shell-picks',
  version: 1,
  schema: Schema.object({ dialect: Schema.string() }),
}

/** The dialect that the user chose for this conversation alone. */
@perAgent
export class PickedDialect {
  constructor(@inject(Conversation) private readonly conversation: Conversation) {}

  read(): Dialect | undefined {
    const recalled = this.conversation.recall(SHELL_PICK)
    return DIALECTS.find((name) => recalled.state === 'found' && name === recalled.value.dialect)
  }

  write(dialect: Dialect | undefined): void {
    this.conversation.save(SHELL_PICK, { dialect })
  }
}
