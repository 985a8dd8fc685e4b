import { inject, injectable } from 'tsyringe'
import { iconv } from '../output/encoding.ts'
import { Tokens } from '../tokens.ts'
import { CodePage } from './code-page.ts'
import { Machine } from './machine.ts'
import type { Programs } from './programs.ts'
import { queryRegistry, textValues } from './reg-query.ts'

/** The Windows registry. */
export interface Registry {
  /** The text values of a key such as `HKCU\SOFTWARE\GitForWindows`, by name; empty if it is missing. */
  values(key: string): Promise<Record<string, string>>
}

@injectable()
export class SystemRegistry implements Registry {
  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(Tokens.programs) private readonly programs: Programs,
    @inject(CodePage) private readonly codePage: CodePage,
  ) {}

  async values(key: string): Promise<Record<string, string>> {
    const output = await queryRegistry(this.machine, this.programs, [key])
    if (!output) return {}
    return textValues(iconv().decode(output, (await this.codePage.oem()) ?? 'utf8'))
  }
}
