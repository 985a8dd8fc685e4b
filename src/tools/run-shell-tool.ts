import { inject, injectable } from 'tsyringe'
import type { ToolDefinition } from '../host/types.ts'
import { FULL_ACCESS } from '../services/escalation/modes.ts'
import { SHELL_KINDS } from '../services/shells/kinds.ts'
import type { Offer } from '../services/shells/offer.ts'
import { RUN_SHELL_TOOL, type RanOn, type RunShellMeta } from '../shared/run-shell.ts'
import { SHELL_LABELS } from '../shared/shell.ts'
import { CommandCalls } from './command-calls.ts'
import { HostShellCalls } from './host-shell-calls.ts'
import { COMMAND, workdirParameter, type Parameters } from './parameters.ts'
import { presentCall, presentResult } from './presenters.ts'
import { renderValue } from './render.ts'
import { valueSchema, type CommandValue } from './result.ts'

type RunShellValue = CommandValue & { shell: string; shellPath: string; ranOn: RanOn }

const NOTES: Record<RanOn, RunShellMeta['note']> = {
  host: {
    en: "This command ran under the conversation's sandbox policy.",
    zh: '此命令按照当前对话的沙箱策略运行。',
  },
  'direct (unsandboxed)': {
    en: 'This command ran outside the sandbox, with all of your rights, because the conversation has full access.',
    zh: '当前对话拥有完全访问权限，此命令在沙箱之外以你的全部权限运行。',
  },
}

/** `run_shell`: the chosen shell behind two arguments, with a result that says where it ran. */
@injectable()
export class RunShellTool {
  constructor(
    @inject(CommandCalls) private readonly ourShell: CommandCalls,
    @inject(HostShellCalls) private readonly hostShell: HostShellCalls,
  ) {}

  /** Without an offer it runs in DSH's own shell. */
  define(offer: Offer | undefined): ToolDefinition<RunShellValue> {
    const parameters: Parameters = {
      type: 'object',
      properties: { command: COMMAND, workdir: workdirParameter(offer?.persistent ?? false) },
      required: ['command'],
    }
    return {
      name: RUN_SHELL_TOOL,
      description: this.describe(offer),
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
        presentationMeta: (_args, value) => metaOf(value),
      },
      execute: async (args, call) => {
        if (!offer) {
          const { value } = await this.hostShell.execute(parameters, args, call)
          return { ...value, shell: this.hostShell.shell.name, shellPath: this.hostShell.shell.path, ranOn: 'host' }
        }
        const { value, mode = FULL_ACCESS } = await this.ourShell.execute(offer, parameters, args, call)
        const ranOn = mode === FULL_ACCESS ? 'direct (unsandboxed)' : 'host'
        return { ...value, shell: SHELL_LABELS[offer.shell.kind], shellPath: offer.shell.path, ranOn }
      },
      presentCall,
      presentResult,
    }
  }

  private describe(offer: Offer | undefined): string {
    const kind = offer && SHELL_KINDS[offer.shell.kind]
    return [
      `Run a command in ${offer ? SHELL_LABELS[offer.shell.kind] : this.hostShell.shell.name}.`,
      kind?.essentials,
      offer?.persistent
        ? `It shares the persistent shell of the \`${kind?.language}\` tool.`
        : 'Nothing lasts between calls.',
      "The result gives stdout, stderr, the exit code, and where it ran: `host` (under the sandbox's policy) or `direct (unsandboxed)`.",
      kind?.canBeConfined === false && 'It runs only when the sandbox mode is danger-full-access.',
    ]
      .filter(Boolean)
      .join(' ')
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
