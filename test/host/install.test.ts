import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { baseEnvironment } from '../support/environment.ts'
import { CACHE, privateFolder, removeFolder, ROOT } from '../support/folders.ts'
import { startDsh, type Dsh } from '../support/index.ts'
import { profileFolder } from '../support/install/home.ts'
import { mustRun } from '../support/run.ts'

// From a git URL, pnpm installs the development dependencies too, to run `prepare`.
const timeout = 600_000

test("installs from `npm pack`'s tarball, and loads", { timeout }, async () => {
  await using dsh = await startDsh({ withoutPlugin: true })
  const folder = await copyOfWorkTree()
  await mustRun('npm pack', [], { cwd: folder, env: baseEnvironment(), shell: true })
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'))

  await installAndRestart(dsh, [join(folder, tarball)])
  expect(await dsh.isPluginActive(), dsh.stderr).toBe(true)
})

test('installs from a git URL, builds itself there, and loads', { timeout }, async () => {
  await using dsh = await startDsh({ withoutPlugin: true })
  const url = await commitAll(await copyOfWorkTree())

  await installAndRestart(dsh, [`--allow-build=dsh-shell-switch@${url}`, url])
  expect(await dsh.isPluginActive(), dsh.stderr).toBe(true)
})

async function installAndRestart(dsh: Dsh, addArguments: string[]): Promise<void> {
  expect(await dsh.isPluginActive()).toBe(false)
  const added = await dsh.cli(['plugin', '--profile', 'web', 'add', ...addArguments])
  expect(added.exitCode, added.stdout + added.stderr).toBe(0)

  const installed = join(profileFolder(dsh.home), 'node_modules', 'dsh-shell-switch')
  const { main, types, exports, bin } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'))
  const entryPoints = [main, types, exports['./client'], ...Object.values(bin)]
  expect(entryPoints.filter((file) => !existsSync(join(installed, file)))).toEqual([])

  await dsh.restart()
}

/** The files that git does not ignore. Inside the repository, so that a build there finds its node_modules. */
async function copyOfWorkTree(): Promise<string> {
  const folder = privateFolder(join(CACHE, 'staging'))
  onTestFinished(() => removeFolder(folder))
  const listing = await mustRun('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT })
  for (const file of listing.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file))
  }
  expect(existsSync(join(folder, 'lib'))).toBe(false)
  return folder
}

/** Makes the folder a repository, and returns its URL. */
async function commitAll(folder: string): Promise<string> {
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false']
  const git = (...args: string[]) => mustRun('git', [...settings.flatMap((s) => ['-c', s]), ...args], { cwd: folder })
  await git('init')
  await git('add', '.')
  await git('commit', '--no-verify', '--message', 'The work tree')
  return `git+${pathToFileURL(folder).href}`
}
