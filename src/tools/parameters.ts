import type { JsonSchema } from '../host/types.ts'
import { ESCALATION_TARGETS } from '../shared/modes.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'

export interface Parameters extends JsonSchema {
  properties: Record<string, JsonSchema>
}

export const COMMAND = { type: 'string' }

export function workdirParameter(isPersistent: boolean): JsonSchema {
  const description = isPersistent
    ? 'Change to this directory first. A relative path starts at the session directory.'
    : 'Relative to the session directory.'
  return { type: 'string', description }
}

/** The host's parameters, less those that would not work for this agent. */
export function shellParameters({ isMinimal, persistent, hasJobs, offersEscalation }: ToolSetup): Parameters {
  if (isMinimal) return { type: 'object', properties: { command: COMMAND }, required: ['command'] }
  const properties = {
    description: { type: 'string', description: 'What it does, in 5-10 words.' },
    command: COMMAND,
    timeoutMs: { type: 'number' },
    workdir: workdirParameter(persistent),
    ...(hasJobs && {
      run_in_background: {
        type: 'boolean',
        description: `Start a job, with no timeout.${persistent ? ' Runs in a shell of its own.' : ''}`,
      },
      wait_for: {
        type: 'string',
        description: "A regex, such as a server's ready line. Returns at a match; the command goes on as a job.",
      },
      interactive: {
        type: 'boolean',
        description: 'Start a job that `job_input` can type into.',
      },
    }),
    ...(offersEscalation && {
      sandbox_permissions: {
        type: 'string',
        enum: [...ESCALATION_TARGETS],
      },
      justification: { type: 'string', description: "With sandbox_permissions: one sentence, in the user's language." },
    }),
  }
  return { type: 'object', properties, required: ['description', 'command'] }
}
