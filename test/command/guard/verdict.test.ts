import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { guardPrelude } from '../../../src/command/guard/pass.ts'
import { KILLS, ORDINARY, WIPES } from './commands.ts'

const top = realpathSync(mkdtempSync(join(tmpdir(), 'verdict-')))
const [home, workspace] = [join(top, 'users/ann'), join(top, 'projects/app')]
for (const folder of ['users/ann/docs', 'users/ann/music', 'users/ann/.cache', 'projects/app/src/a', 'projects/other'])
  mkdirSync(join(top, folder), { recursive: true })
writeFileSync(join(home, 'notes.txt'), '')
symlinkSync(home, join(workspace, 'link-to-home'))
afterAll(() => rmSync(top, { recursive: true }))

const protection = {
  pid: 4_194_000,
  parentPid: 4_193_999,
  startTime: '',
  names: ['node', 'node.exe'],
  commandLine: '/usr/bin/node /opt/dsh/bin.js web',
  folders: [home, join(top, 'users'), join(top, 'projects'), top],
  drive: '',
}

/** The lines whose verdict is not `expected`. */
function misjudged([shell, ...options]: string[], lines: string[], expected: number, setUp = ''): string[] {
  // A line with an operator outside its quotes would run something.
  for (const line of lines) expect(line.replace(/'[^']*'|"(?:\\.|[^"\\`(])*"/g, '')).not.toMatch(/[;&|<>()`'"\\]/)
  const judged = lines.map((line) => `__dsh_judge ${line} 2>/dev/null && echo 0 || echo $?`)
  const script = [guardPrelude(protection, ' *'), setUp, ...judged].join('\n')
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, UNSET: '' }
  const verdicts = execFileSync(shell, options, { input: script, cwd: workspace, env }).toString().split('\n')
  return lines.filter((_, index) => verdicts[index] !== String(expected))
}

describe.each([
  ['bash', ['bash', '--norc'], ''],
  ['a strict bash', ['bash', '--norc', '--posix'], 'set -eu; IFS=_; shopt -s extglob nullglob dotglob'],
  ['zsh', ['zsh', '-f'], 'setopt no_nomatch'],
  ['ash', ['busybox', 'ash'], ''],
])('%s', (name, shell, setUp) => {
  const fitting = (lines: string[]) => lines.filter((line) => name !== 'ash' || !line.includes('{'))

  test('refuses what would wipe a folder', () => expect(misjudged(shell, fitting(WIPES), 155, setUp)).toEqual([]))
  test('refuses what would end DSH', () => expect(misjudged(shell, KILLS, 154, setUp)).toEqual([]))
  test('passes ordinary work', () => {
    expect(ORDINARY.length).toBeGreaterThan(300)
    expect(misjudged(shell, ORDINARY, 0, setUp)).toEqual([])
  })
})
