export interface ToolCall {
  name: string
  args: unknown
}

export interface ToolSchema {
  name: string
  description: string
  parameters: any
}

/** One request from DSH, whichever wire format carried it. */
export interface ModelRequest {
  sessionId: string
  system: string
  tools: ToolSchema[]
  toolNames: string[]
  /** The history after the system prompt. A tool result has the role `tool` and the id of its call. */
  messages: { role: string; text: string; callId?: string }[]
}

/** Text ends the turn. A list makes several tool calls at once. */
export type Reply = string | ToolCall | ToolCall[]

/** The answer to one request. While a function runs, the model is "thinking" and the turn stays open. */
export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>)

export function tool(name: string, args: unknown = {}): ToolCall {
  return { name, args }
}

export function bash(command: string, more: object = {}): ToolCall {
  return tool('bash', { description: 'Run a command', command, ...more })
}

/** A program for the PTC preset. */
export function runCode(code: string): ToolCall {
  return tool('run_code', { description: 'Run a program', code })
}
