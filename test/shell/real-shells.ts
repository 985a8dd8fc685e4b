import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { onTestFinished } from 'vitest'
import { createPlugin } from '../../src/index.ts'
import { createFakeHost } from '../doubles/index.ts'

/** The bash that the tests of real shells run. */
export const BASH = process.env.DSH_TEST_BASH ?? 'bash'
/** Sends the bootstrap down macOS's branch, which has only `read -n`. */
export const AS_BASH_3 = 'BASH_VERSION=3.2.57; '
export const REAL_SHELLS = ['bash', 'bash 3.2', 'zsh', ...(process.platform === 'linux' ? ['busybox'] : [])]

export const awkwardText = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...'\'"\\$`!%*{}; \t\r\n\x01\x1b\x1e\x7f', '\\x41', '$(exit)', '00000004', '中', '😀', '\u0085'),
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }).filter((character) => character !== '\0'),
  ),
  maxLength: 30,
})

export const singleQuoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`
export const PRINT_HEX = "od -An -v -tx1 | tr -d ' \\n'"
export const hexOf = (text: string) => Buffer.from(text).toString('hex')

/** The plugin in a fake DSH that starts this computer's shells. */
export async function realShell(name: string, config: object = {}, variables: object = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'real-shell-')))
  const env = { PATH: process.env.PATH, HOME: home, ...variables }
  const host = await createFakeHost({ generation: '0.1', cwd: home, env })
  onTestFinished(async () => {
    await host.dispose()
    rmSync(home, { recursive: true, force: true })
  })
  const dialect = name.split(' ')[0]
  if (name === 'bash 3.2') {
    const subprocess = host.ctx.get('subprocess')
    const { spawn } = subprocess
    subprocess.spawn = (spec) => {
      const argv = spec.argv.map((word, at) => (spec.argv[at - 1] === '-c' ? AS_BASH_3 + word : word))
      return spawn({ ...spec, argv })
    }
  }
  await host.load(createPlugin({ environment: { ...env, DSH_HOME: home } }), {
    dialect,
    bashPath: process.env.DSH_TEST_BASH,
    ...config,
  })
  const agent = await host.createAgent()
  const run = (command: string, more = {}) =>
    host.call(agent, dialect === 'zsh' ? 'zsh' : 'bash', { description: 'x', command, ...more })
  return { run, home, host, agent }
}
