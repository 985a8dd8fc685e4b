import { inject, perAgent, type OnDemand } from '../base/injection.ts'
import type { ToolCall, ToolDefinition } from '../host/types.ts'
import { PromptService } from '../services/prompt/prompt-service.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'
import { CallHistory } from './call-history.ts'
import type { CallRunner } from './call.ts'
import { CALL_RUNNER } from './on-demand.ts'
import { shellParameters } from './parameters.ts'
import { presentCall, presentResult } from './presenters.ts'
import { renderValue } from './render.ts'
import { valueSchema, type CommandValue } from './result.ts'

const VALUE_SCHEMA = valueSchema(['foreground', 'promoted', 'background'])

/** Makes the `bash` or `zsh` tool, in the shape of the host's tool that it replaces. */
@perAgent
export class ShellTool {
  constructor(
    @inject(CALL_RUNNER) private readonly runner: OnDemand<CallRunner>,
    @inject(CallHistory) private readonly history: CallHistory,
    @inject(PromptService) private readonly prompt: PromptService,
  ) {}

  definition(setup: ToolSetup): ToolDefinition<CommandValue> | ToolDefinition<string> {
    const parameters = shellParameters(setup)
    const run = async (args: unknown, call: ToolCall): Promise<CommandValue> =>
      (await (await this.runner()).run(setup, parameters, args, call)).value
    const presentationMeta = (args: unknown): object => this.history.metaOf(args) ?? {}
    const description = this.prompt.toolDescription(setup)
    const common = { name: kindOf(setup.shell).toolName, description, parameters, presentCall, presentResult }
    if (setup.isMinimal) {
      return {
        ...common,
        output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }], presentationMeta },
        execute: async (args, call) => renderValue(await run(args, call), false),
      } satisfies ToolDefinition<string>
    }
    return {
      ...common,
      output: {
        schema: VALUE_SCHEMA,
        render: (_args, value) => [{ type: 'text', text: renderValue(value, setup.offersEscalation) }],
        presentationMeta: (args, { cwd }) => ({ cwd, ...presentationMeta(args) }),
      },
      execute: run,
    } satisfies ToolDefinition<CommandValue>
  }
}
