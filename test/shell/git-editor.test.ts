// The set-up for Windows' sandbox, given to this computer's git.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { analyse } from '../../src/command/analysis.ts'
import { fitCommand } from '../../src/command/fit.ts'
import { idleEditor } from '../../src/command/git-editor.ts'
import { fill, readScripts } from '../../src/command/script.ts'
import setUpFile from '../../src/shell/scripts/set-up.sh'
import { BASH } from './real-shells.ts'

const UNSET = ['KIND_SET_UP', 'PROFILE_VARIABLES', 'PASSED_VARIABLES', 'PASSED_PREFIXES', 'PYTHON_FOLDER']
const SET_UP = fill(readScripts(setUpFile).set_up_on_windows, {
  ...Object.fromEntries(UNSET.map((name) => [name, undefined])),
  NO_EDITOR: "'core.editor=:'",
})
const IN_CONFLICT = `git init -q -b main; commit() { echo $1 >f; git add f; git commit -qm $1; }
  commit one; commit two; git checkout -qb side HEAD~; commit three; git rebase main; git add f`

/** The subjects afterwards, and the editors that git started. */
async function run(command: string) {
  const home = mkdtempSync(join(tmpdir(), 'git-editor-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = t\nemail = t@example.com\n[core]\neditor = code --wait\n')
  writeFileSync(join(home, 'reword'), '#!/bin/sh\necho new >"$1"\n', { mode: 0o755 })
  const target = { language: 'busybox', windows: 'native', isFresh: true } as const
  const { text } = fitCommand(await analyse(command), target, [idleEditor])
  const script = `${SET_UP}\n{ ${IN_CONFLICT}; export GIT_TRACE=3; ${text}; } 3>&2 >/dev/null 2>&1; GIT_TRACE= git log --format=%s`
  const env = { PATH: process.env.PATH, HOME: home, GIT_EDITOR: 'vim' }
  const { stdout, stderr } = spawnSync(BASH, ['-c', script], { cwd: home, env, encoding: 'utf8' })
  return [
    stdout.trim().split('\n').join(' '),
    stderr.match(/(?<=run_command: (?:\S+=\S+ )*)\S+(?= \S+_EDITMSG)/g) ?? [],
  ]
}

test.skipIf(process.platform === 'win32').each([
  ['git rebase --continue', 'three two one', []],
  ['git rebase --continue && git commit --amend', 'three two one', []],
  ['GIT_EDITOR=true git rebase --continue', 'three two one', []],
  ['git -c core.editor=true rebase --continue', 'three two one', []],
  ['GIT_EDITOR=./reword git rebase --continue', 'new two one', ['./reword']],
  ['git -c core.editor=./reword rebase --continue', 'new two one', ['./reword']],
])('%s finishes, and starts no editor but one that it names', async (command, subjects, editors) => {
  expect(await run(command)).toEqual([subjects, editors])
})
