import type { Spawn } from '../doubles/index.ts'

export interface PlayedCommand {
  text: string
  directory: string | undefined
  spawn: Spawn
  /** The set-up frame that its shell got. */
  setUp: string
  print(text: string | Buffer, stream?: 'stdout' | 'stderr'): void
  /** The whole frame. */
  request: string
  /** `directory` is where a persistent shell then is. */
  end(exitCode: number, directory?: string): void
}

const PID = 4242

/** Answers the plugin's frames as a fresh or a persistent shell would, and runs nothing. */
export function playShell(spawn: Spawn, onCommand: (command: PlayedCommand) => void, { holds = /^hold/ } = {}) {
  const { script } = spawn
  const isPersistent = spawn.argv.some((argument) => /while :|until /.test(argument))
  const frames: string[] = []
  let unread = ''
  let setUp: string | undefined

  if (spawn.argv.some((argument) => argument.startsWith('echo; '))) script.stdout.write('\n')
  script.stdin.on('data', (chunk) => {
    unread += chunk
    for (let end = 8 + Number(unread.slice(0, 8)); unread.length >= end; end = 8 + Number(unread.slice(0, 8))) {
      frames.push(unread.slice(8, end))
      unread = unread.slice(end)
    }
    setUp ??= frames.shift()
    if (frames.length === (isPersistent ? 2 : 1)) process.nextTick(take, frames.shift(), frames.shift())
  })

  function mark(frame: string, ...fields: unknown[]) {
    const marker = `\x1e${/%s\\000' \$'([\w-]+)/.exec(frame)[1]}`
    script.stderr.write(marker)
    script.stdout.write(marker + fields.map((field) => `${field}\0`).join(''))
  }

  function take(request: string, epilogue?: string) {
    const command: PlayedCommand = {
      text:
        wordAfter("(?:_EXECUTION_STRING=|_command=\\$'\\\\n')", request) +
        (wordAfter('(?:fi; BASH_EXECUTION_STRING\\+=|=\\$__dsh_command)', request) ?? ''),
      directory: wordAfter('cd -P -- ', request),
      spawn,
      setUp,
      request,
      print: (text, stream = 'stdout') => void script[stream].write(text),
      end(exitCode, directory = '') {
        if (epilogue) mark(epilogue, exitCode, directory, '', '', '')
        if (!epilogue || script.stdin.writableEnded) script.exit(exitCode)
      },
    }
    mark(request, PID)
    onCommand(command)
    if (holds.test(command.text)) return
    command.print(loginOutput(command) ?? 'ran\n')
    command.end(0)
  }
}

/** The played profile exports the mode that it ran under. */
function loginOutput({ text, spawn }: PlayedCommand) {
  const separator = /^builtin printf %s \$'([0-9a-f-]{36})';/.exec(text)?.[1]
  return separator && ['', '', '', `PROFILE_MODE=${modeOf(spawn)}\0`, ''].join(separator)
}

export function modeOf(spawn: Spawn): string {
  return spawn.policy?.mode ?? 'danger-full-access'
}

function wordAfter(lead: string, frame: string) {
  const quoted = new RegExp(`${lead}\\$'([^']*)'`).exec(frame)?.[1]
  const bytes = quoted?.replace(/\\x(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
  return bytes && Buffer.from(bytes, 'latin1').toString()
}
