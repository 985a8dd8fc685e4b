import { inject, injectable } from 'tsyringe'
import { Host } from '../../host/host.ts'

/** Registered only inside DSH. */
export const LIVE_WORKSPACES = 'live workspaces'

/** Every agent's workspace, so that one agent cannot plant a shell for another. */
@injectable()
export class LiveWorkspaces {
  constructor(@inject(Host) private readonly host: Host) {}

  list(): string[] {
    return (this.host.find('agents')?.list() ?? []).flatMap(({ session }) => session.header.cwd ?? [])
  }
}
