import { textOf, type IssuedCall, type WireFormat } from './wire.ts'

/** The Anthropic-style format of DSH 0.2. */
export const messagesFormat: WireFormat = {
  read: (body) => ({
    system: textOf(body.system),
    tools: (body.tools ?? []).map(({ name, description, input_schema }) => ({
      name,
      description,
      parameters: input_schema,
    })),
    messages: body.messages.flatMap(splitMessage),
  }),

  write(answer) {
    const isText = typeof answer === 'string'
    const blocks = isText ? [textBlock(answer)] : answer.map(toolUseBlock)
    const usage = { input_tokens: 1, output_tokens: 1 }
    const events = [
      {
        type: 'message_start',
        message: { id: 'msg', type: 'message', role: 'assistant', model: 'stand-in', content: [], usage },
      },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: 'content_block_start', index, content_block: start },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: isText ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ]
    return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`)
  },
}

/** Tool results travel as blocks inside a user message. */
function splitMessage({ role, content }) {
  const blocks = Array.isArray(content) ? content : []
  const results = blocks
    .filter((block) => block.type === 'tool_result')
    .map((block) => ({ role: 'tool', text: textOf(block.content), callId: block.tool_use_id }))
  const text = textOf(content)
  return text ? [...results, { role, text }] : results
}

function textBlock(text: string) {
  return { start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } }
}

function toolUseBlock({ id, name, args }: IssuedCall) {
  return {
    start: { type: 'tool_use', id, name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(args) },
  }
}
