#!/usr/bin/env node
// The plugin's entry sets tsyringe up, and with it the build keeps all that DSH's start needs in one chunk.
import './index.ts'
import { runCommandLine, type Terminal } from './diagnostics/cli/program.ts'
import { copyWith } from './plugin.ts'

const terminal: Terminal = {
  out: (text) => void process.stdout.write(text),
  error: (text) => void process.stderr.write(text),
}
process.exitCode = await runCommandLine(process.argv.slice(2), terminal, copyWith({}))
