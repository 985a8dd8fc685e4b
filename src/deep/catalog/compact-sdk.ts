import { DiagnosticLog } from '../../base/diagnostic-log.ts'
import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perAgent } from '../../base/injection.ts'
import { messageOf } from '../../base/unknown.ts'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { editSdkSection, sdkRenderer } from '../../host/ptc.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { CATALOG_TOOL } from '../../shared/deep.ts'
import type { Words } from '../../shared/words.ts'
import { ToolLedger } from '../tool-ledger.ts'
import { ToolCatalog } from './tool-catalog.ts'

const MORE_TOOLS = `Plugins offer more tools than are declared above. Search for them with \`${CATALOG_TOOL}\`, and load one before you call it.`
const NO_RENDERER = {
  en: 'unsupported, because this DSH does not export its SDK renderer',
  zh: '这个 DSH 没有导出它的 SDK 渲染器',
}
const REWRITTEN = { en: 'another plugin rewrote it', zh: '另一个插件改写了它' }

/** Keeps plugin tools out of the PTC preset's SDK section until they are loaded. They can be called all the same. */
@perAgent
export class CompactSdk {
  /** Why the last SDK section was left whole. */
  problem: Words | undefined

  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ToolCatalog) private readonly catalog: ToolCatalog,
    @inject(ToolLedger) private readonly ledger: ToolLedger,
    @inject(SettingsService) private readonly settings: SettingsService,
    @inject(DiagnosticLog) private readonly log: DiagnosticLog,
  ) {}

  attach(steps: DisposerStack): void {
    const edit = (text: string): Promise<string> =>
      this.compact(text).catch((error) => this.leave(text, { en: messageOf(error), zh: messageOf(error) }))
    steps.push(editSdkSection(this.host, this.agent, edit))
  }

  private async compact(text: string): Promise<string> {
    if (!this.settings.current.compactToolCatalog) return this.leave(text)
    const all = await this.catalog.entries()
    const kept = all.filter(({ name, isPlugin }) => !isPlugin || this.ledger.loaded.includes(name))
    if (kept.length === all.length) return this.leave(text)
    const render = await sdkRenderer(this.host)
    if (!render) return this.leave(text, NO_RENDERER)
    if (render(all) !== text) return this.leave(text, REWRITTEN)
    this.problem = undefined
    return `${render(kept)}\n\n${MORE_TOOLS}`
  }

  private leave(text: string, problem?: Words): string {
    if (problem && problem.en !== this.problem?.en)
      this.log.record('deep', { message: `SDK section left whole: ${problem.en}` })
    this.problem = problem
    return text
  }
}
