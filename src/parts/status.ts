import { Routes } from '../services/status/routes.ts'
import { ShellCommand } from '../services/status/shell-command.ts'
import { StatusService } from '../services/status/status-service.ts'
import type { Part } from './part.ts'

/** Telling people what the plugin did: the routes behind the settings row, and `/shell`. */
export const status: Part = {
  services: [StatusService],
  features: [Routes, ShellCommand],
}
