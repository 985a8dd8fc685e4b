import { testSavedChoice } from '../agent/shell-test.ts'
import type { Scope } from '../base/injection.ts'
import { Tokens } from '../base/tokens.ts'
import { isRecord } from '../base/unknown.ts'
import { Host } from '../host/host.ts'
import { serveRoutes } from '../host/routes.ts'
import type { DiscoveryService } from '../services/discovery/discovery-service.ts'
import type { ValidationService } from '../services/validation/validation-service.ts'
import type { Discovered, Operation, Operations } from '../shared/routes.ts'
import { LANGUAGES } from '../shared/words.ts'
import { readStatus } from './status.ts'

/** Deep mode lies above this layer, so the root hands in its answer. */
export const DISABLED_TOOLS = Symbol('disabled tools')
type DisabledTools = (scope: Scope, sessionId: string) => Operations['disabled']['response']

type Answers = { [Name in Operation]: (request: unknown) => Promise<Operations[Name]['response']> }

/** Answers the settings row and `doctor --url`. */
export function statusRoutes(scope: Scope): void {
  const discovery = scope.get<DiscoveryService>(Tokens.discovery)
  const answers: Answers = {
    disabled: async (request) => scope.get<DisabledTools>(DISABLED_TOOLS)(scope, textIn(request, 'sessionId')),
    status: () => readStatus(scope),
    discover: () => discover(scope),
    check: async (request) => scope.get<ValidationService>(Tokens.validation).checkPath(textIn(request, 'path')),
    distributions: () => discovery.refresh().then(() => discovery.wslDistributions()),
    test: () => testSavedChoice(scope),
    async language(request) {
      const language = LANGUAGES.find((name) => name === textIn(request, 'language'))
      if (!language) throw new Error(`"language" must be ${LANGUAGES.join(' or ')}`)
      scope.get(Host).language.set(language)
      return {}
    },
  }
  serveRoutes(scope.get(Host), (operation, request) => answers[operation](request))
}

async function discover({ get }: Scope): Promise<Discovered> {
  const discovery = get<DiscoveryService>(Tokens.discovery)
  const shells = await discovery.refresh()
  if (shells.length > 0) return { ok: true, shells }
  // Its refusal says what to install on this platform.
  const choice = discovery.choose({ dialect: 'bash', bashPath: '', wslDistribution: '' })
  return choice.ok ? { ok: true, shells: [choice.shell] } : choice
}

function textIn(request: unknown, field: string): string {
  const value = isRecord(request) ? request[field] : undefined
  if (typeof value !== 'string') throw new Error(`"${field}" must be text`)
  return value
}
