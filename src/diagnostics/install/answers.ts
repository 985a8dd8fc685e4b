import { isRecord } from '../../base/unknown.ts'
import type { InstallOperations } from '../../shared/busybox.ts'
import type { BusyboxInstaller } from './installer.ts'

type Answers = { [Name in keyof InstallOperations]: (request: unknown) => Promise<InstallOperations[Name]['response']> }

/** The page names neither an address nor a path: it can only ask for the pinned file, or send its bytes. */
export function installAnswers(installer: BusyboxInstaller): Answers {
  const busybox: Answers['busybox'] = async () => ({ offer: installer.offer() ?? null })
  return {
    busybox,
    async 'busybox-install'(request) {
      const file = isRecord(request) ? request.file : undefined
      if (file !== undefined && typeof file !== 'string') throw new Error('"file" must be text, in base64')
      void installer.install(file === undefined ? undefined : Buffer.from(file, 'base64'))
      return busybox({})
    },
    'busybox-cancel': () => installer.cancel().then(busybox),
  }
}
