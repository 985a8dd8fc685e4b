import { inject, injectable } from 'tsyringe'
import type { ToolCall, ToolDefinition } from '../host/types.ts'
import type { PromptService } from '../services/prompt/prompt-service.ts'
import { SHELL_KINDS } from '../services/shells/kinds.ts'
import type { Offer } from '../services/shells/offer.ts'
import { Tokens } from '../services/tokens.ts'
import { CommandCalls } from './command-calls.ts'
import { shellParameters } from './parameters.ts'
import { presentCall, presentResult } from './presenters.ts'
import { renderValue } from './render.ts'
import { valueSchema, type CommandValue } from './result.ts'

const VALUE_SCHEMA = valueSchema(['foreground', 'promoted', 'background'])

/** The `bash` or `zsh` tool, in the shape of the host's tool that it replaces. */
@injectable()
export class ShellTool {
  constructor(
    @inject(Tokens.prompt) private readonly prompt: PromptService,
    @inject(CommandCalls) private readonly calls: CommandCalls,
  ) {}

  define(offer: Offer): ToolDefinition<CommandValue> | ToolDefinition<string> {
    const parameters = shellParameters(offer)
    const run = async (args: unknown, call: ToolCall): Promise<CommandValue> =>
      (await this.calls.execute(offer, parameters, args, call)).value
    const common = {
      name: SHELL_KINDS[offer.shell.kind].language,
      description: this.prompt.toolDescription(offer),
      parameters,
      presentCall,
      presentResult,
    }
    if (offer.isMinimal) {
      return {
        ...common,
        output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
        execute: async (args, call) => renderValue(await run(args, call), false),
      } satisfies ToolDefinition<string>
    }
    return {
      ...common,
      output: {
        schema: VALUE_SCHEMA,
        render: (_args, value) => [{ type: 'text', text: renderValue(value, offer.offersEscalation) }],
        presentationMeta: (_args, { cwd }) => ({ cwd }),
      },
      execute: run,
    } satisfies ToolDefinition<CommandValue>
  }
}
