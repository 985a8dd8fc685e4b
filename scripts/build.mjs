// Builds lib/: the plugin and its command line, the browser half, and the type declarations.
// Plain JavaScript, because `prepare` runs it on whatever Node the user has.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, relative, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { build } from 'esbuild'

const require = createRequire(import.meta.url)
const root = fileURLToPath(new URL('..', import.meta.url))
const { values } = parseArgs({
  options: { out: { type: 'string', default: 'lib' }, 'no-types': { type: 'boolean', default: false } },
})
const out = resolve(root, values.out)
const common = { absWorkingDir: root, bundle: true, metafile: true, target: 'es2023', logLevel: 'warning' }

rmSync(out, { recursive: true, force: true })

// The package has no dependencies. A profile's packages are hoisted, so DSH and other plugins would pick up ours, and
// we an old schemastery of theirs. What is imported on demand stays in chunks of its own, out of DSH's start.
const node = { ...common, platform: 'node', mainFields: ['module', 'main'] }

// These three are loaded by name, so they go where only files in lib/ find them: two through `createRequire`, and
// reflect-metadata ahead of every chunk, because a shared chunk runs before the entry point that imports it.
const LOADED_BY_NAME = ['iconv-lite', 'undici', 'reflect-metadata']
const byName = await build({
  ...node,
  entryPoints: Object.fromEntries(LOADED_BY_NAME.map((name) => [`${name}/index`, name])),
  outdir: join(out, 'node_modules'),
  format: 'cjs',
})
for (const name of LOADED_BY_NAME)
  writeFileSync(join(out, 'node_modules', name, 'package.json'), '{ "type": "commonjs", "main": "index.js" }\n')

const esm = {
  ...node,
  outdir: out,
  format: 'esm',
  external: LOADED_BY_NAME,
  // Its build for Node is CommonJS.
  alias: { yaml: join(require.resolve('yaml/package.json'), '..', 'browser', 'index.js') },
  splitting: true,
  loader: { '.sh': 'text', '.zsh': 'text' },
  // Bundled CommonJS asks for Node's own modules through `require`.
  banner: {
    js: 'import "reflect-metadata"; import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
}

// esbuild makes a chunk for each set of entry points that share code, and every file costs DSH's start a millisecond.
// So whatever is loaded on demand is made to share all that the start needs, which then is one chunk.
const ENTRY = join(root, 'src', 'index.ts')
const oneChunkAtStart = {
  name: 'one chunk at start',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' && path.endsWith('.ts')
        ? { namespace: 'on-demand', path: relative(root, join(resolveDir, path)).replaceAll('\\', '/') }
        : undefined,
    )
    onLoad({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({
      contents: `import ${JSON.stringify(ENTRY)}; export * from ${JSON.stringify(`./${path}`)}`,
      resolveDir: root,
    }))
  },
}
const server = await build({ ...esm, entryPoints: [ENTRY, 'src/cli.ts'], plugins: [oneChunkAtStart] })

// A chunk made of CommonJS has only a default export, so code that passes its tests would fail once built.
for (const { path, kind } of Object.values(server.metafile.inputs).flatMap(({ imports }) => imports)) {
  if (kind === 'dynamic-import' && server.metafile.inputs[path]?.format === 'cjs')
    throw new Error(`${path} is CommonJS: import it from a module of ours, and load that one on demand`)
}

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
const inputs = [byName, server, browser].flatMap(({ metafile }) => Object.keys(metafile.inputs))
const bundled = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))
const notices = [...bundled].sort().map((folder) => {
  const read = (file) => readFileSync(resolve(root, folder, file), 'utf8')
  const { name, version, license, author } = JSON.parse(read('package.json'))
  const file = readdirSync(resolve(root, folder)).find((entry) => /^licen[cs]e/i.test(entry))
  return `${name} ${version}\n\n${file ? read(file) : `${license} licence, by ${author?.name ?? author}\n`}`
})
writeFileSync(join(out, 'THIRD-PARTY-LICENSES.txt'), notices.join('\n---\n\n'))

if (!values['no-types']) {
  const tsc = require.resolve('typescript/bin/tsc')
  execFileSync(process.execPath, [tsc, '--outDir', join(out, 'types')], { cwd: root, stdio: 'inherit' })
}
