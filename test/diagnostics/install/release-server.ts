import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo, Server } from 'node:net'

/** Stands for the author's site, on loopback. Set `answer` to make it misbehave. */
export async function serveRelease(content: Buffer) {
  const server = createServer((_request, response) => {
    site.requests++
    site.answer(response)
  })
  const origin = `http://${await listen(server)}`
  const sha256 = createHash('sha256').update(content).digest('hex')
  const site = {
    release: { version: '1.39.0', url: `${origin}/busybox-test.exe`, bytes: content.length, sha256 },
    requests: 0,
    answer: (response: ServerResponse): unknown => response.end(content),
    close: () => void server.close().closeAllConnections(),
  }
  return site
}

export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `127.0.0.1:${(server.address() as AddressInfo).port}`
}
