// A plugin for the benchmark's DSH. Its tool shows what DSH's own pipeline costs every call.
export const inject = ['tools']

export function apply(ctx): void {
  ctx.tools.register({
    name: 'nothing',
    description: 'Does nothing.',
    parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: async () => 'ok',
  })
}
