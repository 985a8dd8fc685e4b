// Reading and running a command is half of the plugin's code, and is first needed in a conversation's first turn.
import { onDemand } from '../base/injection.ts'

export const CALL_RUNNER = onDemand('call runner', async () => (await import('./call.ts')).CallRunner)
export const COMMAND_FITTER = onDemand(
  'command fitter',
  async () => (await import('./command-fitter.ts')).CommandFitter,
)
