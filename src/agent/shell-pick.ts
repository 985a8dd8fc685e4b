import type { Scope } from '../base/injection.ts'
import type { Topic } from '../base/record-store.ts'
import { DIALECTS, type Dialect } from '../shared/settings.ts'
import { Conversation } from './conversation.ts'

/** Saved at once: DSH keeps a blank conversation across a restart. */
const SHELL_PICK: Topic<{ dialect?: Dialect }> = {
  folder: 'shell-picks',
  version: 1,
  parse: (stored) => ({ dialect: DIALECTS.find((name) => name === stored.dialect) }),
}

/** The dialect that the user chose for this conversation alone. */
export function pickedDialect({ get }: Scope): Dialect | undefined {
  const recalled = get(Conversation).recall(SHELL_PICK)
  return recalled.state === 'found' ? recalled.value.dialect : undefined
}

export function pickDialect({ get }: Scope, dialect: Dialect | undefined): void {
  get(Conversation).save(SHELL_PICK, { dialect })
}
