import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { RecordStore } from '../../src/base/record-store.ts'
import { SHELL_RECORD } from '../../src/agent/shell-record.ts'
import { Machine } from '../../src/base/machine.ts'
import { BUSYBOX, GIT, GIT_BASH, WSL } from '../doubles/machine.ts'
import { logOf } from '../doubles/session.ts'
import { FULL, GENERATIONS, pluginHost } from '../tools/plugin-host.ts'

const SEEDED = { seed: 8, numRuns: 200 }
const ID = 'Talk/1'
const FILE = '_54_alk_2f_1.json'
const fixture = (path: string) => readFileSync(join(import.meta.dirname, '../fixtures/state', path), 'utf8')
const RECORD = fixture('shells/version-1.json')
const firstRequestTime = ({ session }) => logOf(session).find(({ type }) => type === 'request/header').time

function plant(path: string, content: string | Uint8Array) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
}

describe.each(GENERATIONS)('DSH %s', (generation) => {
  /** A conversation that began before the plugin was loaded, with this record. */
  async function olderConversation(record?: string) {
    const world = await pluginHost({ generation, mode: FULL, isLoaded: false })
    const agent = await world.host.createAgent({ id: ID })
    await world.turn(agent)
    world.machine.file('C:\\tools\\busybox.exe', BUSYBOX)
    const path = join(world.stateFolder, 'shells', FILE)
    if (record !== undefined) plant(path, record)
    await world.load()
    return { ...world, agent, path }
  }

  test('a changed setting reaches new conversations only: not a resume, a fork, or a subagent', async () => {
    const { host, run, turn, commands } = await pluginHost({ generation, mode: FULL })
    const [begun, blank] = [await host.createAgent(), await host.createAgent()]
    await turn(begun)
    await host.settings.update('shell-switch', { dialect: 'wsl' })
    const fork = await host.fork(begun)
    // DSH 0.2 does not name a fork's source.
    expect(fork.session.header.parentSession).toBe(generation === '0.1' ? begun.id : undefined)
    const agents = [fork, await host.createSubagent(begun), await host.resume(begun), blank, await host.createAgent()]
    for (const agent of agents) await run(agent, 'which')
    const programs = commands.filter(({ text }) => text.endsWith('which')).map(({ spawn }) => spawn.argv[0])
    expect(programs).toEqual([GIT_BASH, GIT_BASH, GIT_BASH, WSL, WSL])
  })

  test("a conversation with no record keeps the host's tool, as do its fork and its subagent", async () => {
    const { host, agent, shellsOf, why } = await olderConversation()
    const family = [agent, await host.fork(agent), await host.createSubagent(agent)]
    expect(family.map(shellsOf)).toEqual(['pwsh', 'pwsh', 'pwsh'])
    expect(await why(agent)).toContain('Start a new one')
  })

  test('a recorded shell that is gone at the resume is not replaced by another', async () => {
    const { host, machine, turn, shellsOf } = await pluginHost({ generation, mode: FULL })
    const agent = await host.createAgent()
    await turn(agent)
    machine.remove(GIT)
    expect(shellsOf(await host.resume(agent))).toBe('pwsh')
  })

  test.each([
    ['version-1.busybox', 'C:\\tools\\busybox.exe'],
    ['version-2', GIT_BASH],
  ])('under Full access, a BusyBox conversation stored as %s runs in %s', async (name, program) => {
    const { agent, run, commands } = await olderConversation(fixture(`shells/${name}.json`))
    await run(agent, 'x')
    expect(commands.at(-1).spawn.argv[0]).toBe(program)
  })

  test('opens the records of format version 1', async () => {
    const { host, agent, run, commands, shellsOf, stateFolder } = await olderConversation(RECORD)
    plant(join(stateFolder, 'origins', `${firstRequestTime(agent)}.json`), fixture('origins/version-1.json'))
    expect([agent, await host.fork(agent)].map(shellsOf)).toEqual(Array(2).fill('bash* pwsh run_shell*'))
    await run(agent, 'x')
    expect(commands.at(-1).spawn.argv.join(' ')).toMatch(/wsl.exe --distribution Ubuntu .*until /)

    const kept = await olderConversation(fixture('shells/version-1.host.json'))
    expect(await kept.why(kept.agent)).toContain("DSH's own shell tool is chosen.")
  })

  test("writes today's formats, and nothing before the first turn", async () => {
    const config = { dialect: 'wsl', wslDistribution: 'Ubuntu', persistent: 'always', runShellTool: true }
    const { host, turn, stateFolder } = await pluginHost({ generation, config })
    const agent = await host.createAgent({ id: ID })
    expect(existsSync(stateFolder)).toBe(false)
    await turn(agent)
    const stored = (...path: string[]) => JSON.parse(readFileSync(join(stateFolder, ...path), 'utf8'))
    expect(stored('shells', FILE)).toEqual({ ...JSON.parse(RECORD), version: 2 })
    expect(stored('origins', `${firstRequestTime(agent)}.json`)).toEqual(JSON.parse(fixture('origins/version-1.json')))
  })

  test.each([
    ['cut short', RECORD.slice(0, 60)],
    ['empty', ''],
    ['from a later release', RECORD.replace(/"version": ?1/, '"version":3')],
    ['of an unknown shell', RECORD.replace('"wsl"', '"fish"')],
  ])("a record that is %s leaves the host's tool, and is not overwritten", async (_, record) => {
    const { agent, turn, why, shellsOf, path } = await olderConversation(record)
    await turn(agent)
    expect(shellsOf(agent)).toBe('pwsh')
    expect(await why(agent)).toContain('damaged or from a later release')
    expect(readFileSync(path, 'utf8')).toBe(record)
  })

  test('a state folder that cannot be written costs only the record, and the log says so', async () => {
    const { host, run, log, stateFolder } = await pluginHost({ generation, mode: FULL })
    plant(stateFolder, 'a file')
    expect((await run(await host.createAgent(), 'x')).text).toBe('ran\n')
    await expect.poll(log).toContain('cannot write')
  })
})

