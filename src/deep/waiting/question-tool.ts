import type { Clock } from '../../base/clock.ts'
import type { DisposerStack } from '../../base/disposers.ts'
import { inject, perAgent, type Feature } from '../../base/injection.ts'
import { Tokens } from '../../base/tokens.ts'
import { HostAgent } from '../../host/agent.ts'
import { hasTimedQuestions, type Answer, type Question } from '../../host/questions.ts'
import type { JsonSchema, ToolCall, ToolDefinition } from '../../host/types.ts'
import { fitsParameters } from '../fence/arguments.ts'
import { askWithLimit, DEFAULT_WAIT_SECONDS, MAX_WAIT_SECONDS } from './timed-questions.ts'

const NAME = 'ask_user_question'
const TEXT = { type: 'string' }

/** DSH keeps a question open past its wait only if the tool has a parameter named `timeout`. */
const TIMEOUT = {
  type: 'number',
  description: `Seconds to wait for the answers: ${DEFAULT_WAIT_SECONDS} by default, ${MAX_WAIT_SECONDS} at most.`,
}

const ANSWER = {
  type: 'object',
  properties: { id: TEXT, selected: { type: 'array', items: TEXT }, custom: TEXT },
  required: ['id', 'selected'],
}

/** DSH reads `answers` and `pending` back out of the result's text. */
const OUTPUT = {
  type: 'object',
  properties: { answers: { type: 'array', items: ANSWER }, pending: { type: 'boolean' }, callId: TEXT, message: TEXT },
}

const PENDING_MESSAGES = {
  'timed-out':
    'The user has not answered yet, which is not consent. An answer may still come as a message. Meanwhile do only work that does not depend on it.',
  'user-wrote': 'The user wrote a message instead of picking an answer. It follows; read it before you go on.',
}

interface Arguments {
  questions: (Omit<Question, 'multiSelect'> & { multi_select?: boolean })[]
  timeout?: number
}

type Value = { answers: Answer[] } | { pending: true; callId: string; message: string }

/** Stands in for DSH's `ask_user_question`, which in the shipped presets waits for ever. */
@perAgent
export class QuestionTool implements Feature {
  constructor(
    @inject(HostAgent) private readonly agent: HostAgent,
    @inject(Tokens.clock) private readonly clock: Clock,
  ) {}

  attach(steps: DisposerStack): void {
    const { agent } = this
    const original = hasTimedQuestions(agent.host) && !agent.isSubagent && agent.visibleTool(NAME)
    if (original) steps.push(agent.addTool(this.timed(original)))
  }

  private timed(original: ToolDefinition): ToolDefinition<Value> {
    const properties = { ...(original.parameters.properties as object), timeout: TIMEOUT }
    const parameters = { ...original.parameters, properties }
    return {
      name: NAME,
      description: `${original.description} If the wait ends first, the result has \`pending\` in place of \`answers\`.`,
      parameters,
      output: { schema: OUTPUT, render: (_args, value) => [{ type: 'text', text: JSON.stringify(value) }] },
      execute: async (args, call) => this.ask(checked(args, parameters), call),
    }
  }

  private async ask({ questions, timeout }: Arguments, call: ToolCall): Promise<Value> {
    const outcome = await askWithLimit(this.agent, this.clock, questions.map(toQuestion), timeout, call)
    if (typeof outcome === 'string') return { pending: true, callId: call.callId, message: PENDING_MESSAGES[outcome] }
    return { answers: outcome.map(({ id, selected, custom }) => ({ id, selected, ...(custom && { custom }) })) }
  }
}

function checked(args: unknown, parameters: JsonSchema): Arguments {
  if (!fitsParameters(args, parameters))
    throw new Error('invalid arguments: expected `questions`, a list of {id, question}, and a number as `timeout`')
  const { questions } = args as Arguments
  if (new Set(questions.map(({ id }) => id)).size < questions.length)
    throw new Error('invalid arguments: each question needs an id of its own')
  return args as Arguments
}

function toQuestion({ id, question, header, options, multi_select }: Arguments['questions'][number]): Question {
  return {
    id,
    question,
    ...(header !== undefined && { header }),
    ...(options && {
      options: options.map(({ label, description }) => ({ label, ...(description && { description }) })),
    }),
    ...(multi_select !== undefined && { multiSelect: multi_select }),
  }
}
