import { analyse } from '../../src/command/analysis.ts'
import { fitCommand } from '../../src/command/fit.ts'
import type { Pass, Target } from '../../src/command/pass.ts'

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
