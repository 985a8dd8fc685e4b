import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perAgent, type Feature } from '../../base/injection.ts'
import { HostAgent } from '../../host/agent.ts'
import type { ToolCall } from '../../host/types.ts'
import { CATALOG_TOOL } from '../../shared/deep.ts'
import { ToolLedger } from '../tool-ledger.ts'
import { DEFAULT_PAGE_SIZE, MAX_NAMES, MAX_PAGE_SIZE, readCatalogRequest, type Paging } from './request.ts'
import { batchSchemas, type SchemaBatch } from './schema-batch.ts'
import { searchSkills } from './skill-catalog.ts'
import { ToolCatalog, type CatalogEntry } from './tool-catalog.ts'

const MAX_SUMMARY_LENGTH = 240

const DESCRIPTION =
  'Find the tool or skill that fits a task. `search` ranks your tools; prefer one from a plugin ' +
  'when it fits. `load` returns full schemas. `skills` searches skill summaries; read a skill with the `skill` tool. ' +
  'Nothing that is found is run.'

const PARAMETERS = {
  type: 'object',
  properties: {
    action: { type: 'string', enum: ['search', 'load', 'skills'] },
    query: { type: 'string', description: 'For search and skills: a few English or Chinese words. Omit to list all.' },
    names: { type: 'array', items: { type: 'string' }, description: `For load: 1 to ${MAX_NAMES} tool names.` },
    page: { type: 'integer', description: 'From 1.' },
    limit: {
      type: 'integer',
      description: `Results a page: ${DEFAULT_PAGE_SIZE} by default, ${MAX_PAGE_SIZE} at most.`,
    },
  },
  required: ['action'],
}

const listOf = (description: string): object => ({ type: 'array', items: { type: 'object' }, description })

const OUTPUT = {
  type: 'object',
  properties: {
    tools: listOf('search: name, description, origin ("plugin" or "dsh"), disabled'),
    skills: listOf('skills: name, description, source, modelInvocable, userInvocable'),
    total: { type: 'integer' },
    nextPage: { type: 'integer' },
    schemas: listOf('load: name, description, parameters, output'),
    skipped: listOf('load: name, reason'),
  },
}

interface ToolSummary {
  name: string
  description: string
  origin: 'plugin' | 'dsh'
  disabled?: true
}

/** `deep_ptc_tools`. */
@perAgent
export class CatalogTool implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(ToolCatalog) private readonly catalog: ToolCatalog,
    @inject(ToolLedger) private readonly ledger: ToolLedger,
  ) {}

  attach(steps: DisposerStack): void {
    steps.push(
      this.agent.addTool({
        name: CATALOG_TOOL,
        description: DESCRIPTION,
        parameters: PARAMETERS,
        output: { schema: OUTPUT, render: (_args, value) => [{ type: 'text', text: JSON.stringify(value) }] },
        execute: (args, call) => this.answer(args, call),
        isConcurrencySafe: () => true,
      }),
    )
  }

  private async answer(args: unknown, { signal }: ToolCall): Promise<object> {
    const request = readCatalogRequest(args)
    if (request.action === 'load') return this.load(request.names)
    if (request.action === 'skills')
      return pageOf('skills', await searchSkills(this.agent, request.query, signal), request)
    return pageOf('tools', (await this.catalog.search(request.query)).map(summaryOf), request)
  }

  private async load(names: string[]): Promise<SchemaBatch> {
    const { epoch } = this.ledger
    const { batch, loaded } = batchSchemas(names, await this.catalog.entries())
    if (epoch === this.ledger.epoch) this.ledger.noteLoaded(loaded)
    return batch
  }
}

function summaryOf({ name, description, isPlugin, isDisabled }: CatalogEntry): ToolSummary {
  return { name, description, origin: isPlugin ? 'plugin' : 'dsh', ...(isDisabled && { disabled: true }) }
}

function pageOf(key: string, items: { description: string }[], { page, limit }: Paging): object {
  const shown = items.slice((page - 1) * limit, page * limit)
  return {
    [key]: shown.map((item) => ({ ...item, description: shortened(item.description) })),
    total: items.length,
    ...(page * limit < items.length && { nextPage: page + 1 }),
  }
}

function shortened(description: string): string {
  const characters = [...description.replace(/\s+/g, ' ').trim()]
  return characters.slice(0, MAX_SUMMARY_LENGTH).join('') + (characters.length > MAX_SUMMARY_LENGTH ? '…' : '')
}
