import { existsSync, readFileSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { FULL, GENERATIONS, pluginHost } from '../../tools/plugin-host.ts'
import { chunked, cuts, newOutput } from './chunks.ts'

const SEEDED = { seed: 2, numRuns: 60 }
const GAP = /\[\.\.\. (\d+) bytes omitted \.\.\.\]\n/

const MAX_OUTPUT_BYTES = 46_000

/** Numbered, so that a part in the wrong place shows. The lengths gather round the limits. */
const text = fc
  .tuple(fc.constantFrom(0, 100, 23_000, 46_000, 150_000), fc.nat(60), fc.constantFrom('\n', ' ', '😀', '中\n'))
  .map(([near, less, separator]) => {
    let built = ''
    for (let index = 0, bytes = 0; bytes < near - less + 20; index++) {
      built += index + separator
      bytes += Buffer.byteLength(index + separator)
    }
    return built
  })
const sizes = fc.array(fc.integer({ min: 50, max: 70_000 }), { minLength: 1 })

test('both streams fit the limit; a cut one keeps its ends, counts the gap, and is whole in its file', async () => {
  const property = fc.property(text, text, sizes, (stdout, stderr, chunkSizes) => {
    const output = newOutput()
    const printed = Object.entries({ stdout, stderr })
    for (const [name, whole] of printed) {
      for (const chunk of chunked(Buffer.from(whole), chunkSizes)) output[name].write(chunk)
    }
    output.end()
    const taken = output.take()
    expect(Buffer.byteLength(taken.stdout.text + taken.stderr.text)).toBeLessThanOrEqual(MAX_OUTPUT_BYTES)
    expect(taken.stdout.truncated || taken.stderr.truncated).toBe(Buffer.byteLength(stdout + stderr) > MAX_OUTPUT_BYTES)
    for (const [name, whole] of printed) {
      const { text: kept, truncated, spillPath } = taken[name]
      expect((truncated ? readFileSync(spillPath, 'utf8') : kept) === whole).toBe(true)
      if (!truncated) continue
      const [head, omitted, end] = kept.split(GAP)
      const start = whole.startsWith(head) ? head : head.slice(0, -1)
      expect([whole.startsWith(start), whole.endsWith(end), end.length > 5000]).toEqual([true, true, true])
      expect(Buffer.byteLength(start + end) + Number(omitted)).toBe(Buffer.byteLength(whole))
    }
  })
  await fc.assert(property, SEEDED)
})

test('a reader that keeps up gets every byte once', async () => {
  const smallSizes = fc.array(fc.integer({ min: 50, max: 40_000 }), { minLength: 1 })
  const property = fc.property(text, smallSizes, (whole, chunkSizes) => {
    const output = newOutput()
    let read = ''
    for (const chunk of chunked(Buffer.from(whole), chunkSizes)) {
      output.stdout.write(chunk)
      output.release()
      read += output.take().stdout.text
    }
    output.end()
    expect(read + output.take().stdout.text === whole).toBe(true)
  })
  await fc.assert(property, { ...SEEDED, numRuns: 30 })
})

test.each([60_000, 500_000])(
  'output of %i bytes that has ended and was read keeps only its last lines',
  async (bytes) => {
    setFlagsFromString('--expose-gc')
    const collect = runInNewContext('gc')
    const heldBytes = () => (collect(), collect(), process.memoryUsage().arrayBuffers)
    const printed = Buffer.alloc(bytes, 'a line\r\n')
    const before = heldBytes()
    const outputs = Array.from({ length: 100 }, () => {
      const output = newOutput({ resultBytes: 100_000 })
      for (const chunk of chunked(printed, [65_536])) output.stdout.write(chunk)
      output.end()
      output.take()
      return output
    })
    await expect.poll(() => (heldBytes() - before) / outputs.length).toBeLessThan(20_000)
    expect(outputs[0].stdout.latest(7).text).toBe('a line\n')
  },
)

describe.each(GENERATIONS)('DSH %s', (generation) => {
  async function resultOf(print: (command) => void, codePage = 437) {
    const { host, machine, load, run, commands } = await pluginHost({ generation, mode: FULL, isLoaded: false })
    machine.codePage = codePage
    await load()
    const agent = await host.createAgent()
    const result = run(agent, 'hold')
    await expect.poll(() => commands, { interval: 1 }).toHaveLength(1)
    print(commands[0])
    commands[0].end(3)
    return { ...(await result), endAgent: () => host.disposeAgent(agent) }
  }

  test("bytes that grow when decoded still leave the result under the host's limit, with the exit marker last", async () => {
    const {
      text: rendered,
      value,
      endAgent,
    } = await resultOf(({ print }) => {
      for (const stream of ['stdout', 'stderr']) print(Buffer.alloc(40_000, 0xb0), stream)
    })
    expect(Buffer.byteLength(rendered)).toBeLessThan(50_000)
    expect(rendered).toMatch(/^░{1000}[^]*full output: .*stderr\.log\]\n\[exit code: 3\]$/)
    await endAgent()
    expect(existsSync(value.stdout.spillPath)).toBe(false)
  })

  test("auto is Windows' OEM code page", async () => {
    const { text: rendered } = await resultOf(({ print }) => print(Buffer.from('b4edcef30ae4b8ad0a', 'hex')), 936)
    expect(rendered).toBe('错误\n中\n[exit code: 3]')
  })
})

test('a follower sees an unfinished line at once, and all text once, wherever the chunks split', async () => {
  const bytes = Buffer.from('\x1b[32m就绪\x1b[0m\r\n名字? ')
  const property = fc.property(cuts, (chunkSizes) => {
    const output = newOutput()
    let [finished, shown] = ['', '']
    output.stdout.write(Buffer.from('early\n'))
    output.stdout.follow((added, unfinished) => (shown = (finished += added) + unfinished))
    for (const chunk of chunked(bytes, chunkSizes)) output.stdout.write(chunk)
    expect(shown).toBe('early\n就绪\n名字? ')
    output.end()
    expect([finished, output.take().stdout.text]).toEqual([shown, shown])
  })
  await fc.assert(property, SEEDED)
})
