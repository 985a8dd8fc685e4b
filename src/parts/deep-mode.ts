import { injectable } from 'tsyringe'
import { CompactSdk } from '../services/deep/catalog/compact-sdk.ts'
import { SkillCatalog } from '../services/deep/catalog/skill-catalog.ts'
import { ToolCatalog } from '../services/deep/catalog/tool-catalog.ts'
import { DEEP_FEATURES, DeepMode, type DeepFeatures } from '../services/deep/deep-mode.ts'
import { ToolFence } from '../services/deep/fence/tool-fence.ts'
import { ModeChoice } from '../services/deep/mode-choice.ts'
import { ModeCommand } from '../services/deep/mode-command.ts'
import { ResetCommand } from '../services/deep/reset-command.ts'
import { StatusReport } from '../services/deep/status-report.ts'
import { ToolLedger } from '../services/deep/tool-ledger.ts'
import { ProgramGuard } from '../services/deep/waiting/program-guard.ts'
import { TimedQuestions } from '../services/deep/waiting/timed-questions.ts'
import { WorkingRules } from '../services/deep/working-rules.ts'
import { CatalogTool } from '../tools/deep/catalog-tool.ts'
import { QuestionTool } from '../tools/deep/question-tool.ts'
import type { Part } from './part.ts'

const FEATURES = [
  ToolLedger,
  CatalogTool,
  CompactSdk,
  ToolFence,
  ResetCommand,
  WorkingRules,
  ProgramGuard,
  QuestionTool,
]

@injectable()
class FeatureList implements DeepFeatures {
  readonly tokens = FEATURES
}

/** Plugin tools first, broken tools fenced off, and the working rules. */
export const deepMode: Part = {
  services: [[DEEP_FEATURES, FeatureList]],
  agentServices: [ModeChoice, ToolCatalog, SkillCatalog, TimedQuestions, StatusReport, ...FEATURES],
  features: [ModeCommand],
  agentFeatures: [DeepMode],
}
