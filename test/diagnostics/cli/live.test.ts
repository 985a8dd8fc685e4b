import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { parseAddress } from '../../../src/diagnostics/cli/address.ts'
import { run } from './run.ts'

const reason = (code: string) => ({ code, en: `because of ${code}`, zh: '' })
const STATUS = {
  version: '9.9.9',
  platform: 'win32',
  forecast: { placement: 'beside', reason: reason('needs-approval') },
  problems: [],
  silencedHooks: [],
  recent: [{ agentId: 'a1', time: 0, reason: reason('rival-tool') }],
}

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }
}

/** DSH 0.2 under a path prefix: the launch token buys a cookie, and all else needs that cookie. */
function signedInHost(reply?: object): RequestListener {
  return ({ url, method, headers }, response) => {
    if (url === '/pre/?token=right')
      response.writeHead(303, { location: './', 'set-cookie': 'dsh-auth-x=1; HttpOnly' }).end()
    else if (headers.cookie !== 'dsh-auth-x=1') response.writeHead(401).end()
    else if (reply && method === 'POST' && url === '/pre/api/shell-switch/status') response.end(JSON.stringify(reply))
    else response.writeHead(404).end()
  }
}

async function outcomes(url: string) {
  const { stdout, stderr } = await run(['doctor', '--json', '--url', url])
  expect(stdout + stderr).not.toMatch(/token=\w/)
  return JSON.parse(stdout).checks.map(({ id, status }) => `${status} ${id}`)
}

test('signs in with the token in the address, and never prints it', async () => {
  const { url } = await serve(signedInHost({ ok: true, value: STATUS }))
  expect(await outcomes(`${url}/pre/?token=right`)).toEqual(['ok loaded', 'ok shell', 'warn agent'])
  expect(await outcomes(`${url}/pre/?token=stale`)).toEqual(['fail not-signed-in'])
  expect(await outcomes(`${url}/pre`)).toEqual(['fail not-signed-in'])
})

test.each<[string, RequestListener]>([
  ['not-loaded', signedInHost()],
  ['loaded', signedInHost({ ok: false, error: { message: 'broken' } })],
  ['refused', (_request, response) => response.writeHead(403).end()],
  ['not-dsh', (_request, response) => response.end('<h1>Welcome</h1>')],
  ['not-dsh', (_request, response) => response.end('{"ok":true}')],
])('tells %s apart', async (id, listener) => {
  expect(await outcomes(`${(await serve(listener)).url}/pre/?token=right`)).toEqual([`fail ${id}`])
})

test('a closed port is unreachable', async () => {
  const { server, url } = await serve(() => {})
  await once(server.close(), 'close')
  expect(await outcomes(`${url}/?token=right`)).toEqual(['fail unreachable'])
})

test.each([
  ['3080', 'http://127.0.0.1:3080/'],
  [' "localhost:3080" ', 'http://localhost:3080/'],
  ['HTTP://LOCALHOST:3080/dsh/index.html?token=t#/chat', 'http://localhost:3080/dsh/'],
])('%j is the address %s', (typed, base) => {
  expect(parseAddress(typed).base.href).toBe(base)
})
