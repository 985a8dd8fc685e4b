import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Backlog } from '../../src/shell/output/backlog.ts'
import { OutputPipe } from '../../src/shell/output-pipe.ts'
import { MarkerScanner } from '../../src/shell/marker-scanner.ts'
import { Marker } from '../../src/shell/protocol.ts'
import { newOutput } from './output/chunks.ts'

test("a flood's chunks are freed as soon as they are passed on", async () => {
  const child = spawn(process.execPath, ['-e', 'process.stdout.write(Buffer.alloc(4e6, 120))'])
  const channel = new OutputPipe(child.stdout)
  const lent: Buffer[] = []
  let total = 0
  channel.claim({ write: (chunk) => void ((total += chunk.length), lent.push(chunk)) })
  await channel.closed

  expect(total).toBe(4e6)
  expect(Buffer.concat(lent.filter(({ length }) => length > 0)).length).toBeLessThan(1e6)
})

test.each([7, 5000, 70_000])('nothing keeps a chunk of %i bytes that it was only lent', (size) => {
  const text = Array.from({ length: 12_000 }, (_, index) => `line ${index} 好\n`).join('')
  const output = newOutput()
  const [scanner, marker] = [new MarkerScanner((bytes) => output.stdout.write(bytes)), new Marker()]
  scanner.expect(marker, 0, () => {})
  const bytes = Buffer.concat([Buffer.from(text), marker.bytes])
  for (let start = 0; start < bytes.length; start += size) {
    const chunk = Buffer.from(bytes.subarray(start, start + size))
    scanner.write(chunk)
    chunk.fill('?')
  }
  output.end()

  const { stdout } = output.take()
  const [head, tail] = stdout.text.split(/\[\.\.\. \d+ bytes omitted \.\.\.\]\n/)
  expect([head, tail]).toEqual([text.slice(0, head.length), text.slice(-tail.length)])
  expect(readFileSync(stdout.spillPath, 'utf8')).toBe(text)
})

test('a backlog holds the last bytes, however they came', async () => {
  const chunks = fc.array(fc.uint8Array({ maxLength: 40, size: 'max' }), { maxLength: 20 })
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 30 }), chunks, async (limit, written) => {
    const backlog = new Backlog(limit)
    for (const chunk of written) backlog.write(Buffer.from(chunk))
    expect(backlog.bytes()).toEqual(Buffer.concat(written).subarray(-limit))
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
