import { inject, injectable } from 'tsyringe'
import { Host } from '../../host/host.ts'
import { CompactSdk } from './catalog/compact-sdk.ts'
import { ToolLedger } from './tool-ledger.ts'
import { TimedQuestions } from './waiting/timed-questions.ts'

/** What `/deep` says of a conversation in deep mode, the parts that this DSH cannot support included. */
@injectable()
export class StatusReport {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(ToolLedger) private readonly ledger: ToolLedger,
    @inject(CompactSdk) private readonly sdk: CompactSdk,
    @inject(TimedQuestions) private readonly questions: TimedQuestions,
  ) {}

  lines(): string[] {
    const { loaded, disabled } = this.ledger
    return [
      loaded.length > 0 && `Loaded tools: ${loaded.join(', ')}.`,
      disabled.length > 0 && `Disabled tools: ${disabled.join(', ')}.`,
      this.sdk.problem !== undefined && `The SDK section is left whole: ${this.sdk.problem}.`,
      !this.host.find('skills') && 'Searching skills is unsupported: this DSH has no skills service.',
      !this.questions.isSupported && 'Timed questions are unsupported on this DSH: a question waits for its answer.',
    ].filter((line) => line !== false)
  }
}
