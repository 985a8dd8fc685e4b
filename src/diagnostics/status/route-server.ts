import type { DisposerStack } from '../../base/disposers.ts'
import { inject, onDemand, perPlugin, type Feature, type OnDemand } from '../../base/injection.ts'
import { Host } from '../../host/host.ts'
import { serveRoutes } from '../../host/routes.ts'
import type { Routes } from './routes.ts'

const ROUTES = onDemand('routes', async () => (await import('./routes.ts')).Routes)

/** Serves the routes, whose code is loaded for the first request. */
@perPlugin
export class RouteServer implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(ROUTES) private readonly routes: OnDemand<Routes>,
  ) {}

  attach(steps: DisposerStack): void {
    let asked: Promise<Routes> | undefined
    steps.push(
      () =>
        void asked?.then(
          (routes) => routes.close(),
          () => {},
        ),
    )
    serveRoutes(this.host, async (operation, request, signal) =>
      (await (asked = this.routes())).answer(operation, request, signal),
    )
  }
}
