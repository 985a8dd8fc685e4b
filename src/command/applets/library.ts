// Our shell functions. A shell that lacks them is given only those that its code can reach.
import channelFile from '../channel.sh'
import { definitionsIn, reachedFrom } from '../script.ts'
import { ASH_LIBRARY } from '../switches/prelude.ts'
import archivesFile from './archives.sh'
import commonFile from './common.sh'
import diffFile from './diff.sh'
import fileToolsFile from './file-tools.sh'
import { FITTERS } from './fitters.ts'
import lostCrFile from './lost-cr.sh'
import missingToolsFile from './missing-tools.sh'
import sedFile from './sed.sh'
import sortFile from './sort.sh'
import standInsFile from './stand-ins.sh'
import toolsFile from './tools.sh'

const CHANNEL = definitionsIn(channelFile)
const FOR_BASH = definitionsIn(commonFile + lostCrFile)
const STAND_INS = definitionsIn(
  standInsFile + archivesFile + diffFile + fileToolsFile + lostCrFile + missingToolsFile + sedFile + sortFile,
)
const IN_SET_UP = definitionsIn(commonFile + toolsFile, {
  FITTED_TOOLS: [...Object.keys(FITTERS), 'find', 'env', 'bash', 'sh'],
})

/** For the set-up of BusyBox for Windows: ash reads a request a byte at a time, and a waiting shell has the time. */
export const TOOLS_LIBRARY = ASH_LIBRARY + [...IN_SET_UP.values()].join('')

const IN_NEW_ASH = new Map([
  ...IN_SET_UP,
  ...STAND_INS,
  ...(ASH_LIBRARY.match(/(?<=function )__dsh_\w+/g) ?? []).map((name) => [name, ASH_LIBRARY] as const),
])

/** What `code` needs defined, without the channel's functions and with them. */
export function definitionsFor(code: string, isAsh: boolean): { own: string[]; channel: string[] } {
  const own = reachedFrom(code, isAsh ? IN_NEW_ASH : FOR_BASH)
  return { own, channel: reachedFrom(code + own.join(''), CHANNEL) }
}

export function isInSetUp(definition: string): boolean {
  return TOOLS_LIBRARY.includes(definition)
}
