import { Readable } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { OutputPipe } from '../../src/shell/output-pipe.ts'

const MB = 1024 * 1024

test('a pipe that is always full leaves turns to the rest of DSH, and loses no byte', async () => {
  const chunks = Array.from({ length: 128 }, (_, index) => Buffer.alloc(MB / 16, index))
  const unread = [...chunks]
  const channel = new OutputPipe(new Readable({ read: pushNext }))
  function pushNext(this: Readable) {
    this.push(unread.shift() ?? null)
  }
  const received: Buffer[] = []
  channel.claim({ write: (bytes) => void received.push(Buffer.from(bytes)) })

  await nextTurn()
  expect(Buffer.concat(received).length).toBeLessThanOrEqual(2 * MB)
  await channel.closed
  expect(Buffer.concat(received).equals(Buffer.concat(chunks))).toBe(true)
})
