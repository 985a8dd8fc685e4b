import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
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

test(
  'the tarball installs with no script and no registry, and works beside an old schemastery',
  { timeout },
  async () => {
    await using dsh = await startDsh({ withoutPlugin: true, plugins: ['@deepseek-ai/schemastery@3.18.1'] })
    const folder = await copyOfWorkTree()
    await mustRun('npm pack', [], { cwd: folder, env: baseEnvironment(), shell: true })
    const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'))

    // With scripts left on, pnpm refuses a package that wants to run one.
    const plain = await dsh.cli(['plugin', '--profile', 'other', 'add', '--offline', join(folder, tarball)])
    expect(plain.exitCode, plain.stdout + plain.stderr).toBe(0)
    const modules = join(dsh.home, 'profiles', 'other', 'node_modules')
    expect(readdirSync(modules).filter((name) => !name.startsWith('.'))).toEqual(['dsh-shell-switch'])

    await installAndRestart(dsh, ['--ignore-scripts', join(folder, tarball)])
    expect(await dsh.isPluginActive(), dsh.stderr).toBe(true)
    await dsh.updateSettings({ outputEncoding: 'gbk' })
    const agent = await dsh.createAgent({ mode: 'danger-full-access' })
    expect((await agent.bash(String.raw`printf '\326\320\316\304'`)).text).toBe('中文')
    // DSH 0.2 serves the row a form only for volatile fields, which that schemastery cannot make.
    const isVolatile = await dsh.evaluate(async () => {
      const [{ default: Schema }, { Config }] = await Promise.all(
        ['@deepseek-ai/schemastery', 'dsh-shell-switch'].map((name) => import(name)),
      )
      return { theirs: 'volatile' in Schema.any(), ours: Config.dict.dialect.meta.volatile }
    })
    expect(isVolatile).toEqual({ theirs: false, ours: true })
  },
)

test('no lockfile names a registry', () => {
  for (const file of ['package-lock.json', 'test/dsh/pnpm-lock.yaml'])
    expect(readFileSync(join(ROOT, file), 'utf8')).not.toMatch(/(?:resolved|tarball)"?: "?https?:/)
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
  expect(packagesFromElsewhere(join(installed, 'lib'))).toEqual([])

  await dsh.restart()
}

/** What the server's files load by name and do not bring. Here the repository's node_modules would hide the lack. */
function packagesFromElsewhere(lib: string): string[] {
  const files = readdirSync(lib).filter((name) => name.endsWith('.js') && name !== 'client.js')
  const code = files.map((name) => readFileSync(join(lib, name), 'utf8')).join('\n')
  const loads = code.matchAll(
    /(?:^import (?:.* from )?|^\} from |(?<![\w.])(?:import|(?:__)?require\d*)\()"([^".][^"]*)"/gm,
  )
  return [...new Set([...loads].map(([, name]) => name))].filter(
    // plugin-http asks for Node's internal undici only under --expose-internals.
    (name) => !isBuiltin(name) && !name.startsWith('internal/') && !existsSync(join(lib, 'node_modules', name)),
  )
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
