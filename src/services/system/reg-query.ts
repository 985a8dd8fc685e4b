import type { Machine } from './machine.ts'
import type { Programs } from './programs.ts'

const TIMEOUT_MS = 10_000

/** What `reg query` prints, in the OEM code page. Nothing if the key is missing or this is not Windows. */
export async function queryRegistry(machine: Machine, programs: Programs, args: string[]): Promise<Buffer | undefined> {
  if (!machine.isWindows) return undefined
  const argv = [machine.systemProgram('reg.exe'), 'query', ...args]
  const { exitCode, stdout } = await programs.run(argv, { timeoutMs: TIMEOUT_MS })
  return exitCode === 0 ? stdout : undefined
}

export function textValues(output: string): Record<string, string> {
  const lines = output.matchAll(/^ {4}(.+?) {4}REG_(?:EXPAND_)?SZ {4}(.*)$/gm)
  return Object.fromEntries(Array.from(lines, ([, name = '', value = '']) => [name, value]))
}
