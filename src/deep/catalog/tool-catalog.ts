import { inject, perAgent } from '../../base/injection.ts'
import { HostAgent } from '../../host/agent.ts'
import { Host } from '../../host/host.ts'
import { sdkSchemas, type SdkSchema } from '../../host/ptc.ts'
import { pluginToolTest } from '../../host/tool-origin.ts'
import { SettingsService } from '../../settings/settings-service.ts'
import { CATALOG_TOOL } from '../../shared/deep.ts'
import type { ToolPreference } from '../../shared/settings.ts'
import { ToolLedger } from '../tool-ledger.ts'
import { findByName } from './names.ts'
import { rankTools } from './ranking.ts'
import { matching } from './search.ts'

const MAX_ALTERNATIVES = 3
/** A plugin's tool comes ahead of one of DSH's that fits about as well. */
const PLUGIN_FAVOUR = 1.5

export interface CatalogEntry extends SdkSchema {
  isPlugin: boolean
  isDisabled: boolean
}

/** The tools that one agent can see, read afresh each time. A tool that is hidden from it is never in here. */
@perAgent
export class ToolCatalog {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ToolLedger) private readonly ledger: ToolLedger,
    @inject(SettingsService) private readonly settings: SettingsService,
  ) {}

  async entries(): Promise<CatalogEntry[]> {
    const isPluginTool = await pluginToolTest(this.host, this.agent)
    return sdkSchemas(this.agent).map((schema) => ({
      ...schema,
      isPlugin: isPluginTool(schema.name),
      isDisabled: this.ledger.isDisabled(schema.name),
    }))
  }

  async search(query: string): Promise<CatalogEntry[]> {
    const entries = await this.taskTools()
    const matches = await matching(entries, query, ({ isPlugin }) => (isPlugin ? PLUGIN_FAVOUR : 1))
    return rankTools(matches, entries, this.preferences())
  }

  /** Working tools that the user paired with this one, then those that read most like it. */
  async alternativesTo(name: string): Promise<string[]> {
    const others = (await this.taskTools()).filter((entry) => entry.name !== name && !entry.isDisabled)
    const alike = await matching(others, `${name} ${this.agent.visibleTool(name)?.description ?? ''}`)
    const paired = this.preferences().flatMap(({ prefer, over }) =>
      prefer === name ? over : over === name ? prefer : [],
    )
    const usable = paired.filter((candidate) => others.some((entry) => entry.name === candidate))
    return [...new Set([...usable, ...alike.map((entry) => entry.name)])].slice(0, MAX_ALTERNATIVES)
  }

  /** The user's preferences between tools that this agent has, in the tools' own spelling. */
  preferences(): ToolPreference[] {
    const wanted = this.settings.current.toolPreferences
    const tools = wanted.length > 0 ? this.agent.visibleSchemas() : []
    return wanted.flatMap((pair) => {
      const prefer = findByName(tools, pair.prefer)?.name
      const over = findByName(tools, pair.over)?.name
      return prefer && over && prefer !== over ? { prefer, over } : []
    })
  }

  private async taskTools(): Promise<CatalogEntry[]> {
    return (await this.entries()).filter(({ name }) => name !== CATALOG_TOOL)
  }
}
