import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { BASH, fakeWindows, GIT, GIT_BASH } from '../doubles/machine.ts'
import { servicesOn } from '../services/discovery/services.ts'
import { ShellProbe } from '../../src/shell/shell-probe.ts'

const healthOf = (container, shell) => container.resolve(ShellProbe).checkHealth(shell)

test.each([
  ['exits 0 in silence', {}, 'exit code 0'],
  [
    'crashes',
    { exitCode: 256, stderr: "fatal error - couldn't create\r\n signal pipe" },
    "couldn't create signal pipe",
  ],
  ['hangs', { exitCode: null, failure: 'no answer in 20000 ms' }, 'no answer in 20000 ms'],
])('a bash that %s is not healthy', async (_name, reply, cause) => {
  const { container } = servicesOn(
    fakeWindows()
      .installGit()
      .program(GIT_BASH, () => reply, BASH),
  )
  expect(await healthOf(container, { kind: 'git-bash', path: GIT_BASH, root: GIT })).toMatchObject({
    ok: false,
    reason: { en: expect.stringContaining(cause) },
  })
})

test.runIf(process.platform !== 'win32').each(['bash', 'zsh'] as const)(
  'real %s tells its version, and reads no start-up file',
  async (dialect) => {
    const folder = mkdtempSync(join(tmpdir(), 'health-'))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    onTestFinished(() => void vi.unstubAllEnvs())
    for (const name of ['.bashrc', '.zshenv']) writeFileSync(join(folder, name), 'echo > ~/ran')
    vi.stubEnv('HOME', folder)
    vi.stubEnv('BASH_ENV', join(folder, '.bashrc'))
    const { discovery, container } = servicesOn({ overrides: {} })
    const { shell } = discovery.choose({ dialect, bashPath: '', wslDistribution: '' }) as any
    expect(await healthOf(container, shell)).toMatchObject({
      ok: true,
      version: expect.stringMatching(/^\d+\.\d/),
    })
    expect(existsSync(join(folder, 'ran'))).toBe(false)
  },
)
