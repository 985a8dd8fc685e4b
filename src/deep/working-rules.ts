import type { DisposerStack } from '../base/disposers.ts'
import { inject, perAgent, type Feature } from '../base/injection.ts'
import { HostAgent } from '../host/agent.ts'
import { WaitingRules } from '../services/jobs/waiting-rules.ts'
import { DEEP_MODE_DEFAULTS } from '../shared/settings.ts'
import { ToolCatalog } from './catalog/tool-catalog.ts'

const SECTION = 'shell-switch:deep-mode'
/** After the persona and before plan mode's rules, in both generations of DSH. */
const SECTION_ORDER = 10

const RULES = `## Deep mode

- Tools. Before each new kind of work, search \`deep_ptc_tools\` for a plugin tool that fits, load it and use it. If none fits or it fails, use DSH's own tools.
- Failures. Correct your own bad input. Retry a passing fault twice at most. Do not call or investigate a tool that the runtime context lists as disabled: take another.
- Care. Never skip reading or checking to save tokens. Do not pad your work or your answers either.
- Waiting. Start long work as a background job and do something useful meanwhile. Never sleep or poll: you are told when a job ends, so if nothing else is left, end your turn.
- Planning. Under 5 minutes of work: just do it. Up to 20: state the plan and go on. Longer: state the plan and wait for approval. Plan mode's rules override these.
- Questions. If the user's intent is unclear, ask 1 to 3 questions, each with options. Look facts up yourself.
- Progress. Say briefly what you are doing as you go. Once the result is verified, stop.`

/** What the model is told, and the waiting rules that hold it to that. */
@perAgent
export class WorkingRules implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(WaitingRules) private readonly waiting: WaitingRules,
    @inject(ToolCatalog) private readonly catalog: ToolCatalog,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(this.agent.addSection({ name: SECTION, order: SECTION_ORDER, text: () => this.text() }))
    steps.push(this.waiting.useDefaults(DEEP_MODE_DEFAULTS))
  }

  private text(): string {
    const pairs = this.catalog.preferences().map(({ prefer, over }) => `\`${prefer}\` over \`${over}\``)
    return pairs.length > 0 ? `${RULES}\n- The user prefers ${pairs.join(', ')}.` : RULES
  }
}
