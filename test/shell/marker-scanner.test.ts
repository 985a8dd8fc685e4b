import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { MarkerScanner } from '../../src/shell/marker-scanner.ts'
import { Marker } from '../../src/shell/protocol.ts'
import { chunked, cuts } from './output/chunks.ts'

test('markers and their fields come out in order, and all else passes, wherever the chunks split', async () => {
  // A number stands for that many bytes of the marker, which is then broken off.
  const noise = fc.array(fc.oneof(fc.constantFrom('x', '\0', '\n', '中'), fc.integer({ min: 1, max: 24 })))
  const fields = fc.array(fc.string({ unit: fc.constantFrom(...'a中\n\x1e') }), { maxLength: 4 })
  const property = fc.property(
    fc.array(fc.tuple(noise, fields), { maxLength: 3 }),
    noise,
    cuts,
    (parts, last, sizes) => {
      const seen: Buffer[] = []
      const scanner = new MarkerScanner((bytes) => seen.push(bytes))
      let [stream, expected] = ['', '']
      for (const [pieces, values] of [...parts, [last, undefined] as const]) {
        const marker = new Marker()
        const output = pieces
          .map((piece) => (typeof piece === 'string' ? piece : marker.bytes.subarray(0, piece)))
          .join('')
        scanner.expect(marker, values?.length ?? 0, (found) => seen.push(Buffer.from(JSON.stringify(found))))
        stream += output + (values ? marker.bytes + values.map((value) => `${value}\0`).join('') : '')
        expected += output + (values ? JSON.stringify(values) : '')
      }
      for (const chunk of chunked(Buffer.from(stream), sizes)) scanner.write(chunk)
      scanner.end()
      expect(Buffer.concat(seen).toString()).toBe(expected)
    },
  )
  await fc.assert(property, { seed: 5, numRuns: 500 })
})
