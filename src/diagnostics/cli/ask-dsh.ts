import type { HTTP } from '@cordisjs/plugin-http'
import { isRecord } from '../../base/unknown.ts'
import { TRANSPORTS, type Operation, type Reply } from '../../shared/routes.ts'
import { rootCause, withHttp } from '../install/http.ts'
import type { Address } from './address.ts'

export type LiveAnswer =
  | { kind: 'reply'; reply: Reply }
  | { kind: 'unreachable'; cause: string }
  | { kind: 'not-signed-in' | 'refused' | 'not-dsh' | 'not-loaded' }

/** The plugin's answer waits for its own probes, which take up to 10 seconds. */
const TIMEOUT_MS = 15_000

export function askDsh(address: Address, operation: 'status' | 'checks' = 'status', request = {}): Promise<LiveAnswer> {
  return withHttp((http) =>
    ask(http, address, operation, request).catch((error: unknown) => ({
      kind: 'unreachable',
      cause: rootCause(error),
    })),
  )
}

async function ask(http: HTTP, { base, token }: Address, operation: Operation, request: object): Promise<LiveAnswer> {
  // No redirect is followed, so the token and the cookie go to this address alone.
  const options = { redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) } as const
  const page = await http(base.href, { ...options, params: token ? { token } : {} })
  const pageText = await page.text()
  const cookie = page.headers
    .getSetCookie()
    .map((line) => line.split(';')[0])
    .join('; ')
  const statuses = [page.status]
  for (const transport of TRANSPORTS) {
    const response = await http(new URL(transport.path(operation), base).href, {
      ...options,
      method: 'POST',
      headers: cookie ? { cookie } : {},
      data: transport.body(operation, request),
    })
    const reply = transport.reply(await response.json().catch(() => undefined))
    if (response.ok && reply && isOurs(reply)) return { kind: 'reply', reply }
    statuses.push(response.status)
  }
  if (statuses.includes(401)) return { kind: 'not-signed-in' }
  if (statuses.includes(403)) return { kind: 'refused' }
  return { kind: /dsh|deepseek/i.test(pageText + cookie) ? 'not-loaded' : 'not-dsh' }
}

/** Many servers answer `{"ok": true}` to anything. */
function isOurs(reply: Reply): boolean {
  return reply.ok ? isRecord(reply.value) && ('forecast' in reply.value || 'run' in reply.value) : isRecord(reply.error)
}
