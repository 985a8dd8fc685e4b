import { inject, injectable } from 'tsyringe'
import type { SandboxPolicy } from '../../host/types.ts'
import type { Launch } from '../run/shell-launcher.ts'
import { SHELL_KINDS } from '../shells/kinds.ts'
import type { Offer } from '../shells/offer.ts'
import { Machine } from '../system/machine.ts'
import { LoginProfile } from './login-profile.ts'
import { setUpFrame } from './set-up-frame.ts'

/** Puts together what a shell starts with. */
@injectable()
export class Launches {
  constructor(
    @inject(LoginProfile) private readonly profile: LoginProfile,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  /** Waits for the login profile, the first time that it is needed. */
  async of({ shell, loadProfile }: Offer, policy: SandboxPolicy | undefined, signal?: AbortSignal): Promise<Launch> {
    const bare = { shell, policy, setUp: setUpFrame(shell, this.machine.platform, {}) }
    if (!loadProfile && !SHELL_KINDS[shell.kind].alwaysLoadsProfile) return bare
    const variables = await new Promise<Record<string, string>>((resolve, reject) => {
      // The capture goes on for the next call.
      signal?.addEventListener('abort', () => reject(signal.reason))
      void this.profile.variables(bare).then(resolve)
    })
    return { ...bare, setUp: setUpFrame(shell, this.machine.platform, variables) }
  }
}
