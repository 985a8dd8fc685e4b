import { DiagnosticLog } from '../services/diagnostics/diagnostic-log.ts'
import { SettingsService } from '../services/settings/settings-service.ts'
import { Machine } from '../services/system/machine.ts'
import type { Part } from './part.ts'

/** What the plugin and the command line both stand on. */
export const base: Part = {
  services: [Machine, DiagnosticLog],
  features: [SettingsService],
}
