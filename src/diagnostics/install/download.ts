import type { Machine } from '../../base/machine.ts'
import { pluginVersion } from '../../base/version.ts'
import type { BusyboxRelease } from '../../shared/busybox.ts'
import { PACKAGE_NAME } from '../../shared/names.ts'
import type { Reason } from '../../shared/reason.ts'
import { rootCause, withHttp } from './http.ts'
import { badProxy, cutShort, refusedByServer, unreachable } from './reasons.ts'

/** A slow line may take as long as it needs, while something keeps coming. */
const SILENCE_MS = 30_000

/** Stops once more has come than the release holds. It does not judge the bytes. */
export async function download(
  { url, bytes }: BusyboxRelease,
  machine: Machine,
  signal: AbortSignal,
  onProgress: (receivedBytes: number) => void,
): Promise<Buffer | Reason> {
  const { host, protocol } = new URL(url)
  const variable = (name: string): string | undefined => machine.variable(name.toLowerCase()) ?? machine.variable(name)
  const proxyName = [...(protocol === 'https:' ? ['HTTPS_PROXY'] : []), 'HTTP_PROXY', 'ALL_PROXY'].find(variable)
  const typed = (proxyName && variable(proxyName)?.trim()) ?? ''
  // As curl does, which takes `127.0.0.1:7890`.
  const proxy = !typed || typed.includes('://') ? typed.replace(/^socks5h:/i, 'socks5:') : `http://${typed}`
  return withHttp(async (http, context) => {
    let dispatcher
    try {
      dispatcher = new http.undici.EnvHttpProxyAgent({
        httpProxy: proxy,
        httpsProxy: proxy,
        noProxy: variable('NO_PROXY') ?? '',
        headersTimeout: SILENCE_MS,
        bodyTimeout: SILENCE_MS,
      })
    } catch {
      // The error would repeat the value, and any password in it.
      return badProxy(proxyName ?? '')
    }
    context.on('http/fetch', (_url, init, _config, next) => {
      init.dispatcher = dispatcher
      return next()
    })
    const chunks: Uint8Array[] = []
    let received = 0
    try {
      const response = await http(url, { signal, headers: { 'user-agent': `${PACKAGE_NAME}/${pluginVersion()}` } })
      if (!response.ok) return refusedByServer(host, response.status)
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        chunks.push(chunk)
        received += chunk.length
        if (received > bytes) break
        onProgress(received)
      }
      return Buffer.concat(chunks)
    } catch (error) {
      return received > 0 ? cutShort(received, bytes) : unreachable(host, rootCause(error), proxyName)
    } finally {
      await dispatcher.destroy()
    }
  })
}
