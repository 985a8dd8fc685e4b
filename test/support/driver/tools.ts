import { randomUUID } from 'node:crypto'
import { liveAgent } from './agents.ts'

/** What an agent is offered, and tool calls that go through DSH's whole pipeline without a model. */
export function toolOperations(ctx) {
  // A cancellation travels on a connection of its own, and so may arrive before its call.
  const controllers = new Map<string, AbortController>()
  function controllerOf(key: string): AbortController {
    if (!controllers.has(key)) controllers.set(key, new AbortController())
    return controllers.get(key)
  }

  return {
    tools: ({ id }) => ctx.tools.schemas(liveAgent(ctx, id)),

    async prompt({ id }) {
      const agent = liveAgent(ctx, id)
      const { renderPrompt } = await ctx.loader.import('@deepseek-ai/dsh-system-prompt')
      const assembly = await ctx.systemPrompt.assemble({ agent, scope: agent })
      return { text: renderPrompt(assembly), sections: assembly.sections, contexts: assembly.contexts }
    },

    async call({ id, key, name, args, aborted }) {
      const controller = controllerOf(key)
      if (aborted) controller.abort()
      try {
        const started = performance.now()
        const result = await execute(ctx.tools, { agent: liveAgent(ctx, id), signal: controller.signal }, name, args)
        const ms = performance.now() - started
        const text = result.content.map((block) => block.text ?? '').join('')
        return {
          text,
          value: result.value,
          meta: result.meta,
          error: result.error,
          isError: result.isError === true,
          ms,
        }
      } finally {
        controllers.delete(key)
      }
    },

    abortCall: ({ key }) => controllerOf(key).abort(),
  }
}

async function execute(tools, caller, name: string, args: unknown) {
  const id = `call_${randomUUID()}`
  const takesBatches = typeof tools.setExecutor === 'function'
  if (!takesBatches) return tools.execute({ ...caller, callId: id, name, arguments: args })

  const toolSet = await tools.resolve?.(caller)
  try {
    const calls = [{ type: 'tool-call', id, name, arguments: JSON.stringify(args) }]
    const batch = await tools.execute({ ...caller, calls, toolSet })
    return batch.results[0].result
  } finally {
    toolSet?.dispose()
  }
}
