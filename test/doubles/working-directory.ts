import { existsSync } from 'node:fs'
import type { FakeAgent } from './agents.ts'
import { codedError, type Kernel } from './kernel.ts'
import { lastOf } from './session.ts'

export function createWorkingDirectory(kernel: Kernel) {
  const exists = kernel.options.directoryExists ?? ((path: string) => kernel.foreign || existsSync(path))
  const get = (session: any): string => lastOf(session, 'working-directory/change')?.cwd ?? session.header.cwd

  function move({ session }: FakeAgent, cwd: string, code: string) {
    if (!exists(cwd)) throw codedError(code, `working-directory: directory does not exist: ${JSON.stringify(cwd)}`)
    session.append('working-directory/change', { cwd })
    return cwd
  }

  return {
    get,
    set: async (agent: FakeAgent, path: string) => move(agent, path, 'WORKING_DIRECTORY_NOT_FOUND'),
    /** Returns to the project when the current directory has vanished. */
    async ensure(agent: FakeAgent, signal?: AbortSignal) {
      signal?.throwIfAborted()
      const current = get(agent.session)
      return exists(current) ? current : move(agent, agent.session.header.cwd, 'WORKING_DIRECTORY_UNAVAILABLE')
    },
  }
}
