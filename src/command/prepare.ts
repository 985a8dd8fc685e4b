import { keepBackslashes, mayHaveBarePath } from './backslashes.ts'
import { mayRedirectToNul, redirectNulToDevNull } from './nul.ts'
import { quote } from './script.ts'
import { wrapAshCalls, wrapCalls } from './switches/calls.ts'
import { MSYS_PRELUDE } from './switches/prelude.ts'
import { parseCommand } from './syntax.ts'

export interface PreparedCommand {
  /** The command, with the rewrites that docs/windows.md lists. */
  text: string
  /** Shell code of our own to run first. */
  prelude: string
  /** Output descriptors that the command opens by name, which neither Linux nor Cygwin can do with Node's pipes. */
  relayed?: (1 | 2)[]
}

/** What is known about a call besides its text. */
export interface Situation {
  /** Whether its shell ends with it. */
  isFresh: boolean
  /** Folders that are on PATH in the Windows registry, but not yet on DSH's. */
  newFolders(): string[]
  exists(path: string): boolean
}

const UNKNOWN: Situation = { isFresh: false, newFolders: () => [], exists: () => false }
const DESCRIPTOR_NAMES = { 1: /\/dev\/stdout|\/fd\/1\b/, 2: /\/dev\/stderr|\/fd\/2\b/ }

export async function prepareBash(command: string): Promise<PreparedCommand> {
  const relayed = ([1, 2] as const).filter((descriptor) => DESCRIPTOR_NAMES[descriptor].test(command))
  return { text: command, prelude: '', relayed }
}

export async function prepareCygwin(
  command: string,
  situation = UNKNOWN,
  drivePrefix = '/cygdrive',
): Promise<PreparedCommand> {
  let text = await withBackslashes(command, situation)
  const syntax = mayRedirectToNul(text) ? await parseCommand(text) : undefined
  if (syntax) text = redirectNulToDevNull(syntax)
  const folders = situation.newFolders().map((folder) => toDriveForm(drivePrefix, folder))
  return {
    ...(await prepareBash(text)),
    prelude: appendToPath(folders, ':'),
  }
}

/** MSYS2's runtime also rewrites arguments that look like paths on their way to Windows programs. */
export async function prepareMsys(command: string, situation = UNKNOWN): Promise<PreparedCommand> {
  const prepared = await prepareCygwin(command, situation, '')
  const syntax = await parseCommand(prepared.text)
  const { text, prelude } = syntax
    ? wrapCalls(syntax, situation.isFresh)
    : { text: prepared.text, prelude: MSYS_PRELUDE }
  return { ...prepared, text, prelude: prepared.prelude + prelude }
}

/** BusyBox for Windows. `check` may refuse the command, which it gets with its paths spelt for a shell. */
export async function prepareWindowsAsh(
  command: string,
  situation = UNKNOWN,
  check: (text: string) => Promise<void>,
): Promise<PreparedCommand> {
  const text = await withBackslashes(command, situation)
  await check(text)
  const syntax = await parseCommand(text)
  return {
    text: syntax ? wrapAshCalls(syntax) : text,
    prelude: appendToPath(situation.newFolders(), ';'),
  }
}

async function withBackslashes(command: string, { exists }: Situation): Promise<string> {
  const syntax = mayHaveBarePath(command) ? await parseCommand(command) : undefined
  return syntax ? keepBackslashes(syntax, exists) : command
}

function toDriveForm(prefix: string, folder: string): string {
  return folder.replaceAll('\\', '/').replace(/^([a-z]):/i, (_, drive: string) => `${prefix}/${drive.toLowerCase()}`)
}

/** Last, so that no name comes to mean another program. */
function appendToPath(folders: string[], separator: string): string {
  const entries = folders.map((folder) => quote(separator + folder))
  return entries
    .map(
      (entry) =>
        `case "${separator}\${PATH-}${separator}" in *${entry}"${separator}"*) ;; *) PATH=\${PATH-}${entry} ;; esac\n`,
    )
    .join('')
}
