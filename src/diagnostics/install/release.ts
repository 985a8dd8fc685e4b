import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import type { BusyboxRelease } from '../../shared/busybox.ts'

const FOLDER = 'https://frippery.org/files/busybox/'

/** By `process.arch`. No setting or variable changes them. */
const RELEASES: Partial<Record<string, BusyboxRelease>> = {
  x64: {
    version: '1.39.0',
    url: `${FOLDER}busybox-w64u-FRP-6354-g5f09fb446.exe`,
    bytes: 683_520,
    sha256: '36b266923fc5765b42f5f981319f39568498fba60b53ccf26e8fc1e575e2a9a9',
  },
  arm64: {
    version: '1.39.0',
    url: `${FOLDER}busybox-w64a-FRP-6354-g5f09fb446.exe`,
    bytes: 655_872,
    sha256: 'ef426a4967f0a4657343242e85c290a8fb3272c6145c230439c587a0a97f9969',
  },
}

/** The author's own file for this machine, if there is one. BusyBox is GPLv2, and this package never ships it. */
@perPlugin
export class PinnedBusybox {
  readonly release: BusyboxRelease | undefined

  constructor(@inject(Machine) machine: Machine) {
    this.release = machine.isWindows ? RELEASES[process.arch] : undefined
  }
}
