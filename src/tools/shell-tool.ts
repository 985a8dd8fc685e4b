import type { Scope } from '../base/injection.ts'
import type { ToolCall, ToolDefinition } from '../host/types.ts'
import { kindOf } from '../shell/kinds/kinds.ts'
import { PromptService } from '../services/prompt/prompt-service.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'
import { CallHistory } from './call-history.ts'
import { runCall } from './call.ts'
import { shellParameters } from './parameters.ts'
import { presentCall, presentResult } from './presenters.ts'
import { renderValue } from './render.ts'
import { valueSchema, type CommandValue } from './result.ts'

const VALUE_SCHEMA = valueSchema(['foreground', 'promoted', 'background'])

/** The `bash` or `zsh` tool, in the shape of the host's tool that it replaces. */
export function shellTool(scope: Scope, offer: ToolSetup): ToolDefinition<CommandValue> | ToolDefinition<string> {
  const parameters = shellParameters(offer)
  const run = async (args: unknown, call: ToolCall): Promise<CommandValue> => {
    const { value, mode } = await runCall(scope, offer, parameters, args, call)
    scope.get(CallHistory).report(call, value, mode)
    return value
  }
  const presentationMeta = (args: unknown): object => scope.get(CallHistory).metaOf(args) ?? {}
  const common = {
    name: kindOf(offer.shell).toolName,
    description: scope.get(PromptService).toolDescription(offer),
    parameters,
    presentCall,
    presentResult,
  }
  if (offer.isMinimal) {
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
      render: (_args, value) => [{ type: 'text', text: renderValue(value, offer.offersEscalation) }],
      presentationMeta: (args, { cwd }) => ({ cwd, ...presentationMeta(args) }),
    },
    execute: run,
  } satisfies ToolDefinition<CommandValue>
}
