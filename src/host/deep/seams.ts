// The parts of DSH that only deep mode calls.
import type { Agent } from '../types.ts'

export interface SkillSummary {
  name: string
  description: string
  whenToUse?: string
  source: string
  invocation: { modelInvocable: boolean; userInvocable: boolean }
}

export interface Question {
  id: string
  question: string
  header?: string
  options?: { label: string; description?: string }[]
  multiSelect?: boolean
}

export interface Answer {
  id: string
  selected: string[]
  custom?: string
}

export interface UserQuestions {
  /** DSH 0.2. A question that times out stays open in the page. */
  askTimed?(
    request: { questions: Question[]; agent: Agent; signal: AbortSignal },
    callId: string,
    timeoutMs: number,
  ): Promise<{ answers: Answer[] } | { pending: true }>
}

/** What runs `run_code` programs. */
export interface ProgramRuntime {
  language: string
  programFormat?: string
}

declare module '../types.ts' {
  interface HostServices {
    agentPresets: { composedPreset?(ctx: HostContext): string | undefined }
    codeRuntime: ProgramRuntime
    loader: { import(specifier: string): Promise<unknown>; entries(): Iterable<{ options: { name?: string } }> }
    ptcRuntime: ProgramRuntime
    skills: { list(view: { cwd: string; scope: Agent; signal: AbortSignal }): Promise<SkillSummary[]> }
    userQuestions: UserQuestions
  }

  interface SystemPrompt {
    /** Text outside the cached prompt, which DSH sends again whenever it changes. */
    context(context: { name: string; order: number; text: () => string }): Disposer
  }
}
