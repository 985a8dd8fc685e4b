// The self-test on win32. On Windows nothing may fail. Wine's sandbox denies no write, so the checks of that must.
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { installBusybox } from '../support/busybox.ts'
import { runNode, startDsh, USES_WINE, type Dsh } from '../support/index.ts'
import { profileFolder } from '../support/install/home.ts'

let dsh: Dsh
beforeAll(async () => {
  dsh = await startDsh({ platform: 'windows', ...(USES_WINE && { codePage: 936 }) })
})
afterAll(() => dsh?.stop())

test('doctor --verify --url', async () => {
  const hasBusybox = await installBusybox(dsh)
  const script = dsh.machine.path(join(profileFolder(dsh.home), 'node_modules', 'dsh-shell-switch', 'lib', 'cli.js'))
  const { stdout, stderr } = await runNode(dsh.machine, [script, 'doctor', '--verify', '--url', dsh.url])
  // For whoever reads the workflow's log.
  process.stdout.write(stdout)
  const failures = stdout.match(/^FAIL.*/gm) ?? []
  expect(
    failures.map((line) => line.replace(/.* · |.* starts inside DSH's sandbox, but |\. The sandbox .*/g, '')),
    stderr,
  ).toEqual(
    hasBusybox && USES_WINE
      ? [
          'its write to the home folder was not denied',
          'Workspace Write: A write outside the workspace is denied',
          'Workspace Write: Under Read Only, a write inside is denied too',
        ]
      : [],
  )
  expect(stdout).toMatch(/^ok +Git Bash .* Full access: runs, .*job-killed, code-page, cmd, batch-file$/m)
  expect(stdout).toMatch(
    hasBusybox
      ? /^ok +BusyBox .* Workspace Write: runs, .*approved, code-page/m
      : /^skip +No command was tried in BusyBox/m,
  )
  expect(stdout).toMatch(/^ok +The self-test left no file and no shell/m)
})
