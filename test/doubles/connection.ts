import type { Kernel } from './kernel.ts'
import { createLayers } from './layers.ts'

/** Routes to the browser. No socket is opened: `fetch` and `rpc` call the handlers directly. */
export function createConnection(kernel: Kernel) {
  const routes = createLayers<any>('route')
  const routeAt = (path: string) => routes.nearest().find((route) => route.path === path)

  function register(ctx: any, route: any) {
    if (!/^\/api(\/[\w$.-]+)+$/.test(route.path)) throw new Error(`invalid exact Fetch route "${route.path}"`)
    if (!route.methods.length) throw new Error(`Fetch route "${route.path}" declares no methods`)
    return routes.addFrom(ctx, route, route.path)
  }

  function handle(ctx: any, path: string, handler: Function, options?: { authority?: string }) {
    if (kernel.modern) throw new Error('cannot get property "webServer" without inject')
    if (!ctx.webServer) throw new Error('an RPC channel needs webServer')
    if (!/^\/[\w.~-]+$/.test(path) || path === '/api') throw new Error(`invalid or reserved RPC channel "${path}"`)
    if (!options?.authority) throw new Error('an RPC channel needs an authority')
    return routes.addFrom(ctx, { path, handler }, path)
  }

  const service = {
    get rpc() {
      return kernel.faults.watch('connection.rpc', { handle: handle.bind(null, (this as any).ctx) })
    },
    get fetch() {
      if (!kernel.modern) return undefined
      return kernel.faults.watch('connection.fetch', { register: register.bind(null, (this as any).ctx) })
    },
  }

  async function fetch(path: string, init?: RequestInit): Promise<Response> {
    const request = new Request(new URL(path, 'http://localhost'), init)
    const route = routeAt(new URL(request.url).pathname)
    return route?.methods?.includes(request.method) ? route.fetch(request) : new Response('not found', { status: 404 })
  }

  async function rpc(channel: string, endpoint: string, payload?: unknown) {
    const route = routeAt(channel)
    if (!route?.handler) throw new Error(`no RPC channel "${channel}"`)
    return JSON.parse(JSON.stringify(await route.handler(endpoint, payload, new AbortController().signal)))
  }

  return { service, fetch, rpc }
}
