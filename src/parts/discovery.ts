import { DiscoveryService } from '../services/discovery/discovery-service.ts'
import { PathService } from '../services/paths/path-service.ts'
import { CodePage } from '../services/system/code-page.ts'
import { Tokens } from '../services/tokens.ts'
import { ValidationService } from '../services/validation/validation-service.ts'
import type { Part } from './part.ts'

/** Finding and checking shells. Needs no DSH, so the command line mounts it too. */
export const discovery: Part = {
  services: [[Tokens.discovery, DiscoveryService], [Tokens.validation, ValidationService], PathService, CodePage],
}

export const discoveryInHost: Part = {}
