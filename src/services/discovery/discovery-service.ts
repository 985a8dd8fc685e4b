import type { ShellCheck } from '../../shared/shell.ts'
import { Signal } from '../signal.ts'
import type { DiscoveryReport, ShellCandidate } from './candidate.ts'

export interface ShellChoice {
  dialect: 'auto' | 'bash' | 'zsh' | 'wsl'
  bashPath: string
  wslDistribution: string
}

export class DiscoveryService {
  readonly changed = new Signal()

  /** The validated shell for these settings, from what is known now. `workspace` is one more folder to distrust. */
  choose(choice: ShellChoice, _workspace?: string): ShellCheck {
    const kind = choice.dialect === 'zsh' ? 'zsh' : 'bash'
    return { ok: true, shell: { kind, path: choice.bashPath || `/usr/bin/${kind}`, root: '/' } }
  }

  /** Every usable bash, best first. */
  async list(): Promise<ShellCandidate[]> {
    return (await this.report()).candidates
  }

  /** Looks again, and gives the new list. */
  async refresh(): Promise<ShellCandidate[]> {
    return this.list()
  }

  async report(): Promise<DiscoveryReport> {
    return { candidates: [], rejected: [] }
  }

  async wslDistributions(): Promise<string[]> {
    return []
  }
}
