import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { ROOT } from '../support/folders.ts'
import { startDsh } from '../support/index.ts'
import { mustRun } from '../support/run.ts'

// pnpm installs the development dependencies too, to run `prepare`.
const INSTALL_TIMEOUT_MS = 600_000

test('installs from a git URL, builds itself there, and loads', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  await using dsh = await startDsh({ withoutPlugin: true })
  const discovery = () => dsh.evaluate((ctx) => typeof ctx.get('shellDiscovery'))
  expect(await discovery()).toBe('undefined')

  const url = await repositoryOfWorkTree(join(dsh.folder, 'repository'))
  const added = await dsh.cli(['plugin', '--profile', 'web', 'add', `--allow-build=dsh-shell-switch@${url}`, url])
  expect(added.exitCode, added.stdout + added.stderr).toBe(0)

  await dsh.restart()
  expect(await discovery(), dsh.stderr).toBe('object')
})

/** Commits the files that git does not ignore to a new repository, and returns its URL. */
async function repositoryOfWorkTree(folder: string): Promise<string> {
  const listing = await mustRun('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT })
  for (const file of listing.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file))
  }
  expect(existsSync(join(folder, 'lib'))).toBe(false)

  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false']
  const git = (...args: string[]) => mustRun('git', [...settings.flatMap((s) => ['-c', s]), ...args], { cwd: folder })
  await git('init')
  await git('add', '.')
  await git('commit', '--no-verify', '--message', 'The work tree')
  return `git+${pathToFileURL(folder).href}`
}
