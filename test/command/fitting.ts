import { analyse } from '../../src/command/analysis.ts'
import { fitCommand } from '../../src/command/fit.ts'
import type { Pass, Target } from '../../src/command/pass.ts'
import type { ShellKindName } from '../../src/shared/shell.ts'
import { targetOf } from '../../src/shell/kinds/kinds.ts'

export const TARGETS = {
  bash: { language: 'bash' },
  zsh: { language: 'zsh' },
  ash: { language: 'busybox' },
  msys: { language: 'bash', windows: 'msys' },
  cygwin: { language: 'bash', windows: 'cygwin' },
  'ash on Windows': { language: 'busybox', windows: 'native' },
} as const

export async function fitted(command: string, name: keyof typeof TARGETS, more: Partial<Target> = {}, passes?: Pass[]) {
  return fitCommand(await analyse(command), { isFresh: false, ...TARGETS[name], ...more }, passes)
}

export async function fittedFor(kind: string, command: string, more: Partial<Target> = {}) {
  const target = targetOf({ kind: kind as ShellKindName, path: '/shell', root: '' })
  return fitCommand(await analyse(command), { isFresh: false, ...target, ...more })
}

export const PROTECTION = {
  pid: 77,
  parentPid: 76,
  startTime: '',
  names: [],
  commandLine: '',
  folders: ['/home/ann'],
  drive: '',
}
