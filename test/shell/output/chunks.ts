import { tmpdir } from 'node:os'
import * as fc from 'fast-check'
import { onTestFinished } from 'vitest'
import { DEFAULT_OUTPUT_LIMITS, type OutputLimits } from '../../../src/host/limits.ts'
import { CommandOutput } from '../../../src/shell/output/command-output.ts'

export function newOutput(limits: Partial<OutputLimits> = {}, folders = [tmpdir()]) {
  return new CommandOutput({
    codePages: ['utf8'],
    limits: { ...DEFAULT_OUTPUT_LIMITS, ...limits },
    folders,
    spell: (path) => path,
    onSpill: (file) => onTestFinished(() => file.remove()),
  })
}

export const cuts = fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 200 })), {
  minLength: 1,
})

/** Cuts the bytes into chunks of these sizes, taken round and round. */
export function chunked(bytes: Buffer, sizes: number[]): Buffer[] {
  const chunks = []
  for (let start = 0; start < bytes.length; start += chunks.at(-1).length) {
    chunks.push(bytes.subarray(start, start + sizes[chunks.length % sizes.length]))
  }
  return chunks
}
