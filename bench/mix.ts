// The shapes of command that models send. Each prints `ok`, and does the same work in both languages.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export interface Shape {
  name: string
  bash: string
  pwsh?: string
}

/** `search` prints the lines with `ok` in them, of a file or of its input. */
export function mixOf(search: string): Shape[] {
  const program = `${search} a.txt`
  return [
    { name: '`cd sub && prog`', bash: `cd sub && ${program}`, pwsh: `cd sub && ${program}` },
    { name: '`prog 2>&1`', bash: `${program} 2>&1`, pwsh: `${program} 2>&1` },
    { name: '`A=1 prog`', bash: `A=1 ${program}`, pwsh: `$env:A = 1; ${program}` },
    { name: '`prog \\| filter`', bash: `${program} | ${search}`, pwsh: `${program} | ${search}` },
    { name: '`test -d x && prog`', bash: `test -d sub && ${program}`, pwsh: `if (Test-Path sub) { ${program} }` },
  ]
}

export const ECHO: Shape = { name: '`echo`', bash: 'echo ok' }

export function writeMixFiles(workspace: string): void {
  mkdirSync(join(workspace, 'sub'))
  for (const folder of ['', 'sub']) writeFileSync(join(workspace, folder, 'a.txt'), 'no\nok\n')
}
