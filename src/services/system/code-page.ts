import { inject, injectable } from 'tsyringe'
import { iconv } from '../output/encoding.ts'
import { Tokens } from '../tokens.ts'
import { Machine } from './machine.ts'
import type { Programs } from './programs.ts'
import { queryRegistry, textValues } from './reg-query.ts'

const KEY = 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage'
const UTF8_CODE_PAGE = '65001'

@injectable()
export class CodePage {
  private answer: Promise<string | undefined> | undefined

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.programs) private readonly programs: Programs,
  ) {}

  /** Windows' OEM code page as iconv-lite names it, such as `cp936`. Asked once; never rejects. */
  oem(): Promise<string | undefined> {
    return (this.answer ??= this.ask().catch(() => undefined))
  }

  /** Not through `Registry`, which needs this answer to decode its own. */
  private async ask(): Promise<string | undefined> {
    const output = await queryRegistry(this.machine, this.programs, [KEY, '/v', 'OEMCP'])
    const number = output && textValues(output.toString('latin1')).OEMCP
    if (!number) return undefined
    const name = number === UTF8_CODE_PAGE ? 'utf8' : `cp${number}`
    return iconv().encodingExists(name) ? name : undefined
  }
}
