import { textTool } from '../fixtures/deep/define.ts'
import type { FakeHost } from './host.ts'

export interface OpenQuestion {
  request: any
  timeoutMs: number
  settle(result: object): void
}

/** DSH's blocking `ask_user_question`, and on 0.2 the timed service under it. The test plays the page. */
export function addQuestions(host: FakeHost) {
  const open: OpenQuestion[] = []

  function askTimed(request: any, _callId: string, timeoutMs: number) {
    return new Promise((settle, reject) => {
      if (!Number.isSafeInteger(timeoutMs) || timeoutMs < 1)
        throw new Error('timeout must fit a positive platform timer')
      const abort = () => reject(new Error('ask_user_question was aborted before the user answered'))
      if (request.signal.aborted) return abort()
      request.signal.addEventListener('abort', abort)
      open.push({ request, timeoutMs, settle })
    })
  }

  const question = { type: 'object', properties: { id: { type: 'string' } }, required: ['id', 'question'] }
  const parameters = {
    type: 'object',
    properties: {
      questions: {
        type: 'array',
        items: { ...question, properties: { ...question.properties, question: { type: 'string' } } },
      },
    },
    required: ['questions'],
  }
  host.ctx.provide('userQuestions', host.generation === '0.2' ? { askTimed } : {})
  host.ctx
    .get('tools')
    .register(textTool('ask_user_question', 'Ask the user.', () => 'blocking answer', { parameters }))
  return open
}

/** A `loader` that can import only these packages. */
export function addPackages(host: FakeHost, packages: Record<string, object>) {
  host.ctx.provide('loader', {
    entries: () => [],
    import: async (name: string) => packages[name] ?? Promise.reject(new Error(`Cannot find package '${name}'`)),
  })
}
