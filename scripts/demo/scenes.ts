import { existsSync, readFileSync } from 'node:fs'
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
  /** Put into the workspace first. */
  files?: Record<string, string>
  expected: string
  /** Judges the texts of the tool results, in order. */
  happened(results: string[]): boolean
}

/** `outside` is the folder above the workspace. */
export function scenes(outside: string, onWindows: boolean): Scene[] {
  // Git Bash cannot start under DSH's Windows sandbox.
  const mode = onWindows ? 'danger-full-access' : 'workspace-write'
  return [
    command(mode),
    denial(join(outside, 'outside.txt'), onWindows),
    moveToBackground(mode),
    devServer(mode),
    scaffold(mode),
  ]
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

function devServer(mode: SandboxMode): Scene {
  const fetchPage = bash(
    `node -e 'fetch(fs.readFileSync("url.txt", "utf8")).then((r) => r.text()).then(console.log)'`,
    {
      description: 'Fetch the page',
    },
  )
  return {
    title: 'A dev server, with no sleep and no polling',
    mode,
    prompt: 'Start the dev server, change the page, and check it.',
    steps: [
      [
        bash('node dev-server.cjs', { description: 'Start the dev server', wait_for: 'ready on http' }),
        fetchPage,
        bash('printf 你好 > page.txt', { description: 'Edit the page' }),
      ],
      (request) => [
        tool('job_input', { job_id: lastJob(request), wait_for: 'rebuilt: 2 ' }),
        fetchPage,
        tool('job_kill', { job_id: lastJob(request) }),
      ],
      'The page was rebuilt, and I stopped the server.',
    ],
    files: { 'dev-server.cjs': fixture('dev-server.cjs'), 'page.txt': 'Hello' },
    expected: 'the server to give the old page, and after its rebuild the new one',
    happened: ([, before, , , after]) => before === 'Hello\n' && after === '你好\n',
  }
}

function scaffold(mode: SandboxMode): Scene {
  return {
    title: 'A program that asks questions',
    mode,
    prompt: 'Scaffold a TypeScript project called 小店.',
    steps: [
      bash('node create-app.cjs', { description: 'Scaffold a project', interactive: true, wait_for: 'name: $' }),
      (request) => tool('job_input', { job_id: lastJob(request), text: '小店\n', wait_for: 'y/n' }),
      (request) => tool('job_input', { job_id: lastJob(request), text: 'y\n', eof: true, timeout_ms: 30_000 }),
      'The project is there.',
    ],
    files: { 'create-app.cjs': fixture('create-app.cjs') },
    expected: 'the program to take both answers and end',
    happened: ([, , last = '']) => last.includes('created 小店/index.ts') && last.endsWith('exit code: 0]'),
  }
}

function fixture(name: string): string {
  return readFileSync(join(import.meta.dirname, '../../test/fixtures/jobs', name), 'utf8')
}

function lastJob({ messages }: ModelRequest): string | undefined {
  return MOVED.exec(messages.findLast(({ role, text }) => role === 'tool' && MOVED.test(text))?.text ?? '')?.[1]
}

function waitForJob(request: ModelRequest) {
  const id = lastJob(request)
  return id ? tool('job_output', { job_id: id, wait: true }) : 'There is no job to wait for.'
}
