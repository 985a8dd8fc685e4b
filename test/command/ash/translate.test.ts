import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { bashToAsh } from '../../../src/command/ash/translate.ts'
import { realShell } from '../../shell/real-shells.ts'
import { TIME_LIMIT_MS } from '../../shell/programs.ts'
import { fitted } from '../fitting.ts'
import { ARRAYS, REFUSED, SCRIPTS, STOPPED, TRANSLATED, UNTOUCHED } from './cases.ts'
import { compare, comparePrograms, type Bench } from './comparison.ts'

const translated = (command: string, target: 'ash' | 'ash on Windows' | 'bash' = 'ash') =>
  fitted(command, target, {}, [bashToAsh])

/** A persistent shell is ended after each command, which then finds none of the last one's state. */
async function openBench(config: { persistent?: string } = {}): Promise<Bench> {
  const { run, home } = await realShell('busybox', config, { LANG: 'C.UTF-8' })
  // Debian's BusyBox has no name `ash` on PATH.
  const tools = join(home, 'tools')
  mkdirSync(tools)
  symlinkSync(spawnSync('sh', ['-c', 'command -v busybox'], { encoding: 'utf8' }).stdout.trim(), join(tools, 'ash'))
  return {
    root: home,
    shell: 'ash',
    lacksNounset: config.persistent === 'always',
    async run(command, folder) {
      const result = await run(`PATH=$PATH:${tools}; cd ${home}/${folder}; ${command}`)
      if (config.persistent === 'always') await run('trap - EXIT; exit')
      return result
    },
  }
}

describe.skipIf(process.platform !== 'linux')('beside real bash and real BusyBox', () => {
  test.each(Object.entries({ TRANSLATED, ARRAYS, SCRIPTS, UNTOUCHED }))(
    '%s commands give the same result',
    async (_, commands) => {
      const bench = await openBench()
      for (const command of commands) {
        const { bash, ours, text } = await compare(bench, command)
        expect.soft(ours, `${command}\n${text}`).toEqual(bash)
      }
    },
  )

  test.each([
    ['never', 1],
    ['always', 2],
  ])(
    'with persistent: %s, no seeded program differs in silence',
    async (persistent, seed) => {
      const { silent, share } = await comparePrograms(await openBench({ persistent }), 60, seed)
      expect(silent).toEqual([])
      expect(share).toBeGreaterThan(0.8)
    },
    TIME_LIMIT_MS,
  )

  test('a refusal says what to write, and ash would have done something else', async () => {
    const bench = await openBench()
    writeFileSync(join(bench.root, 'file'), '1 2\n')
    for (const command of REFUSED) {
      const { bash, text } = await compare(bench, command)
      expect.soft(text, command).toMatch(/nothing was run\.\n- `.+`: (?!it has a syntax)/)
      const alone = spawnSync('busybox', ['ash', '-c', command], { cwd: bench.root, encoding: 'utf8' })
      expect.soft([alone.stdout, alone.status], command).not.toEqual([bash.stdout, bash.exitCode])
    }
  })

  test('what shows only at run time stops the command, with a note that no redirect hides', async () => {
    const bench = await openBench()
    for (const command of STOPPED) {
      const { ours, text } = await compare(bench, `{ ${command}; echo after; } 2>/dev/null`)
      expect
        .soft([ours.stdout, ours.exitCode, text], command)
        .toEqual(['', 2, expect.stringContaining('The command was stopped: ')])
    }
  })

  test.each(['ash s.sh', 'source s.sh', 'eval "$(cat s.sh)"'])(
    '%s runs no line of a script that has a refused one',
    async (call) => {
      const bench = await openBench()
      writeFileSync(join(bench.root, 's.sh'), 'touch first\n\nshopt -s dotglob\n')
      const { text } = await bench.run(`${call} 2>/dev/null; echo $?`, '.')
      expect(text).toMatch(/^126\n[^]*`shopt -s dotglob`: there is no dotglob/)
      expect([text.includes('(line 3 of s.sh)'), existsSync(join(bench.root, 'first'))]).toEqual([
        !call.startsWith('eval'),
        false,
      ])
    },
  )
})

test.each(UNTOUCHED)('%s stays as it is, and is sent with no library', async (command) => {
  expect(await translated(command)).toMatchObject({ text: command, prelude: '', needsChannel: false })
})

test('another shell gets its text unchanged', async () => {
  expect((await translated('echo {a,b}; a=(1)', 'bash')).text).toBe('echo {a,b}; a=(1)')
})

test('one refusal names each kind of construct once, with what to write instead', async () => {
  await expect(translated("shopt -s a; shopt -u a\nsh -c 'compgen -c'")).rejects.toThrow(
    /nothing was run\.\n- `shopt -s a`: there is no a[^\n]*\n- `compgen -c`: use a glob[^\n]*$/,
  )
})

test('what cannot be read is refused, so that its first lines do not run', async () => {
  await expect(translated('mkdir d{1,2}\nif then')).rejects.toThrow('syntax error')
})
