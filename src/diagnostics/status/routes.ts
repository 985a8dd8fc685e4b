import { inject, perPlugin } from '../../base/injection.ts'
import { Machine } from '../../base/machine.ts'
import { isRecord } from '../../base/unknown.ts'
import { Host } from '../../host/host.ts'
import { DiscoveryService } from '../../services/discovery/discovery-service.ts'
import { ValidationService } from '../../services/validation/validation-service.ts'
import { readSettings } from '../../settings/read-settings.ts'
import type { Reason } from '../../shared/reason.ts'
import type { Discovered, Operation, Operations } from '../../shared/routes.ts'
import { LANGUAGES, type Terms } from '../../shared/words.ts'
import { BusyboxInstaller } from '../install/installer.ts'
import { LiveAnswers } from '../live/live-answers.ts'
import { ConversationShells } from './conversation-shell.ts'
import { DoctorReport } from './doctor-report.ts'
import { ShellTest } from './shell-test.ts'
import { StatusReader } from './status.ts'

type Answers = {
  [Name in Operation]: (request: unknown, signal?: AbortSignal) => Promise<Operations[Name]['response']>
}

/** Answers the page and `doctor --url`. */
@perPlugin
export class Routes {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(Machine) private readonly machine: Machine,
    @inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @inject(ValidationService) private readonly validation: ValidationService,
    @inject(StatusReader) private readonly status: StatusReader,
    @inject(ShellTest) private readonly test: ShellTest,
    @inject(BusyboxInstaller) private readonly installer: BusyboxInstaller,
    @inject(DoctorReport) private readonly report: DoctorReport,
    @inject(ConversationShells) private readonly conversations: ConversationShells,
    @inject(LiveAnswers) private readonly live: LiveAnswers,
  ) {}

  close(): void {
    void this.installer.cancel()
    this.report.cancel()
    this.live.close()
  }

  answer(operation: Operation, request: unknown, signal?: AbortSignal): Promise<unknown> {
    return this.answers()[operation](request, signal)
  }

  private answers(): Answers {
    const { discovery } = this
    return {
      status: (request) =>
        this.status.read({
          keepHooks: fieldOf(request, 'keepHooks') === true,
          tryShell: fieldOf(request, 'tryShell') === true,
        }),
      discover: () => this.discover(),
      check: async (request) =>
        this.validation.checkPath(
          textIn(request, 'path'),
          fieldOf(request, 'setting') === 'busyboxPath' ? 'busybox' : 'bash',
        ),
      distributions: () => discovery.refresh().then(() => discovery.wslDistributions()),
      test: () => this.test.run(),
      language: async (request) => {
        const language = LANGUAGES.find((name) => name === textIn(request, 'language'))
        if (!language) throw new Error(`"language" must be ${LANGUAGES.join(' or ')}`)
        const terms = Object.entries(Object(fieldOf(request, 'terms'))).filter(([, term]) => typeof term === 'string')
        this.host.language.set(language, Object.fromEntries(terms) as Terms)
        return {}
      },
      validate: async (request) => ({
        problem: this.problemWith(textIn(request, 'key'), fieldOf(request, 'value')) ?? null,
      }),
      pick: async (request) => ({
        refusal: (await this.conversations.pick(textIn(request, 'sessionId'), textIn(request, 'dialect'))) ?? null,
      }),
      live: (request, signal) => this.live.watch(request, signal),
      stop: async (request) => this.live.stop(textIn(request, 'sessionId'), textIn(request, 'callId')),
      busybox: (request) => this.install(request),
      checks: async (request) => {
        const action = actionIn(request, 'start', 'cancel')
        if (action) this.report[action]()
        return { run: this.report.run ?? null }
      },
      doctor: async () => ({ report: await this.report.write() }),
    }
  }

  private async discover(): Promise<Discovered> {
    const { discovery } = this
    const shells = await discovery.refresh()
    if (shells.length > 0) return { ok: true, shells }
    // Its refusal says what to install on this platform.
    const choice = discovery.choose({ dialect: 'bash', bashPath: '', wslDistribution: '' })
    return choice.ok ? { ok: true, shells: [choice.shell] } : choice
  }

  private async install(request: unknown): Promise<Operations['busybox']['response']> {
    const { installer } = this
    const action = actionIn(request, 'download', 'cancel')
    if (action === 'cancel') await installer.cancel()
    else if (fieldOf(request, 'file') !== undefined)
      void installer.install(Buffer.from(textIn(request, 'file'), 'base64'))
    else if (action === 'download') void installer.install()
    return { offer: installer.offer() ?? null }
  }

  private problemWith(key: string, value: unknown): Reason | undefined {
    const { settings, problems } = readSettings({ [key]: value }, this.machine.platform)
    const check = settings.busyboxPath && this.validation.checkPath(settings.busyboxPath, 'busybox')
    return check && !check.ok ? check.reason : problems[0]?.reason
  }
}

function fieldOf(request: unknown, field: string): unknown {
  return isRecord(request) ? request[field] : undefined
}

function actionIn<Action extends string>(request: unknown, ...actions: Action[]): Action | undefined {
  const given = fieldOf(request, 'action')
  const action = actions.find((name) => name === given)
  if (given !== undefined && !action) throw new Error(`"action" must be ${actions.join(' or ')}`)
  return action
}

function textIn(request: unknown, field: string): string {
  const value = fieldOf(request, field)
  if (typeof value !== 'string') throw new Error(`"${field}" must be text`)
  return value
}
