import { inject, injectable } from 'tsyringe'
import type { Reason } from '../../shared/reason.ts'
import type { Shell } from '../../shared/shell.ts'
import { ShellProbe } from './shell-probe.ts'

export type Health = { ok: true; version: string; ms: number } | { ok: false; reason: Reason }

/** Tells whether a shell that passed validation really starts. */
@injectable()
export class HealthService {
  constructor(@inject(ShellProbe) private readonly probe: ShellProbe) {}

  async check(shell: Shell): Promise<Health> {
    const answer = await this.probe.ask(shell, shell.kind === 'zsh' ? 'echo $ZSH_VERSION' : 'echo $BASH_VERSION')
    return answer.ok ? { ok: true, version: answer.lines[0] ?? '', ms: answer.ms } : answer
  }
}
