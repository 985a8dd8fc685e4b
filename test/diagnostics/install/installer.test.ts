import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import * as files from 'node:fs/promises'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { systemClock } from '../../../src/base/clock.ts'
import { systemFileSystem } from '../../../src/base/file-system.ts'
import { Machine } from '../../../src/base/machine.ts'
import { BusyboxInstaller } from '../../../src/diagnostics/install/installer.ts'
import { PinnedBusybox } from '../../../src/diagnostics/install/release.ts'
import { listen, serveRelease } from './release-server.ts'

vi.mock('node:fs/promises', { spy: true })
afterEach(() => void vi.resetAllMocks())
const real = await vi.importActual<typeof files>('node:fs/promises')

const CONTENT = Buffer.alloc(200_000, 'BusyBox ')
const failWith = (code: string) => Object.assign(new Error(code), { code })

async function setUp(environment: Record<string, string> = {}) {
  const home = mkdtempSync(join(tmpdir(), '安装 '))
  const site = await serveRelease(CONTENT)
  onTestFinished(() => {
    site.close()
    rmSync(home, { recursive: true, force: true })
  })
  const machine = new Machine('win32', { DSH_HOME: home, ...environment }, systemFileSystem, systemClock)
  const discovery = { refresh: vi.fn(async () => []), choose: () => ({ ok: existsSync(installer.path) }) }
  const trust = { objection: vi.fn() }
  const another = () => new BusyboxInstaller(machine, discovery as any, { current: {} } as any, trust as any, site)
  const installer = another()
  const stored = () => readdirSync(home, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())
  async function failure(file?: Buffer) {
    const outcome: any = await installer.install(file)
    expect(stored()).toEqual([])
    expect(installer.offer()).toMatchObject({ isNeeded: true, progress: outcome })
    return outcome.reason
  }
  return { site, installer, another, discovery, trust, stored, failure }
}

test('nothing is fetched until it is asked for; two requests share one download, and a third needs none', async () => {
  const { site, installer, discovery, stored } = await setUp()
  expect(installer.offer()).toEqual({ release: site.release, isNeeded: true, progress: { step: 'idle' } })
  expect(site.requests).toBe(0)
  const installed = { step: 'installed', path: installer.path }
  expect(await Promise.all([installer.install(), installer.install()])).toEqual([installed, installed])
  expect(readFileSync(installer.path).equals(CONTENT)).toBe(true)
  expect(discovery.refresh).toHaveBeenCalledOnce()
  expect(await installer.install()).toEqual(installed)
  expect([site.requests, stored().length, installer.offer().isNeeded]).toEqual([1, 1, false])
})

test('two programs install at once, over a damaged file', async () => {
  const { installer, another, stored } = await setUp()
  mkdirSync(dirname(installer.path), { recursive: true })
  writeFileSync(installer.path, 'damaged')
  expect(await Promise.all([installer.install(), another().install()])).toMatchObject([
    { step: 'installed' },
    { step: 'installed' },
  ])
  expect([stored().length, readFileSync(installer.path).equals(CONTENT)]).toEqual([1, true])
})

test.each<[string, (response: any) => unknown, RegExp]>([
  ['a 403', (response) => response.writeHead(403).end('no'), /did not give the file \(HTTP 403\)/],
  ['a cut', (response) => response.write(CONTENT.subarray(0, 999), () => response.socket.end()), /after 999 of 200000/],
  ["a hotel's sign-in page", (response) => response.end('<html>'), /only 6 of the 200000 bytes/],
  ['a download with no end', (response) => response.write(Buffer.alloc(900_000)), /more than the 200000 bytes/],
  ['other bytes', (response) => response.end(Buffer.alloc(CONTENT.length)), /its SHA-256 is \w{64}, and should be/],
])('%s installs nothing, and the downloaded file is then taken', async (_name, answer, expected) => {
  const { site, installer, failure } = await setUp()
  site.answer = answer
  expect((await failure()).en).toMatch(expected)
  expect(await installer.install(CONTENT)).toMatchObject({ step: 'installed' })
  expect(site.requests).toBe(1)
})

