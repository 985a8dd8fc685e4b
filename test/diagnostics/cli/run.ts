import 'reflect-metadata'
import { runCommandLine } from '../../../src/diagnostics/cli/program.ts'
import { copyWith } from '../../../src/plugin.ts'

export async function run(args: string[], machine = { overrides: {} }) {
  let [stdout, stderr] = ['', '']
  const terminal = { out: (text: string) => void (stdout += text), error: (text: string) => void (stderr += text) }
  const exitCode = await runCommandLine(args, terminal, copyWith(machine.overrides), machine.overrides)
  return { exitCode, stdout, stderr }
}
