import { unescape as unescapeUrl } from 'node:querystring'
import type { Machine } from '../../base/machine.ts'

/** Explorer's Security tab and some editors put these around what they copy. */
const INVISIBLE = /[\u200B-\u200F\u202A-\u202E\u2066-\u2069\uFEFF]/g
/** Also takes PowerShell's `&` before the quotes, and a shortcut's switches after them. */
const QUOTED = /^(?:&\s*)?["'`“‘](.*?)["'`”’](?:\s+-.*)?$/s
/** A terminal profile's or a shortcut's switches after the program, and the separator after an entry of PATH. */
const TRAILER = /(?<=(?:\.exe|[\\/](?:ba|z)sh|[\\/]busybox))\s+-[^\\/]*$|\s*[;；]$/i
/** A Chinese input method types these full-width. Further on, a full-width colon can be part of a name. */
const FULL_WIDTH_DRIVE = /^[a-zａ-ｚ][:：]/i
const WINDOWS_VARIABLE = /%([^%\\/]+)%|\$\{(?:env:)?([^}\\/]+)\}|\$(?:env:)?(\w+)/gi
const POSIX_VARIABLE = /\$\{(\w+)\}|\$(\w+)/g
const DRIVE_IN_POSIX_FORM = /^(?:\/cygdrive|\/proc\/cygdrive|\/mnt)?\/([a-z]):?(?:\/|$)/i

/** The path that a person means by what they typed or pasted. It may still be relative, or name nothing. */
export function cleanPastedPath(pasted: string, machine: Machine): string {
  const bare = withoutQuotes(pasted.replace(INVISIBLE, '').trim().replace(TRAILER, '')).replace(TRAILER, '')
  const path = expand(/^file:\/\//i.test(bare) ? fromFileUrl(bare) : withoutShellEscapes(bare), machine)
  if (!machine.isWindows) return path
  return path
    .replace(FULL_WIDTH_DRIVE, (drive) => drive.normalize('NFKC'))
    .replace(/[＼／]/g, '\\')
    .replace(DRIVE_IN_POSIX_FORM, '$1:/')
    .replace(/^\\\\\?\\(?=[a-z]:)/i, '')
}

function withoutQuotes(text: string): string {
  const inner = QUOTED.exec(text)?.[1]
  return inner === undefined ? text : withoutQuotes(inner.trim())
}

function fromFileUrl(url: string): string {
  const parsed = URL.parse(url)
  return parsed ? `${parsed.host && `//${parsed.host}`}${unescapeUrl(parsed.pathname)}` : url
}

/** As a terminal writes a dropped file: `/c/Program\ Files`. */
function withoutShellEscapes(text: string): string {
  return /^(?:\/|~\/)/.test(text) ? text.replace(/\\([ ()[\]'&])/g, '$1') : text
}

/** An unset variable stays as it is, so that the error shows it. */
function expand(text: string, machine: Machine): string {
  return text
    .replace(machine.isWindows ? WINDOWS_VARIABLE : POSIX_VARIABLE, (whole: string, ...groups: unknown[]) => {
      const name = String(groups.find((group) => group !== undefined))
      return machine.variable(name) ?? (name === 'HOME' ? machine.home : whole)
    })
    .replace(/^~(?=$|[\\/])/, () => machine.home)
}
