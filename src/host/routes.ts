import type { Disposer } from '../base/disposers.ts'
import { messageOf } from '../base/unknown.ts'
import { FETCH_TRANSPORT, OPERATIONS, RPC_CHANNEL, type Operation, type Reply } from '../shared/routes.ts'
import type { Host } from './host.ts'
import type { HostContext } from './types.ts'

export type RouteHandler = (operation: Operation, request: unknown, signal?: AbortSignal) => Promise<unknown>

interface FetchRoutes {
  register(route: {
    path: string
    methods: string[]
    requestBody: 'buffered'
    fetch(request: Request): Promise<Response>
  }): Disposer
}

interface Connection {
  /** DSH 0.2. */
  fetch?: FetchRoutes
  rpc: {
    handle(
      channel: string,
      handler: (endpoint: string, payload: unknown, signal?: AbortSignal) => Promise<Reply>,
      options: { authority: 'loopback' },
    ): Disposer
  }
}

/** Serves the operations through DSH's `connection`, which checks the caller. Its bare web server does not. */
export function serveRoutes(host: Host, handle: RouteHandler): void {
  host.whenAvailable(['connection'], (ctx) => {
    const { fetch } = connectionOf(ctx)
    return fetch ? serveByFetch(fetch, handle) : () => {}
  })
  // A desktop host of 0.2 has no web server, so only this branch may wait for one.
  host.whenAvailable(['connection', 'webServer'], (ctx) => {
    const connection = connectionOf(ctx)
    if (connection.fetch) return () => {}
    return connection.rpc.handle(
      RPC_CHANNEL,
      (endpoint, payload, signal) => reply(() => handle(known(endpoint), payload, signal)),
      {
        authority: 'loopback',
      },
    )
  })
}

function serveByFetch(routes: FetchRoutes, handle: RouteHandler): Disposer {
  const disposers = OPERATIONS.map((operation) =>
    routes.register({
      path: `/${FETCH_TRANSPORT.path(operation)}`,
      methods: ['POST'],
      requestBody: 'buffered',
      fetch: async (request) =>
        Response.json(await reply(async () => handle(operation, await request.json(), request.signal))),
    }),
  )
  return () => disposers.forEach((dispose) => dispose())
}

async function reply(answer: () => Promise<unknown>): Promise<Reply> {
  try {
    return { ok: true, value: await answer() }
  } catch (error) {
    return { ok: false, error: { code: 'internal', message: messageOf(error), details: {} } }
  }
}

function known(endpoint: string): Operation {
  const operation = OPERATIONS.find((name) => name === endpoint)
  if (!operation) throw new Error(`unknown operation "${endpoint}"; the operations are ${OPERATIONS.join(', ')}`)
  return operation
}

function connectionOf(ctx: HostContext): Connection {
  return ctx.get('connection') as Connection
}
