import { textOf, type WireFormat } from './wire.ts'

/** The OpenAI-style format of DSH 0.1. */
export const chatCompletions: WireFormat = {
  read(body) {
    const messages = body.messages.map((message) => ({
      role: message.role,
      text: textOf(message.content),
      callId: message.tool_call_id,
    }))
    return {
      system: messages.find(({ role }) => role === 'system')?.text ?? '',
      tools: (body.tools ?? []).map((tool) => tool.function),
      messages: messages.filter(({ role }) => role !== 'system'),
    }
  },

  write(answer) {
    const isText = typeof answer === 'string'
    const delta = isText ? { content: answer } : { tool_calls: answer.map(toolCallDelta) }
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 }
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: isText ? 'stop' : 'tool_calls' }], usage },
    ]
    return [...chunks.map((chunk) => `data: ${JSON.stringify(chunk)}`), 'data: [DONE]']
  },
}

function toolCallDelta({ id, name, args }, index: number) {
  return { index, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }
}
