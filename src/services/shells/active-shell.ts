import type { Shell } from '../../shared/shell.ts'

/** The shell that this agent's model is offered, if it is one of ours. It can appear in mid-conversation. */
export class ActiveShell {
  shell: Shell | undefined
}
