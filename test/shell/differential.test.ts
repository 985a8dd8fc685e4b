import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { SHELL_KINDS } from '../../src/shell/kinds/kinds.ts'
import { AGREEMENT, answerOf, measureAgreement, TIME_LIMIT_MS } from './programs.ts'
import { BASH, realShell } from './real-shells.ts'

/** What ends a terminal's bash too, and what docs/commands.md says ends ours. */
const MAY_END_THE_SHELL = /exit|EXIT|exec \/absent|signal [A-Z]|set -n/

test.skipIf(process.platform === 'win32').each([
  ['never', 'as written'],
  ['always', 'as written'],
  ['never', 'rewritten'],
  ['always', 'rewritten'],
] as const)(
  'generated programs do what they do under bash -c, with persistent: %s, %s',
  async (persistent, form) => {
    // Git Bash's passes, in this computer's bash.
    if (form === 'rewritten' && process.platform === 'linux') SHELL_KINDS.bash.windows = 'msys'
    onTestFinished(() => void delete SHELL_KINDS.bash.windows)
    const { host, home } = await realShell('bash', { persistent, prestart: false })
    const removeFile = () => rmSync(join(home, 'file'), { force: true })
    const [disposals, losses] = [[], []]
    // `$_` begins as the name that bash was started by.
    const bashPath = String(spawnSync(BASH, ['-c', 'printf %s "$BASH"']).stdout)
    const { share, report } = await measureAgreement(
      persistent,
      form === 'rewritten' ? 150 : 300,
      {
        async plain(program) {
          removeFile()
          const { stdout, status, signal, error } = spawnSync(bashPath, ['--norc', '-c', program, 'bash'], {
            cwd: home,
            env: { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' },
            stdio: ['ignore', 'pipe', 'ignore'],
            timeout: 10_000,
          })
          // Some programs never end under bash itself.
          if (error?.code === 'ETIMEDOUT') return undefined
          return { stdout: String(stdout), ending: signal ?? status }
        },
        async ours(program) {
          removeFile()
          const agent = await host.createAgent()
          const run = (command: string) => host.call(agent, 'bash', { description: 'x', command, timeoutMs: 10_000 })
          if (persistent === 'always') await run('kept=yes')
          const answer = answerOf(await run(program))
          if (persistent === 'always') {
            const next = await run('echo "<${kept-lost}>"')
            if (!(MAY_END_THE_SHELL.test(program) ? /<(yes|lost)>/ : /<yes>/).test(next.text)) losses.push(program)
          }
          disposals.push(host.disposeAgent(agent))
          return answer
        },
      },
      form === 'rewritten',
    )
    await Promise.all(disposals)
    expect(share, report).toBeGreaterThanOrEqual(AGREEMENT[persistent])
    expect(losses).toEqual([])
  },
  TIME_LIMIT_MS,
)
