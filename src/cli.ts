#!/usr/bin/env node
// tsyringe needs this before any service class is declared.
import 'reflect-metadata'
import { runCommandLine, type Terminal } from './diagnostics/cli/program.ts'
import { copyWith } from './plugin.ts'

const terminal: Terminal = {
  out: (text) => void process.stdout.write(text),
  error: (text) => void process.stderr.write(text),
}
process.exitCode = await runCommandLine(process.argv.slice(2), terminal, copyWith({}))
