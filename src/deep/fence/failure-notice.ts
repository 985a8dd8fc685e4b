import type { Notice } from '../../host/notice.ts'
import { CAUSES, RESET_COMMAND, type Cause } from '../../shared/deep.ts'
import type { Language } from '../../shared/words.ts'

const MAX_LISTED_TOOLS = 8

export interface Report {
  tool: string
  cause: Cause
  plugin: string | undefined
  isDisabled: boolean
  inSubagent: boolean
}

const TEXTS = {
  en: {
    summary: (tools: string[]) => `Plugin tools failed: ${tools.join(', ')}`,
    heading: 'Plugin tools that failed in this turn:',
    line: (tool: string, from: string | undefined, what: string[]) =>
      `- ${tool}${from ? ` (${from})` : ''}: ${what.join('; ')}`,
    state: ({ isDisabled, inSubagent }: Report) =>
      isDisabled ? `disabled${inSubagent ? ' in a subagent' : ''}` : inSubagent && 'in a subagent',
    more: (count: number) => `- and ${count} more`,
    reset: `/${RESET_COMMAND} enables disabled tools again.`,
  },
  zh: {
    summary: (tools: string[]) => `插件工具失败：${tools.join('、')}`,
    heading: '本轮失败的插件工具：',
    line: (tool: string, from: string | undefined, what: string[]) =>
      `- ${tool}${from ? `（${from}）` : ''}：${what.join('；')}`,
    state: ({ isDisabled, inSubagent }: Report) =>
      isDisabled ? `已${inSubagent ? '在子代理中' : ''}停用` : inSubagent && '发生在子代理中',
    more: (count: number) => `- 另有 ${count} 个`,
    reset: `/${RESET_COMMAND} 可重新启用被停用的工具。`,
  },
}

/** Holds no error text: the model reads a notice as it reads the user. */
export function failureNotice(reports: Report[]): Notice | undefined {
  if (reports.length === 0) return undefined
  const tools = [...new Set(reports.map(({ tool }) => tool))]
  return {
    summary: { en: TEXTS.en.summary(tools), zh: TEXTS.zh.summary(tools) },
    text: { en: textOf(reports, 'en'), zh: textOf(reports, 'zh') },
  }
}

function textOf(reports: Report[], language: Language): string {
  const { heading, line, state, more, reset } = TEXTS[language]
  const lines = reports.slice(0, MAX_LISTED_TOOLS).map((report) => {
    const server = /^mcp__(.+?)__/.exec(report.tool)?.[1]
    const what = [CAUSES[report.cause][language], state(report) || []].flat()
    return line(report.tool, server ? `MCP ${server}` : report.plugin, what)
  })
  if (reports.length > lines.length) lines.push(more(reports.length - lines.length))
  if (reports.some(({ isDisabled, inSubagent }) => isDisabled && !inSubagent)) lines.push(reset)
  return [heading, ...lines].join('\n')
}
