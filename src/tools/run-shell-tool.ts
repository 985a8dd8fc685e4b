import { inject, perAgent, type OnDemand } from '../base/injection.ts'
import { Machine } from '../base/machine.ts'
import { Host } from '../host/host.ts'
import { hostShellName, powerShellPath } from '../host/shell.ts'
import type { ToolDefinition } from '../host/types.ts'
import { PromptService } from '../services/prompt/prompt-service.ts'
import { FULL_ACCESS } from '../shared/modes.ts'
import { RUN_SHELL_TOOL, type RanOn, type RunShellMeta } from '../shared/run-shell.ts'
import { SHELL_LABELS } from '../shared/shell.ts'
import type { ToolSetup } from '../shell/tool-setup.ts'
import { CallHistory } from './call-history.ts'
import type { CallRunner } from './call.ts'
import { CALL_RUNNER } from './on-demand.ts'
import { COMMAND, workdirParameter, type Parameters } from './parameters.ts'
import { presentCall, presentResult } from './presenters.ts'
import { renderValue } from './render.ts'
import { valueSchema, type CommandValue } from './result.ts'

type RunShellValue = CommandValue & { shell: string; shellPath: string; ranOn: RanOn }

const NOTES: Record<RanOn, RunShellMeta['note']> = {
  host: {
    en: "This command ran under the conversation's sandbox policy.",
    zh: '此命令按照当前会话的沙箱策略运行。',
  },
  'direct (unsandboxed)': {
    en: 'This command ran outside the sandbox, with all of your rights, because the conversation has full access.',
    zh: '当前会话的权限是 Full access，此命令在沙箱之外以你的全部权限运行。',
  },
}

/** `run_shell`: the chosen shell, or else DSH's own, behind two arguments and with a result that says where it ran. */
@perAgent
export class RunShellTool {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Machine) private readonly machine: Machine,
    @inject(CALL_RUNNER) private readonly runner: OnDemand<CallRunner>,
    @inject(CallHistory) private readonly history: CallHistory,
    @inject(PromptService) private readonly prompt: PromptService,
  ) {}

  definition(setup: ToolSetup | undefined): ToolDefinition<RunShellValue> {
    const hostShell = hostShellName(this.machine)
    const parameters: Parameters = {
      type: 'object',
      properties: { command: COMMAND, workdir: workdirParameter(setup?.persistent ?? false) },
      required: ['command'],
    }
    return {
      name: RUN_SHELL_TOOL,
      description: this.prompt.runShellDescription(setup, hostShell),
      parameters,
      output: {
        schema: valueSchema(['foreground', 'promoted'], {
          shell: { type: 'string' },
          shellPath: { type: 'string' },
          ranOn: { type: 'string', enum: Object.keys(NOTES) },
        }),
        render: (_args, value) => [
          {
            type: 'text',
            text: `[shell: ${value.shell} (${value.shellPath}); ran on: ${value.ranOn}]\n${renderValue(value, false)}`,
          },
        ],
        presentationMeta: (args, value) => ({ ...this.history.metaOf(args), ...metaOf(value) }),
      },
      execute: async (args, call) => {
        const { value, shell, mode = FULL_ACCESS } = await (await this.runner()).run(setup, parameters, args, call)
        const ranOn = mode === FULL_ACCESS ? 'direct (unsandboxed)' : 'host'
        // DSH finds its bash on PATH at each call, and does not say where.
        const shellPath = shell?.path ?? powerShellPath(this.host) ?? hostShell
        return { ...value, shell: shell ? SHELL_LABELS[shell.kind] : hostShell, shellPath, ranOn }
      },
      presentCall,
      presentResult,
    }
  }
}

function metaOf(value: RunShellValue): RunShellMeta {
  const { cwd, shell, shellPath, ranOn } = value
  const ending =
    value.kind === 'foreground'
      ? { exitCode: value.exitCode, signal: value.signal }
      : { exitCode: null, signal: null, jobId: value.jobId }
  return { cwd, shell, shellPath, ranOn, note: NOTES[ranOn], ...ending }
}
