// DSH's prompt shows our reason as one paragraph, then the command with its lines joined, or no command at all.
import type { SandboxPolicy, ToolCall } from '../../host/types.ts'
import { FULL_ACCESS } from '../../shared/modes.ts'
import type { Words } from '../../shared/words.ts'
import type { EscalationRequest, InputArguments } from '../validation/arguments.ts'

const MAX_SHOWN_LENGTH = 2000
const LINE_BREAK = /\r?\n/g
/** What a page draws as nothing or as a space, or lets reorder the text around it. */
const UNSEEN = /(?![\t\n ]|\r\n)[\p{C}\p{Z}]/gu

/** An approval shows the whole input, so there is no approving a longer one. */
export const MAX_TYPED_LENGTH = MAX_SHOWN_LENGTH
const SHOWN_END_LENGTH = 600
const SHOWN_LABEL_LENGTH = 200

/** Input for a job that is running. */
export interface Typing extends Pick<InputArguments, 'jobId' | 'text' | 'eof'> {
  /** The job's command. */
  label: string
  /** What the job runs under. */
  policy: SandboxPolicy | undefined
}

export interface Subject {
  command: string
  directory: string
}

/** What the user is asked to approve. The plugin's facts come after the model's justification. */
export function approvalReason({ mode, justification }: EscalationRequest, call: ToolCall, subject?: Subject): Words {
  const parts: Words[] = [
    { en: `escalate sandbox to ${mode}: ${justification}`, zh: `将沙箱权限提升到 ${mode}：${justification}` },
  ]
  if (subject) {
    const directory = visible(subject.directory)
    parts.push({ en: `Folder: ${directory}`, zh: `目录：${directory}` }, ...hiddenParts(subject.command.trim(), call))
  }
  return { en: parts.map(({ en }) => en).join(' · '), zh: parts.map(({ zh }) => zh).join(' · ') }
}

export function typingReason({ jobId, label, policy, text, eof }: Typing): Words {
  const mode = policy?.mode ?? FULL_ACCESS
  const quoted = (unquoted: string): string => visible(JSON.stringify(unquoted))
  const command = quoted(label.length > SHOWN_LABEL_LENGTH ? `${label.slice(0, SHOWN_LABEL_LENGTH)}…` : label)
  const input = (end: string): string => [text && quoted(text), eof && end].filter(Boolean).join(' + ')
  return {
    en: `type into job ${jobId} (${command}), which runs with ${mode}: ${input('end of input')}`,
    zh: `向以 ${mode} 权限运行的任务 ${jobId}（${command}）输入：${input('输入结束')}`,
  }
}

function hiddenParts(command: string, call: ToolCall): Words[] {
  const lines = command.split('\n').length
  if (call.parent === undefined && lines === 1 && command.search(UNSEEN) < 0) return []
  const rest = command.length - MAX_SHOWN_LENGTH
  // With its lines joined, a command after a last comment would read as part of that, so the end is shown too.
  const ends = [command.slice(0, MAX_SHOWN_LENGTH - SHOWN_END_LENGTH), command.slice(-SHOWN_END_LENGTH)]
  const shown = visible(rest > 0 ? ends.join(' […] ').toWellFormed() : command)
  const listing =
    lines > 1
      ? { en: `The command has ${lines} lines, split at ⏎: ${shown}`, zh: `命令共 ${lines} 行，⏎ 处换行：${shown}` }
      : { en: `Command: ${shown}`, zh: `命令：${shown}` }
  const cut = {
    en: `${rest} more characters, at […], are not shown here. To read all of it line by line, open this call in the conversation.`,
    zh: `[…] 处另有 ${rest} 个字符未在此显示。如需逐行阅读全文，请在会话中展开这次调用。`,
  }
  return rest > 0 ? [cut, listing] : [listing]
}

function visible(text: string): string {
  const codeOf = (character: string): string => (character.codePointAt(0) ?? 0).toString(16).toUpperCase()
  return text.replace(UNSEEN, (character) => `<U+${codeOf(character).padStart(4, '0')}>`).replace(LINE_BREAK, ' ⏎ ')
}
