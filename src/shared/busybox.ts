// Installing BusyBox for Windows, as the page sees it.
import { COMMAND_LINE } from './names.ts'
import type { Reason } from './reason.ts'
import type { Words } from './words.ts'

export const HOW_TO_INSTALL: Words = {
  en: `Click Install BusyBox on the shell chip or in Settings, or run "${COMMAND_LINE} install-busybox".`,
  zh: `请在 shell 标签或设置中点击“安装 BusyBox”，或运行 "${COMMAND_LINE} install-busybox"。`,
}

/** The one file that may be installed on this CPU. */
export interface BusyboxRelease {
  version: string
  url: string
  bytes: number
  sha256: string
}

export type InstallOutcome = { step: 'installed'; path: string } | { step: 'failed'; reason: Reason }
export type InstallProgress = { step: 'idle' } | { step: 'downloading'; receivedBytes: number } | InstallOutcome

/** False where the right bytes had come, and the trouble is with where they go. */
export function wouldFileHelp({ code }: Reason): boolean {
  return !['disk-full', 'not-written', 'removed', 'untrusted-folder'].includes(code)
}

export interface BusyboxOffer {
  release: BusyboxRelease
  /** No usable BusyBox is found or named. */
  isNeeded: boolean
  progress: InstallProgress
}

/** Without an `action` or a `file`, it only asks. The page can name neither an address nor a path. */
export interface InstallRequest {
  action?: 'download' | 'cancel'
  /** The downloaded file, in base64. */
  file?: string
}
