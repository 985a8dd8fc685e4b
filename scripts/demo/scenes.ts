import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { SandboxMode } from '../../test/support/agent.ts'
import { bash, tool, type ModelRequest, type Step } from '../../test/support/index.ts'

const MOVED = /\[still running after \d+ms; moved to background job ([^\]\s]+)\]/

/** One user message, and the model's scripted answer to it. */
export interface Scene {
  title: string
  mode: SandboxMode
  prompt: string
  steps: Step[]
  expected: string
  /** Judges the texts of the tool results, in order. */
  happened(results: string[]): boolean
}

/** `outside` is the folder above the workspace. */
export function scenes(outside: string, onWindows: boolean): Scene[] {
  // Git Bash cannot start under DSH's Windows sandbox.
  const mode = onWindows ? 'danger-full-access' : 'workspace-write'
  return [command(mode), denial(join(outside, 'outside.txt'), onWindows), moveToBackground(mode)]
}

function command(mode: SandboxMode): Scene {
  const line = `echo "bash $BASH_VERSION in $PWD"; printf '%s\\n' '你好 \\\\server\\share' $((6 * 7))`
  return {
    title: 'A command',
    mode,
    prompt: 'Which shell do you have?',
    steps: [bash(line, { description: 'Show the shell' }), 'I have bash.'],
    expected: "bash to print the command's text unchanged",
    happened: ([text = '']) => /^bash \d/.test(text) && text.includes('你好 \\\\server\\share\n42'),
  }
}

function denial(file: string, onWindows: boolean): Scene {
  // On Windows the call is refused before it starts, and the refusal points to pwsh.
  const marker = onWindows ? 'pwsh' : '[sandbox: file access denied under workspace-write mode]'
  return {
    title: 'A sandbox denial',
    mode: 'workspace-write',
    prompt: 'Write a file outside the workspace.',
    steps: [
      bash('echo hello > ../outside.txt', { description: 'Write outside the workspace' }),
      'The sandbox stopped that. It would need your approval.',
    ],
    expected: 'the sandbox to deny a write outside the workspace',
    happened: ([text = '']) => text.includes(marker) && !existsSync(file),
  }
}

function moveToBackground(mode: SandboxMode): Scene {
  return {
    title: 'A move to the background',
    mode,
    prompt: 'Run the slow build.',
    steps: [
      bash('echo compiling; sleep 4; echo built', { description: 'Run a slow build', timeoutMs: 1000 }),
      waitForJob,
      'The build outlived its timeout, and finished in the background.',
    ],
    expected: 'the slow command to move to a background job, and job_output to bring the rest of its output',
    happened: ([first = '', rest = '']) => MOVED.test(first) && /^built$/m.test(rest),
  }
}

function waitForJob({ messages }: ModelRequest) {
  const id = MOVED.exec(messages.findLast(({ role }) => role === 'tool').text)?.[1]
  return id ? tool('job_output', { job_id: id, wait: true }) : 'There is no job to wait for.'
}
