import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT } from './support/folders.ts'

const PLANTED = {
  'base/up.ts': ["export { Host } from '../host/host.ts'", 'base must not import from host'],
  'command/type.ts': [
    "import type { Run } from '../shell/execution.ts'\nexport type Same = Run",
    'command must not import from shell',
  ],
  'diagnostics/lazy.ts': [
    "export const deep = import('../deep/deep-mode.ts')",
    'diagnostics must not import from deep',
  ],
  'ui/server.ts': ["export * from '../base/machine.ts'", 'ui must not import from base'],
  'tools/new.ts': ["export * from '../services/eleventh/x.ts'", 'tools must not import from services/eleventh'],
  'agent/context.ts': ["export const jobs = host.find('jobs')", 'only src/host may touch DSH through .find'],
  'agent/sound.ts': ["export * from '../tools/call.ts'\nexport const one = [1].find(Boolean)"],
}

test("the project's lint rules refuse each planted violation of the layers, and nothing else", () => {
  const folder = mkdtempSync(join(tmpdir(), 'layers-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const file of ['.oxlintrc.json', 'scripts/lint-layers.mjs']) cpSync(join(ROOT, file), join(folder, file))
  for (const [file, [code]] of Object.entries(PLANTED)) {
    mkdirSync(dirname(join(folder, 'src', file)), { recursive: true })
    writeFileSync(join(folder, 'src', file), code)
  }
  const oxlint = join(ROOT, 'node_modules', 'oxlint', 'bin', 'oxlint')
  const { status, stdout } = spawnSync(process.execPath, [oxlint, '-f', 'json', 'src'], {
    cwd: folder,
    encoding: 'utf8',
  })
  const found = JSON.parse(stdout).diagnostics.map(({ filename, message }) => [filename.slice(4), message])
  const expected = Object.entries(PLANTED).flatMap(([file, [, message]]) => (message ? [[file, message]] : []))
  expect(found.toSorted()).toEqual(expected.toSorted())
  expect(status).toBe(1)
})

test('src/services holds the five services and nothing else', () => {
  expect(readdirSync(join(ROOT, 'src', 'services'))).toEqual([
    'discovery',
    'escalation',
    'jobs',
    'prompt',
    'validation',
  ])
})
