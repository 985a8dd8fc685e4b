import { inject, injectable } from 'tsyringe'
import { Host } from '../../host/host.ts'
import { serveRoutes } from '../../host/routes.ts'
import type { Discovered, Operation, Operations, TestResult } from '../../shared/routes.ts'
import { ShellPlanner } from '../decisions/shell-planner.ts'
import type { DiscoveryService } from '../discovery/discovery-service.ts'
import { HealthService } from '../health/health-service.ts'
import type { Feature } from '../scope/feature.ts'
import { Tokens } from '../tokens.ts'
import { isRecord } from '../unknown.ts'
import type { ValidationService } from '../validation/validation-service.ts'
import { StatusService } from './status-service.ts'

type Answers = { [Name in Operation]: (request: unknown) => Promise<Operations[Name]['response']> }

/** Answers the settings row and `doctor --url`. */
@injectable()
export class Routes implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(StatusService) private readonly status: StatusService,
    @inject(ShellPlanner) private readonly planner: ShellPlanner,
    @inject(Tokens.discovery) private readonly discovery: DiscoveryService,
    @inject(Tokens.validation) private readonly validation: ValidationService,
    @inject(HealthService) private readonly health: HealthService,
  ) {}

  attach(): void {
    const answers: Answers = {
      status: () => this.status.read(),
      discover: () => this.discover(),
      check: async (request) => this.validation.checkPath(pathIn(request)),
      distributions: () => this.discovery.refresh().then(() => this.discovery.wslDistributions()),
      test: () => this.testSavedChoice(),
    }
    serveRoutes(this.host, (operation, request) => answers[operation](request))
  }

  private async discover(): Promise<Discovered> {
    const shells = await this.discovery.refresh()
    if (shells.length > 0) return { ok: true, shells }
    // Its refusal says what to install on this platform.
    const choice = this.discovery.choose({ dialect: 'bash', bashPath: '', wslDistribution: '' })
    return choice.ok ? { ok: true, shells: [choice.shell] } : choice
  }

  private async testSavedChoice(): Promise<TestResult> {
    const choice = this.planner.choose()
    if (!choice.ok) return choice
    const health = await this.health.check(choice.shell)
    return health.ok ? { ...health, shell: choice.shell } : health
  }
}

function pathIn(request: unknown): string {
  if (!isRecord(request) || typeof request.path !== 'string') throw new Error('"path" must be text')
  return request.path
}
