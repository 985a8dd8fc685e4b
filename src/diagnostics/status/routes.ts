import { AgentScopes } from '../../agent/agent-scopes.ts'
import { testSavedChoice } from './shell-test.ts'
import type { Scope } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { RecordStore } from '../../base/record-store.ts'
import { isRecord } from '../../base/unknown.ts'
import { Host } from '../../host/host.ts'
import { serveRoutes } from '../../host/routes.ts'
import { DiscoveryService } from '../../services/discovery/discovery-service.ts'
import { readSettings } from '../../settings/read-settings.ts'
import { ValidationService } from '../../services/validation/validation-service.ts'
import type { CallFacts } from '../../shared/call-facts.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Discovered, Operation, Operations } from '../../shared/routes.ts'
import { LANGUAGES, type Terms } from '../../shared/words.ts'
import { CallHistory, savedCalls } from '../../tools/call-history.ts'
import { describeConversation, pickShell } from './conversation-shell.ts'
import { doctorReport } from './doctor-report.ts'
import { readStatus } from './status.ts'

/** Deep mode lies above this layer, so the root hands in its answer. */
export const DISABLED_TOOLS = Symbol('disabled tools')
type DisabledTools = (scope: Scope, sessionId: string) => Operations['disabled']['response']

type Answers = { [Name in Operation]: (request: unknown) => Promise<Operations[Name]['response']> }

/** Answers the page and `doctor --url`. */
export function statusRoutes(scope: Scope): void {
  const discovery = scope.get(DiscoveryService)
  const answers: Answers = {
    disabled: async (request) => scope.get<DisabledTools>(DISABLED_TOOLS)(scope, textIn(request, 'sessionId')),
    status: (request) => readStatus(scope, fieldOf(request, 'keepHooks') === true),
    discover: () => discover(scope),
    check: async (request) => scope.get(ValidationService).checkPath(textIn(request, 'path')),
    distributions: () => discovery.refresh().then(() => discovery.wslDistributions()),
    test: () => testSavedChoice(scope),
    async language(request) {
      const language = LANGUAGES.find((name) => name === textIn(request, 'language'))
      if (!language) throw new Error(`"language" must be ${LANGUAGES.join(' or ')}`)
      const terms = Object.entries(Object(fieldOf(request, 'terms'))).filter(([, term]) => typeof term === 'string')
      scope.get(Host).language.set(language, Object.fromEntries(terms) as Terms)
      return {}
    },
    validate: async (request) => ({
      problem: problemWith(scope, textIn(request, 'key'), fieldOf(request, 'value')) ?? null,
    }),
    conversation: async (request) => ({
      conversation: describeConversation(scope, textIn(request, 'sessionId')) ?? null,
    }),
    pick: async (request) => ({
      refusal: (await pickShell(scope, textIn(request, 'sessionId'), textIn(request, 'dialect'))) ?? null,
    }),
    call: async (request) => ({
      facts: factsOf(scope, textIn(request, 'sessionId'), textIn(request, 'callId')) ?? null,
    }),
    doctor: async () => ({ report: await doctorReport(scope) }),
  }
  serveRoutes(scope.get(Host), (operation, request) => answers[operation](request))
}

async function discover({ get }: Scope): Promise<Discovered> {
  const discovery = get(DiscoveryService)
  const shells = await discovery.refresh()
  if (shells.length > 0) return { ok: true, shells }
  // Its refusal says what to install on this platform.
  const choice = discovery.choose({ dialect: 'bash', bashPath: '', wslDistribution: '' })
  return choice.ok ? { ok: true, shells: [choice.shell] } : choice
}

function problemWith({ get }: Scope, key: string, value: unknown): Reason | undefined {
  const { settings, problems } = readSettings({ [key]: value }, get(Machine).platform)
  const check = settings.busyboxPath && get(ValidationService).checkPath(settings.busyboxPath, 'busybox')
  return check && !check.ok ? check.reason : problems[0]?.reason
}

function factsOf({ get }: Scope, agentId: string, callId: string): CallFacts | undefined {
  const scope = get(AgentScopes).of(agentId)
  return scope ? scope.get(CallHistory).of(callId) : savedCalls(get(RecordStore), agentId).get(callId)
}

function fieldOf(request: unknown, field: string): unknown {
  return isRecord(request) ? request[field] : undefined
}

function textIn(request: unknown, field: string): string {
  const value = fieldOf(request, field)
  if (typeof value !== 'string') throw new Error(`"${field}" must be text`)
  return value
}
