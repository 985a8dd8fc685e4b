import type { JsonSchema } from '../host/types.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'
import { ESCALATION_TARGETS } from '../shared/modes.ts'

export interface Parameters extends JsonSchema {
  properties: Record<string, JsonSchema>
}

export const COMMAND = { type: 'string', description: 'The command to run.' }

export function workdirParameter(isPersistent: boolean): JsonSchema {
  const description = isPersistent
    ? 'Change to this directory first. A relative path starts at the session directory.'
    : 'Where to run. Defaults to the session directory, where a relative path starts.'
  return { type: 'string', description }
}

/** The host's parameters, less those that would not work for this agent. */
export function shellParameters({ isMinimal, persistent, hasJobs, offersEscalation }: ToolSetup): Parameters {
  if (isMinimal) return { type: 'object', properties: { command: COMMAND }, required: ['command'] }
  const properties = {
    description: { type: 'string', description: 'What the command does, in 5-10 words. The user sees it.' },
    command: COMMAND,
    timeoutMs: { type: 'number', description: 'How long to wait, in milliseconds. A default and a cap apply.' },
    workdir: workdirParameter(persistent),
    ...(hasJobs && {
      run_in_background: {
        type: 'boolean',
        description: `Return a job id at once, with no timeout. For servers and long builds.${persistent ? ' Runs in a shell of its own.' : ''}`,
      },
      wait_for: {
        type: 'string',
        description:
          "A regex, such as a server's ready line. Return once the output matches; the command goes on as a job.",
      },
      interactive: {
        type: 'boolean',
        description: 'Run as a background job that `job_input` can type into. `read -p` shows no prompt.',
      },
    }),
    ...(offersEscalation && {
      sandbox_permissions: {
        type: 'string',
        enum: [...ESCALATION_TARGETS],
        description: 'A wider sandbox mode for this one call, the narrowest that will do. The user must approve.',
      },
      justification: { type: 'string', description: 'With sandbox_permissions: one sentence telling the user why.' },
    }),
  }
  return { type: 'object', properties, required: ['description', 'command'] }
}
