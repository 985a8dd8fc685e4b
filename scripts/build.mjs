// Builds lib/: the plugin and its command line, the browser half, and the type declarations.
// Plain JavaScript, because `prepare` runs it on whatever Node the user has.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { build } from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))
const { values } = parseArgs({
  options: { out: { type: 'string', default: 'lib' }, 'no-types': { type: 'boolean', default: false } },
})
const out = resolve(root, values.out)
const common = { absWorkingDir: root, bundle: true, metafile: true, target: 'es2023', logLevel: 'warning' }

rmSync(out, { recursive: true, force: true })

// Bundled so that DSH's start pays for a few files; what is imported on demand stays in chunks of its own.
const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const NEEDED_AT_START = ['tsyringe', 'strip-ansi']
const server = await build({
  ...common,
  entryPoints: ['src/index.ts', 'src/cli.ts'],
  outdir: out,
  platform: 'node',
  format: 'esm',
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !NEEDED_AT_START.includes(name)),
  mainFields: ['module', 'main'],
  splitting: true,
  loader: { '.sh': 'text', '.zsh': 'text' },
  // tsyringe needs it first, and a shared chunk runs before the entry point that imports it.
  banner: { js: 'import "reflect-metadata";' },
})

// DSH loads the browser half as one classic script, and supplies React through `require`.
const browser = await build({
  ...common,
  entryPoints: ['src/ui/index.ts'],
  outfile: join(out, 'client.js'),
  platform: 'browser',
  format: 'cjs',
  external: ['react', 'react/jsx-runtime'],
  loader: { '.css': 'text' },
  sourcemap: true,
  banner: {
    js: 'window.__ModuleLoader__.load({ id: "dsh-shell-switch", factory: (require) => { const module = { exports: {} };',
  },
  footer: { js: 'return module.exports } });' },
})

// The bundled packages require their licences to travel with them.
const inputs = Object.keys({ ...server.metafile.inputs, ...browser.metafile.inputs })
const bundled = new Set(inputs.flatMap((path) => /^.*node_modules\/[^/]+/.exec(path) ?? []))
const notices = [...bundled].sort().map((folder) => {
  const licence = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name))
  return `${basename(folder)}\n\n${readFileSync(join(root, folder, licence), 'utf8')}`
})
writeFileSync(join(out, 'THIRD-PARTY-LICENSES.txt'), notices.join('\n---\n\n'))

if (!values['no-types']) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
  execFileSync(process.execPath, [tsc, '--outDir', join(out, 'types')], { cwd: root, stdio: 'inherit' })
}
