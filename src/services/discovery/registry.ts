import { iconv } from '../../base/encoding.ts'
import { inject, perPlugin } from '../../base/injection.ts'
import type { Registry } from '../../base/registry.ts'
import { Machine } from '../../base/machine.ts'
import { readRegistryText } from '../../host/windows-registry.ts'
import { ProcessGate } from '../escalation/process-gate.ts'

const TIMEOUT_MS = 10_000
const CODE_PAGE_KEY = 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage'
const UTF8_CODE_PAGE = '65001'

export type { Registry }

/** Reads the registry through `reg.exe`, which prints in the OEM code page. */
@perPlugin
export class SystemRegistry implements Registry {
  private codePage: Promise<string | undefined> | undefined

  constructor(
    @inject(Machine) private readonly machine: Machine,
    @inject(ProcessGate) private readonly gate: ProcessGate,
  ) {}

  async values(key: string): Promise<Record<string, string>> {
    const output = await this.query([key])
    return output ? textValues(iconv().decode(output, (await this.oemCodePage()) ?? 'utf8')) : {}
  }

  text(key: string, name: string): string | undefined {
    return this.machine.isWindows ? readRegistryText(key, name) : undefined
  }

  /** As iconv-lite names it, such as `cp936`. Asked once; never rejects. */
  oemCodePage(): Promise<string | undefined> {
    return (this.codePage ??= this.readCodePage().catch(() => undefined))
  }

  private async readCodePage(): Promise<string | undefined> {
    const output = await this.query([CODE_PAGE_KEY, '/v', 'OEMCP'])
    const number = output && textValues(output.toString('latin1')).OEMCP
    if (!number) return undefined
    const name = number === UTF8_CODE_PAGE ? 'utf8' : `cp${number}`
    return iconv().encodingExists(name) ? name : undefined
  }

  private async query(args: string[]): Promise<Buffer | undefined> {
    if (!this.machine.isWindows) return undefined
    const result = await this.gate.probe([this.machine.systemProgram('reg.exe'), 'query', ...args], {
      timeoutMs: TIMEOUT_MS,
    })
    return 'exitCode' in result && result.exitCode === 0 ? result.stdout : undefined
  }
}

function textValues(output: string): Record<string, string> {
  const lines = output.matchAll(/^ {4}(.+?) {4}REG_(?:EXPAND_)?SZ {4}(.*)$/gm)
  return Object.fromEntries(Array.from(lines, ([, name = '', value = '']) => [name, value]))
}
