import type { Operation, Operations, Transport } from '../shared/routes.ts'

export type Ask = <Name extends Operation>(
  operation: Name,
  request: Operations[Name]['request'],
  signal?: AbortSignal,
) => Promise<Operations[Name]['response']>

/** Longer than the slowest answer, which is a test of WSL while it boots. */
const TIMEOUT_MS = 45_000
const NO_SUCH_ROUTE = [404, 405]

/** Asks the plugin's other half, through whichever transport this DSH serves. */
export function createAsk(transports: () => readonly Transport[]): Ask {
  return async (operation, request, signal) => {
    let status = 0
    for (const transport of transports()) {
      const response = await fetch(transport.path(operation), {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(transport.body(operation, request)),
        signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), signal ?? []].flat()),
      })
      status = response.status
      if (NO_SUCH_ROUTE.includes(status)) continue
      const reply = response.ok ? transport.reply(await response.json()) : undefined
      if (!reply) break
      if (!reply.ok) throw new Error(reply.error.message)
      return reply.value as Operations[typeof operation]['response']
    }
    throw new Error(`HTTP ${status}`)
  }
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
