import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { FULL, GENERATIONS, pluginHost, settle } from '../tools/plugin-host.ts'

async function afterPruning(store: object | undefined) {
  const { host, turn, clock, stateFolder } = await pluginHost({ mode: FULL, config: { deepMode: true } })
  for (const id of ['kept', 'Gone/1']) {
    const agent = await host.createAgent({ id })
    await turn(agent)
    await host.disposeAgent(agent)
  }
  if (store) host.ctx.provide('sessionPersistence', store)
  await clock.advance(60_000)
  // The listing is real disk work, so this waits on the same queue.
  for (let round = 0; round < 30; round++) await readdir(stateFolder).then(settle)
  return ['shells', 'deep-mode', 'deep-tools'].map((folder) => readdirSync(join(stateFolder, folder)).length)
}

const list = async () => [{ id: 'kept' }]
const failing = (message: string) => () => Promise.reject(new Error(message))

test.each([
  ['finds no such conversation', { list, stat: async () => undefined }, 1],
  ['says that it is not found', { list, inspect: (id) => failing(`session "${id}" not found`)() }, 1],
  ['still has it, though unlisted', { list, stat: async () => ({}) }, 2],
  ['cannot read it', { list, inspect: failing('EACCES') }, 2],
  ['cannot list', { list: failing('EIO'), stat: async () => undefined }, 2],
  ['is empty', { list: async () => [], stat: async () => undefined }, 2],
  ['is absent', undefined, 2],
])("where DSH's store %s", async (_, store, left) => {
  expect(await afterPruning(store)).toEqual([left, left, left])
})

test("a fork of one of two conversations that began in one millisecond never gets the other's shell", async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  const { host, turn, shellsOf, stateFolder } = await pluginHost({ generation: '0.2', mode: FULL })
  const first = await host.createAgent()
  await turn(first)
  await host.settings.update('shell-switch', { dialect: 'wsl' })
  const second = await host.createAgent()
  await turn(second)
  expect(readdirSync(join(stateFolder, 'origins'))).toHaveLength(1)
  expect([shellsOf(await host.fork(first)), shellsOf(await host.fork(second))]).toEqual(['pwsh', 'pwsh'])
})

test.each(GENERATIONS)('on DSH %s a conversation whose record could not be written is told so', async (generation) => {
  const { host, turn, why, stateFolder } = await pluginHost({
    generation,
    platform: 'linux',
    config: { dialect: 'zsh' },
  })
  // A file in the folder's place stops root too.
  rmSync(stateFolder, { recursive: true, force: true })
  writeFileSync(stateFolder, '')
  const agent = await host.createAgent()
  await turn(agent)
  expect(await why(await host.resume(agent))).toContain(`cannot write to ${stateFolder}`)
})
