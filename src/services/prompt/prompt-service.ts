import { injectable } from 'tsyringe'
import type { Disposer } from '../../base/disposers.ts'
import { inject } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import type { HostAgent } from '../../host/agent.ts'
import type { Decision } from '../../shared/decision.ts'
import { WORKSPACE_WRITE } from '../../shared/modes.ts'
import { SHELL_LABELS, type Shell } from '../../shared/shell.ts'
import { kindOf } from '../../shell/kinds/kinds.ts'
import type { ToolSetup } from '../../shell/tool-setup.ts'

const ASKING_RULES =
  '`[sandbox: file access denied …]` is policy, not a bug: never work around it. Try a command first, and ask only after a real denial in this session. Then at once, and not through chat, repeat the same command once with the narrowest `sandbox_permissions` that will do and a `justification`. If approvals are disabled, a denial is final. A rejection is final for that command alone: stop and explain.'
const OWN_TEMP_FOLDER =
  'In the sandbox each call has an empty /tmp of its own, which the file tools do not see: keep files in the workspace.'

/**
 * What the model is told. Every request pays for it, so it holds only what changes the model's behaviour. No path or
 * other outside text goes in: DSH would interpolate a `{{` in it.
 */
@injectable()
export class PromptService {
  constructor(@inject(Machine) private readonly machine: Machine) {}

  /** Holds the essentials, since the minimal preset drops every prompt section. */
  toolDescription(setup: ToolSetup): string {
    const { shell, unconfinedShell, persistent, hasJobs, killsAtTimeout, isMinimal } = setup
    const label = SHELL_LABELS[shell.kind]
    return sentences(
      unconfinedShell
        ? `Run a command: outside the sandbox in ${SHELL_LABELS[unconfinedShell.kind]}, inside it in ${label}.`
        : `Run a command in ${label}.`,
      kindOf(shell).essentials,
      persistent
        ? 'The shell is persistent: directory, variables, functions and background children last between calls.'
        : `Each call gets a fresh shell${isMinimal ? '' : '; use `workdir`, not `cd`'}.`,
      `There is no terminal${hasJobs ? '' : ' and stdin is empty, so interactive programs do not work'}.`,
      hasJobs && !killsAtTimeout
        ? 'At its timeout a command goes on as a job.'
        : 'A command that outlasts its timeout is killed.',
      // In Windows' sandbox, children end with their shell.
      !hasJobs && (persistent || !this.machine.isWindows)
        ? 'Start servers with `&` and redirect their output.'
        : undefined,
      this.whenConfined(setup),
    )
  }

  /** Without a setup, `run_shell` uses DSH's own shell, which is called `hostShell`. */
  runShellDescription(setup: ToolSetup | undefined, hostShell: string): string {
    const kind = setup && kindOf(setup.shell)
    return sentences(
      `Run a command in ${setup ? SHELL_LABELS[setup.shell.kind] : hostShell}.`,
      kind?.essentials,
      setup?.persistent
        ? `It shares the persistent shell of the \`${kind?.toolName}\` tool.`
        : 'Nothing lasts between calls.',
      "The result gives stdout, stderr, the exit code, and where it ran: `host` (under the sandbox's policy) or `direct (unsandboxed)`.",
      kind?.canBeConfined === false ? 'It runs only when the sandbox mode is danger-full-access.' : undefined,
    )
  }

  /** `latest` gives the agent's latest decision, whose shell is the one for the present mode. */
  addGuidance(agent: HostAgent, setup: ToolSetup, latest: () => Decision | undefined): Disposer {
    const { toolName } = kindOf(setup.shell)
    return agent.setShellSection(toolName, () => {
      const { shell = setup.shell, reason, mode } = latest() ?? {}
      const hasPwsh = agent.visibleTool('pwsh') !== undefined
      const hasOwnTemp = this.machine.platform === 'linux' && mode === WORKSPACE_WRITE && !setup.persistent
      return sentences(
        this.whichTool(shell, reason?.code, hasPwsh),
        // DSH's own tool states both for itself.
        hasPwsh
          ? undefined
          : 'Deal with an `[exit code: N]` before you go on. `DSH_*` variables describe this session.',
        'Heed every `[note: …]`. Before a delete or move, check the target, and write `${VAR:?}`.',
        setup.offersEscalation
          ? hasPwsh
            ? "`pwsh`'s rules for `sandbox_permissions` hold here too."
            : ASKING_RULES
          : undefined,
        hasOwnTemp ? OWN_TEMP_FOLDER : undefined,
        kindOf(shell).guidance,
      )
    })
  }

  /** Hiding a tool leaves its section in the prompt. */
  blankSection(agent: HostAgent, toolName: string): Disposer {
    return agent.setShellSection(toolName, '')
  }

  private whenConfined({ shell, offersEscalation }: ToolSetup): string | undefined {
    if (kindOf(shell).canBeConfined) return undefined
    const approval = offersEscalation
      ? ', or ask approval for one call with `sandbox_permissions: "danger-full-access"`'
      : ''
    return `It cannot start inside the sandbox: unless the sandbox mode is danger-full-access, use \`pwsh\`${approval}.`
  }

  private whichTool(shell: Shell, reasonCode: string | undefined, hasPwsh: boolean): string | undefined {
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
