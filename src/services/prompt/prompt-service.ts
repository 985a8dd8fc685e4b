import { injectable } from 'tsyringe'
import type { Disposer } from '../../base/disposers.ts'
import type { HostAgent } from '../../host/agent.ts'
import { SHELL_LABELS } from '../../shared/shell.ts'
import { kindOf } from '../../shell/kinds/kinds.ts'
import type { ToolSetup } from '../../shell/tool-setup.ts'

/** What the model is told. No path or other outside text goes in: DSH would interpolate a `{{` in it. */
@injectable()
export class PromptService {
  /** Holds the essentials, since the minimal preset drops every prompt section. */
  toolDescription(offer: ToolSetup): string {
    const { shell, persistent, hasJobs, killsAtTimeout, isMinimal } = offer
    return sentences(
      `Run a command in ${SHELL_LABELS[shell.kind]} and return its stdout and stderr.`,
      kindOf(shell).essentials,
      persistent
        ? 'The shell is persistent: directory, variables, functions and background children last between calls.'
        : `Each call gets a fresh shell, so nothing lasts between calls${isMinimal ? '' : '; use `workdir` in place of `cd`'}.`,
      `There is no terminal and stdin is empty${hasJobs ? ' unless `interactive` is set' : ', so interactive programs do not work'}.`,
      'A failure ends with `[exit code: N]`. Long output keeps its start and end, and names a file with all of it.',
      hasJobs
        ? `A command that outlasts its timeout ${killsAtTimeout ? 'is killed' : 'moves to a background job'}. Read a job with \`job_output\`, stop it with \`job_kill\`.`
        : 'A command that outlasts its timeout is stopped; start servers with `&` and redirect their output.',
      this.sandboxEssentials(offer),
    )
  }

  /** Without an offer, `run_shell` uses DSH's own shell, which is called `hostShell`. */
  runShellDescription(offer: ToolSetup | undefined, hostShell: string): string {
    const kind = offer && kindOf(offer.shell)
    return sentences(
      `Run a command in ${offer ? SHELL_LABELS[offer.shell.kind] : hostShell}.`,
      kind?.essentials,
      offer?.persistent
        ? `It shares the persistent shell of the \`${kind?.toolName}\` tool.`
        : 'Nothing lasts between calls.',
      "The result gives stdout, stderr, the exit code, and where it ran: `host` (under the sandbox's policy) or `direct (unsandboxed)`.",
      kind?.canBeConfined === false ? 'It runs only when the sandbox mode is danger-full-access.' : undefined,
    )
  }

  /** `reasonCode` gives that of the agent's latest decision. */
  addGuidance(agent: HostAgent, offer: ToolSetup, reasonCode: () => string | undefined): Disposer {
    const { toolName, guidance } = kindOf(offer.shell)
    return agent.setShellSection(toolName, () =>
      sentences(
        this.whichTool(offer, reasonCode(), agent.visibleTool('pwsh') !== undefined),
        `Deal with an \`[exit code: N]\` or a \`[note: …]\` from ${toolName} before you go on.`,
        'Before a delete or a move, check what the target resolves to, and write `${VAR:?}` for a variable in it.',
        '`DSH_*` variables describe this session.',
        offer.offersEscalation ? "Write a `justification` in the user's language." : undefined,
        guidance,
      ),
    )
  }

  /** Hiding a tool leaves its section in the prompt. */
  blankSection(agent: HostAgent, toolName: string): Disposer {
    return agent.setShellSection(toolName, '')
  }

  private sandboxEssentials({ shell, offersEscalation }: ToolSetup): string | undefined {
    if (!kindOf(shell).canBeConfined) {
      const approval = offersEscalation
        ? ', or ask approval for one call with `sandbox_permissions: "danger-full-access"`'
        : ''
      return `It cannot start inside the sandbox: unless the sandbox mode is danger-full-access, use \`pwsh\`${approval}.`
    }
    if (!offersEscalation) return undefined
    return '`[sandbox: file access denied …]` is policy, not a bug: do not work around it. If the command is needed, retry it once with `sandbox_permissions` and `justification`, which asks the user; a rejection is final.'
  }

  private whichTool({ shell }: ToolSetup, reasonCode: string | undefined, hasPwsh: boolean): string | undefined {
    if (kindOf(shell).canBeConfined && !hasPwsh) return undefined
    const label = SHELL_LABELS[shell.kind]
    switch (reasonCode) {
      case 'in-use':
        return `Your shell is ${label}, through the \`bash\` tool. Write bash, not PowerShell.`
      case 'not-in-sandbox':
        return `Use \`pwsh\`: the \`bash\` tool (${label}) failed to start inside this machine's sandbox.`
      case 'sandboxed':
      case 'both-kept':
        return `Prefer the \`bash\` tool (${label}) to \`pwsh\`.`
      case 'needs-approval':
        return `\`pwsh\` is your default shell in this sandbox mode. The \`bash\` tool (${label}) runs only outside the sandbox, so each call needs the user's approval: use it only where PowerShell will not do.`
      default:
        return `Use \`pwsh\`: the \`bash\` tool (${label}) cannot run at present.`
    }
  }
}

function sentences(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(' ')
}