test('no network', async () => {
  const { site, failure } = await setUp()
  site.close()
  expect((await failure()).en).toMatch(/could not be reached \(.*ECONNREFUSED/)
})

test('a file that the user gives is checked as a download is', async () => {
  const { site, failure } = await setUp()
  expect((await failure(Buffer.alloc(0))).code).toBe('too-small')
  expect((await failure(Buffer.from(CONTENT).fill(0, 5, 6))).code).toBe('wrong-hash')
  expect(site.requests).toBe(0)
})

test('it shows progress, and a cancel ends the connection', async () => {
  const { site, installer, failure } = await setUp()
  let isClosed = false
  site.answer = (response) => response.on('close', () => (isClosed = true)).write(CONTENT.subarray(0, 5000))
  const failed = failure()
  await expect.poll(() => installer.offer().progress).toEqual({ step: 'downloading', receivedBytes: 5000 })
  await installer.cancel()
  expect((await failed).code).toBe('cancelled')
  await expect.poll(() => isClosed).toBe(true)
})

test('a full disk leaves no part of the file', async () => {
  const { failure } = await setUp()
  vi.mocked(files.writeFile).mockImplementationOnce(async (path) => {
    writeFileSync(path as string, 'half')
    throw failWith('ENOSPC')
  })
  expect((await failure()).en).toMatch(/disk .* is full/)
})

test('a virus scanner takes the file before it is renamed, just after, or later', async () => {
  const { installer, another, failure } = await setUp()
  vi.mocked(files.rename).mockImplementationOnce((from, to) => real.rm(from).then(() => real.rename(from, to)))
  expect((await failure()).en).toMatch(/virus scanner/)
  vi.mocked(files.rename).mockImplementationOnce((from, to) => real.rename(from, to).then(() => real.rm(to)))
  expect((await failure()).code).toBe('removed')
  // It only holds the file for a moment.
  vi.mocked(files.rename).mockRejectedValueOnce(failWith('EBUSY'))
  expect(await installer.install()).toMatchObject({ step: 'installed' })
  rmSync(installer.path)
  for (const each of [installer, another()])
    expect(each.offer()).toMatchObject({ isNeeded: true, progress: { reason: { code: 'removed' } } })
})

test('a file in a folder that is not trusted is not called installed', async () => {
  const { installer, trust } = await setUp()
  trust.objection.mockReturnValue({ code: 'untrusted-folder' })
  expect(await installer.install()).toEqual({ step: 'failed', reason: { code: 'untrusted-folder' } })
})

test.each<[(address: string) => Record<string, string>, number]>([
  [(address) => ({ http_proxy: `http://me:secret@${address}` }), 1],
  [(address) => ({ ALL_PROXY: address }), 1],
  [(address) => ({ HTTP_PROXY: address, NO_PROXY: 'localhost,127.0.0.1' }), 0],
])('the proxy variables are honoured: %s', async (variables, expected) => {
  let tunnels = 0
  const proxy = createServer().on('connect', (_request, socket) => {
    tunnels++
    const target = connect(Number(new URL(site.release.url).port), '127.0.0.1').on('error', () => {})
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(target).pipe(socket)
  })
  onTestFinished(() => void proxy.close())
  const { site, installer } = await setUp(variables(await listen(proxy)))
  expect(await installer.install()).toMatchObject({ step: 'installed' })
  expect(tunnels).toBe(expected)
})

test('a proxy that cannot be used is named, and its password is not', async () => {
  const { site, failure } = await setUp({ HTTP_PROXY: 'http://me:secret@' })
  expect((await failure()).en).toMatch(/^HTTP_PROXY is not a proxy address(?!.*secret)/)
  expect(site.requests).toBe(0)
})

test('only Windows has a release', () => {
  const on = (platform: NodeJS.Platform) => new PinnedBusybox(new Machine(platform, {}, systemFileSystem, systemClock))
  expect(on('linux').release).toBeUndefined()
  expect(on('win32').release.url).toMatch(/^https:\/\/frippery\.org\/.*w64[ua]-FRP-6354/)
})
