import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { messageOf } from '../../base/unknown.ts'
import { cleanPastedPath } from '../../services/validation/pasted-path.ts'
import { wouldFileHelp } from '../../shared/busybox.ts'
import { COMMAND_LINE } from '../../shared/names.ts'
import { withInterrupts } from '../cli/interrupts.ts'
import { BusyboxInstaller } from './installer.ts'
import { noRelease } from './reasons.ts'

const PROGRESS_MS = 1000

/** `install-busybox`. */
@perPlugin
export class InstallCommand {
  constructor(
    @inject(BusyboxInstaller) private readonly installer: BusyboxInstaller,
    @inject(Machine) private readonly machine: Machine,
  ) {}

  /** Tells what it does as it goes, and resolves to whether BusyBox is now installed. */
  async run(from: string | undefined, tell: (line: string) => void): Promise<boolean> {
    const { installer, machine } = this
    const release = installer.offer()?.release
    if (!release) {
      tell(noRelease.en)
      return false
    }
    const file = from === undefined ? undefined : await readStart(cleanPastedPath(from, machine), release.bytes + 1)
    tell(`BusyBox ${release.version} for Windows (${release.bytes} bytes, GPLv2), from ${from ?? release.url}`)
    const timer = setInterval(() => {
      const progress = installer.offer()?.progress
      if (progress?.step === 'downloading') tell(`${Math.floor((100 * progress.receivedBytes) / release.bytes)} %`)
    }, PROGRESS_MS)
    const cancel = (): void => void installer.cancel()
    const outcome = await withInterrupts(cancel, () => installer.install(file))
    clearInterval(timer)
    if (outcome.step === 'failed' && outcome.reason.code === 'untrusted-folder') {
      // Trust takes the current folder for DSH's own, which this terminal's need not be.
      tell(`Installed: ${installer.path}`)
      tell(`A DSH that is started in this folder would not use it: ${outcome.reason.en}`)
      return true
    }
    if (outcome.step === 'failed') {
      tell(outcome.reason.en)
      if (wouldFileHelp(outcome.reason))
        tell(`You can download ${release.url} yourself, and then run: ${COMMAND_LINE} install-busybox --from FULL_PATH`)
      return false
    }
    tell(`Installed: ${outcome.path}`)
    tell(
      installer.offer()?.isNeeded
        ? 'busyboxPath names another file, which cannot be used. Clear it, and this one is used.'
        : 'Conversations that have not begun get it, with no restart.',
    )
    return true
  }
}

async function readStart(path: string, bytes: number): Promise<Buffer> {
  try {
    return await buffer(createReadStream(path, { end: bytes - 1 }))
  } catch (error) {
    throw new Error(
      `--from needs the full path of the downloaded file, and "${path}" cannot be read (${messageOf(error)})`,
    )
  }
}
