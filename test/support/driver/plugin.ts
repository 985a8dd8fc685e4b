// The half of the harness that runs inside DSH. It serves the operations of its sibling files on loopback.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { agentOperations } from './agents.ts'
import { approvalOperations } from './approvals.ts'
import { hostOperations } from './host.ts'
import { toolOperations } from './tools.ts'

export const name = 'test-driver'
export const inject = ['agents', 'agentPresets', 'agentDefaultModel', 'loader', 'systemPrompt', 'tools']

export function apply(ctx, { token }): void {
  const operations = {
    ...agentOperations(ctx),
    ...approvalOperations(ctx),
    ...hostOperations(ctx),
    ...toolOperations(ctx),
  }

  const server = createServer(async (request, response) => {
    // The driver runs any code it is sent, so it answers only the test that started it.
    if (request.headers.authorization !== token) return void response.writeHead(403).end()
    try {
      const { operation, input }: any = await json(request)
      response.end(JSON.stringify({ value: await operations[operation](input) }))
    } catch (error: any) {
      response.end(JSON.stringify({ error: error?.stack ?? String(error) }))
    }
  })
  server.keepAliveTimeout = 0
  server.listen(0, '127.0.0.1', () =>
    console.log(`test driver: port ${(server.address() as any).port}, pid ${process.pid}`),
  )
  ctx.effect(() => () => void server.close().closeAllConnections())

  // Closing stdin is the one polite stop that Windows has too, and it also happens when the test process dies.
  process.stdin.once('end', () => process.emit('SIGTERM')).resume()
}
