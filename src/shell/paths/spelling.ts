// How a POSIX layer on Windows spells the parts of a Windows path.
import { win32 } from 'node:path'

/** Cygwin, MSYS2 and WSL store a character that Windows forbids in names at this offset, in a private-use block. */
const PRIVATE_USE_OFFSET = 0xf000
const FORBIDDEN = /["*:<>?|]/g
const STORED = /[\uF022\uF02A\uF03A\uF03C\uF03E\uF03F\uF07C]/g

/** What follows `folder` in `path`, without its leading separator. Both use forward slashes. */
export function remainderAfter(folder: string, path: string): string | undefined {
  const prefix = folder.endsWith('/') ? folder : `${folder}/`
  return `${path}/`.startsWith(prefix) ? path.slice(prefix.length) : undefined
}

export function windowsRemainderAfter(folder: string, path: string): string | undefined {
  const prefix = win32.join(folder, '\\')
  const head = `${path}\\`.slice(0, prefix.length)
  return head.toLowerCase() === prefix.toLowerCase() ? path.slice(prefix.length) : undefined
}

export function joinWindows(folder: string, posixRemainder: string): string {
  const names = posixRemainder.replace(FORBIDDEN, (name) => shifted(name, PRIVATE_USE_OFFSET))
  return win32.join(folder, names)
}

export function joinPosix(folder: string, windowsRemainder: string): string {
  const names = windowsRemainder.replaceAll('\\', '/').replace(STORED, (name) => shifted(name, -PRIVATE_USE_OFFSET))
  return names ? `${folder.replace(/\/$/, '')}/${names}` : folder
}

/** `<prefix>/c/x` as `C:\x`. */
export function fromDriveForm(prefix: string, path: string): string | undefined {
  const [, letter, remainder = ''] = /^([a-z])(?:\/(.*))?$/is.exec(remainderAfter(prefix, path) ?? '') ?? []
  return letter && joinWindows(`${letter.toUpperCase()}:\\`, remainder)
}

/** `C:\x` as `<prefix>/c/x`. */
export function toDriveForm(prefix: string, path: string): string | undefined {
  const [, letter, remainder = ''] = /^([a-z]):\\(.*)$/is.exec(path) ?? []
  return letter && joinPosix(joinPosix(prefix, letter.toLowerCase()), remainder)
}

function shifted(character: string, offset: number): string {
  return String.fromCharCode(character.charCodeAt(0) + offset)
}
