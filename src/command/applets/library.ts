// Our shell functions. A shell that lacks them is given only those that its code can reach.
import channelFile from '../channel.sh'
import { library } from '../script.ts'
import { ASH_LIBRARY } from '../switches/prelude.ts'
import commonFile from './common.sh'
import toolsFile from './tools.sh'

type Definitions = Map<string, string>

const CHANNEL = definitionsIn(channelFile)
const FOR_BASH = definitionsIn(commonFile)
const FOR_ASH = definitionsIn(commonFile + toolsFile)

/** For the set-up of BusyBox for Windows: ash reads a request a byte at a time, and a waiting shell has the time. */
export const TOOLS_LIBRARY = ASH_LIBRARY + [...FOR_ASH.values()].join('')

/** What `code` needs defined, without the channel's functions and with them. */
export function definitionsFor(code: string, isAsh: boolean): { own: string[]; channel: string[] } {
  const known = isAsh ? new Map([...FOR_ASH, ['__dsh_run', ASH_LIBRARY], ['__dsh_exec', ASH_LIBRARY]]) : FOR_BASH
  const own = reachedFrom(code, known)
  return { own, channel: reachedFrom(code + own.join(''), CHANNEL) }
}

function reachedFrom(code: string, known: Definitions): string[] {
  const reached = new Set([code])
  for (const text of reached) for (const [name] of text.matchAll(/__dsh_\w+/g)) reached.add(known.get(name) ?? code)
  return [...reached].slice(1)
}

/** Each function of a shell file, and each variable that it sets at its top level. A later one replaces an earlier. */
function definitionsIn(file: string): Definitions {
  const parts = file.split(/^(?=function __dsh_|__dsh_\w+=)/m).slice(1)
  return new Map(parts.map((part) => [/__dsh_\w+/.exec(part)?.[0] ?? '', library(part)]))
}
