import { iconv } from '../../base/encoding.ts'
import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import type { Registry } from '../../base/registry.ts'
import { Tokens } from '../../base/tokens.ts'

const KEY = 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage'
const UTF8_CODE_PAGE = '65001'

/** As iconv-lite names them, such as `cp936`. Absent where they cannot be read, and outside Windows. */
export interface SystemEncodings {
  oem?: string
  ansi?: string
}

/** Windows' code pages, which change only when it restarts. */
@perPlugin
export class CodePages {
  private known: Promise<SystemEncodings> | undefined

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.registry) private readonly registry: Registry,
  ) {}

  async read(): Promise<SystemEncodings> {
    if (!this.machine.isWindows) return {}
    return (this.known ??= this.registry.values(KEY, ['OEMCP', 'ACP']).then(
      ({ OEMCP, ACP }) => ({ oem: encodingOf(OEMCP), ansi: encodingOf(ACP) }),
      () => ({}),
    ))
  }
}

function encodingOf(number: string | undefined): string | undefined {
  const name = number === UTF8_CODE_PAGE ? 'utf8' : `cp${number}`
  return number && iconv().encodingExists(name) ? name : undefined
}