describe('the store', () => {
  const { version: _, ...value } = JSON.parse(RECORD)

  async function openStore() {
    const { stateFolder } = await pluginHost({ isLoaded: false })
    const machine = new Machine(process.platform, { DSH_HOME: dirname(stateFolder) })
    return { store: new RecordStore(machine, { warn() {} } as any), folder: join(stateFolder, 'shells') }
  }

  test('every id gets a file of its own inside the folder, even where case is ignored', async () => {
    const { store, folder } = await openStore()
    const id = fc.string({ unit: fc.constantFrom(...'aA/\\._4 1:中\0'), maxLength: 6 })
    const ids = [...new Set([...(await fc.sample(id, SEEDED)), 'A', '_41_', '../x'])]
    const recordOf = (key: string) => ({ ...value, choice: { ok: true, shell: { kind: 'bash', path: key, root: '' } } })
    for (const key of ids) store.write(SHELL_RECORD, key, recordOf(key))
    for (const key of ids) expect(store.read(SHELL_RECORD, key)).toEqual({ state: 'found', value: recordOf(key) })
    expect(new Set(readdirSync(folder).map((name) => name.toLowerCase())).size).toBe(ids.length)
  })

  test('a record with any field replaced is unreadable, unless the field kept its type', async () => {
    const { store, folder } = await openStore()
    const paths = [
      'version',
      ...Object.keys(value),
      'choice.ok',
      'choice.shell',
      'choice.shell.kind',
      'choice.shell.path',
    ]
    const property = fc.property(fc.constantFrom(...paths), fc.jsonValue({ maxDepth: 1 }), (path, junk) => {
      const stored = JSON.parse(RECORD)
      const keys = path.split('.')
      const owner = keys.slice(0, -1).reduce((parent, key) => parent[key], stored)
      const was = owner[keys.at(-1)]
      owner[keys.at(-1)] = junk
      plant(join(folder, 'x.json'), JSON.stringify(stored))
      const isFree = path.endsWith('path') || (typeof was === 'boolean' && path !== 'choice.ok')
      const isSound = junk === was || (isFree && typeof junk === typeof was)
      expect(store.read(SHELL_RECORD, 'x').state).toBe(isSound ? 'found' : 'unreadable')
    })
    await fc.assert(property, SEEDED)
  })

  test('a record that an editor saved with a BOM, CRLF and more fields still reads', async () => {
    const { store, folder } = await openStore()
    const text = JSON.stringify({ ...JSON.parse(RECORD), later: 1 }, null, 2).replaceAll('\n', '\r\n')
    plant(join(folder, 'x.json'), `\ufeff${text}`)
    expect(store.read(SHELL_RECORD, 'x')).toEqual({ state: 'found', value })
  })

  test('a write that fails leaves no draft behind', async () => {
    const { store, folder } = await openStore()
    plant(join(folder, 'x.json', 'in the way'), '')
    store.write(SHELL_RECORD, 'x', value)
    expect(readdirSync(folder)).toEqual(['x.json'])
  })
})
