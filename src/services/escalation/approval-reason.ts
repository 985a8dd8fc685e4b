// DSH's prompt shows our reason as one paragraph, then the command with its lines joined, or no command at all.
import type { ToolCall } from '../../host/types.ts'
import type { Words } from '../../shared/words.ts'
import type { EscalationRequest } from '../validation/arguments.ts'

const MAX_SHOWN_LENGTH = 2000
const LINE_BREAK = /\r?\n/g
/** What a page draws as nothing or as a space, or lets reorder the text around it. */
const UNSEEN = /(?![\t\n ]|\r\n)[\p{Cc}\p{Cf}\p{Z}]/gu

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

function hiddenParts(command: string, call: ToolCall): Words[] {
  const head = command.slice(0, MAX_SHOWN_LENGTH).toWellFormed()
  const [shown, rest] = [visible(head), command.length - head.length]
  const lines = command.split('\n').length
  if (call.parent === undefined && lines === 1 && command.search(UNSEEN) < 0) return []
  const listing =
    lines > 1
      ? { en: `The command has ${lines} lines, split at ⏎: ${shown}`, zh: `命令共 ${lines} 行，⏎ 处换行：${shown}` }
      : { en: `Command: ${shown}`, zh: `命令：${shown}` }
  const cut = { en: `${rest} more characters are not shown here.`, zh: `另有 ${rest} 个字符未在此显示。` }
  return rest > 0 ? [listing, cut] : [listing]
}

function visible(text: string): string {
  const codeOf = (character: string): string => (character.codePointAt(0) ?? 0).toString(16).toUpperCase()
  return text.replace(UNSEEN, (character) => `<U+${codeOf(character).padStart(4, '0')}>`).replace(LINE_BREAK, ' ⏎ ')
}
