// `@cordisjs/plugin-http` does not load in DSH's cordis, so it gets a context of the bundled one. Import this on demand.
import type { HTTP } from '@cordisjs/plugin-http'
import * as cordis from 'cordis'
import { messageOf } from '../../base/unknown.ts'

/** Upstream's own declarations resolve only under a bundler's rules. */
export interface HttpContext {
  get(name: 'http'): HTTP
  on(
    event: 'http/fetch',
    listener: (url: URL, init: { dispatcher?: unknown }, config: unknown, next: () => unknown) => unknown,
  ): void
  plugin(plugin: object): PromiseLike<{ dispose(): Promise<void> }>
}
const { Context } = cordis as unknown as { Context: new () => HttpContext }

export async function withHttp<Result>(use: (http: HTTP, context: HttpContext) => Promise<Result>): Promise<Result> {
  // The first undici to load sets the process's dispatcher. This loads Node's own, so that DSH's fetch stays as it is.
  void new Headers()
  const { HTTP: plugin } = await import('@cordisjs/plugin-http')
  const context = new Context()
  const fiber = await context.plugin(plugin)
  try {
    return await use(context.get('http'), context)
  } finally {
    await fiber.dispose()
  }
}

/** The outer errors only repeat the address, which may hold a token. */
export function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0])
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error)
}
