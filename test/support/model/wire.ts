import type { ModelRequest, ToolCall } from './script.ts'

export type IssuedCall = ToolCall & { id: string }

export interface WireFormat {
  read(body: any): Pick<ModelRequest, 'system' | 'tools' | 'messages'>
  /** The server-sent events of one whole answer. */
  write(answer: string | IssuedCall[]): string[]
}

/** Both formats give content as a string or as a list of blocks. */
export function textOf(content: any): string {
  if (!Array.isArray(content)) return content ?? ''
  return content.map((block) => block.text ?? '').join('')
}
