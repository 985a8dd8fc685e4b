import { expect, test } from 'vitest'
import { chooseShell, placeShell, wouldGainByBusybox } from '../../src/agent/shell-choice.ts'

const [FULL, WRITE] = ['danger-full-access', 'workspace-write']
const git = { kind: 'git-bash', path: 'C:\\Git\\usr\\bin\\bash.exe', root: 'C:\\Git' } as const
const ash = { kind: 'busybox', path: 'C:\\busybox.exe', root: 'C:\\' } as const
const found = (shell) => ({ ok: true, shell }) as const
const refused = (code: string) => ({ ok: false, reason: { code, en: code, zh: code } }) as const
const [GIT, ASH, NO_GIT, NO_ASH, BAD_PATH] = [
  found(git),
  found(ash),
  refused('no-bash'),
  refused('no-busybox'),
  refused('not-found'),
]

test.each([
  // dialect, mode, named, BusyBox, its failure: the shell or the reason, that of unconfined calls, whether an install helps
  ['auto', WRITE, GIT, ASH, undefined, 'busybox', 'git-bash', false],
  ['auto', FULL, GIT, ASH, undefined, 'busybox', 'git-bash', false],
  ['auto', WRITE, GIT, ASH, 'crashed', 'git-bash', undefined, false],
  ['auto', WRITE, GIT, NO_ASH, undefined, 'git-bash', undefined, true],
  ['auto', FULL, GIT, NO_ASH, undefined, 'git-bash', undefined, false],
  ['auto', WRITE, NO_GIT, ASH, undefined, 'busybox', undefined, false],
  ['auto', FULL, NO_GIT, ASH, undefined, 'busybox', undefined, false],
  ['auto', WRITE, NO_GIT, ASH, 'crashed', 'no-bash', undefined, false],
  ['auto', FULL, NO_GIT, NO_ASH, undefined, 'no-bash', undefined, true],
  ['auto', WRITE, BAD_PATH, ASH, undefined, 'busybox', undefined, false],
  ['auto', FULL, BAD_PATH, ASH, undefined, 'not-found', undefined, false],
  ['bash', WRITE, GIT, undefined, undefined, 'git-bash', undefined, false],
  ['busybox', FULL, ASH, undefined, undefined, 'busybox', undefined, false],
  ['busybox', WRITE, NO_ASH, undefined, undefined, 'no-busybox', undefined, true],
  ['pwsh', WRITE, GIT, undefined, undefined, 'host-chosen', undefined, false],
] as const)('choice %#: %s under %s', (dialect, mode, named, busybox, busyboxFailure, ...expected) => {
  const facts = { dialect, mode, named, busybox, busyboxFailure }
  const { choice, unconfined } = chooseShell(facts)
  expect([choice.ok ? choice.shell.kind : choice.reason.code, unconfined?.kind, wouldGainByBusybox(facts)]).toEqual(
    expected,
  )
})

test.each([
  [ash, git, WRITE, true, undefined, 'beside busybox sandboxed'],
  [ash, git, FULL, true, undefined, 'replace git-bash in-use'],
  [ash, git, WRITE, true, 'crashed', 'beside busybox not-in-sandbox'],
  [ash, undefined, FULL, true, undefined, 'replace busybox in-use'],
  [git, undefined, WRITE, true, undefined, 'beside git-bash needs-approval'],
  [git, undefined, WRITE, false, undefined, 'none git-bash confined'],
  [git, undefined, FULL, false, 'crashed', 'beside git-bash launch-failed'],
])('placement %# on Windows', (shell, unconfinedShell, mode, canEscalate, failure, expected) => {
  const decision = placeShell({ isWindows: true, shell, unconfinedShell, mode, canEscalate, failure })
  expect(`${decision.placement} ${decision.shell.kind} ${decision.reason.code}`).toBe(expected)
})
