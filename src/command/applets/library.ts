// Our shell functions. A shell that lacks them is given only those that its code can reach.
import channelFile from '../channel.sh'
import { definitionsIn, reachedFrom } from '../script.ts'
import { ASH_LIBRARY } from '../switches/prelude.ts'
import commonFile from './common.sh'
import { FITTERS } from './fitters.ts'
import toolsFile from './tools.sh'

const CHANNEL = definitionsIn(channelFile)
const FOR_BASH = definitionsIn(commonFile)
const FOR_ASH = definitionsIn(commonFile + toolsFile, {
  FITTED_TOOLS: [...Object.keys(FITTERS), 'find', 'env', 'bash', 'sh'],
})

/** For the set-up of BusyBox for Windows: ash reads a request a byte at a time, and a waiting shell has the time. */
export const TOOLS_LIBRARY = ASH_LIBRARY + [...FOR_ASH.values()].join('')

/** What `code` needs defined, without the channel's functions and with them. */
export function definitionsFor(code: string, isAsh: boolean): { own: string[]; channel: string[] } {
  const known = isAsh ? new Map([...FOR_ASH, ['__dsh_run', ASH_LIBRARY], ['__dsh_exec', ASH_LIBRARY]]) : FOR_BASH
  const own = reachedFrom(code, known)
  return { own, channel: reachedFrom(code + own.join(''), CHANNEL) }
}
