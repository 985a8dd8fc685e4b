#!/usr/bin/env node
// tsyringe needs this before any service class is declared.
import 'reflect-metadata'
import { runCommandLine } from './diagnostics/cli/program.ts'

process.exitCode = await runCommandLine(process.argv.slice(2), {
  out: (text) => void process.stdout.write(text),
  error: (text) => void process.stderr.write(text),
})
