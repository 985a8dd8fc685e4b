import type { AgentScope } from '../agent/agent-scope.ts'
import { AgentScopes } from '../agent/agent-scopes.ts'
import { inject, perPlugin, type Feature } from '../base/injection.ts'
import { registerCommand, type CommandResult } from '../host/commands.ts'
import { Host } from '../host/host.ts'
import { hasTimedQuestions } from '../host/questions.ts'
import { hasSkills } from '../host/skills.ts'
import { sendAsUser } from '../host/user-message.ts'
import { DEEP_COMMAND, describeDisabled } from '../shared/deep.ts'
import type { Words } from '../shared/words.ts'
import type { DeepMode } from './deep-mode.ts'
import { DeepModes } from './deep-modes.ts'

/** The choice, and the message after it. Chinese is often typed with no space between them. */
const INPUT = /^["'“‘]?(on|off|(?:开启?|关闭?)(?=$|[\s,，:："”]))["'”’]?(?![\w-])[\s,，:：]*([^]*)$/i

const UNSUPPORTED = { en: 'Deep mode is unsupported on this version of DSH.', zh: '这个版本的 DSH 不支持深度模式。' }
const USAGE = { en: 'Type /deep on, /deep off, or /deep alone.', zh: '请输入 /deep on、/deep off，或只输入 /deep。' }
const ON = { en: 'Deep mode is on in this conversation.', zh: '本会话已开启深度模式。' }
const OFF = { en: 'Deep mode is off in this conversation.', zh: '本会话未开启深度模式。' }
const NO_SKILLS = {
  en: 'Searching skills is unsupported: this DSH has no skills service.',
  zh: '不支持搜索技能：这个 DSH 没有技能服务。',
}
const NO_TIMED_QUESTIONS = {
  en: 'Timed questions are unsupported on this DSH: a question waits for its answer.',
  zh: '这个 DSH 不支持限时提问：提问会一直等到你回答。',
}

/** `/deep`. */
@perPlugin
export class DeepCommand implements Feature {
  constructor(
    @inject(Host) private readonly host: Host,
    @inject(AgentScopes) private readonly scopes: AgentScopes,
    @inject(DeepModes) private readonly modes: DeepModes,
  ) {}

  attach(): void {
    registerCommand(this.host, {
      name: DEEP_COMMAND,
      description: {
        en: 'Show deep mode, or choose it for this conversation before its first message',
        zh: '查看深度模式，或在第一条消息之前为本会话开关它',
      },
      hint: 'on | off',
      run: (agentId, input) => answer(this.scopes.of(agentId), this.modes.of(agentId), input),
    })
  }
}

function answer(scope: AgentScope | undefined, mode: DeepMode | undefined, input: string): CommandResult {
  const [, word, message = /\s|\p{Script=Han}/u.test(input) ? input : ''] = INPUT.exec(input) ?? []
  // DSH has emptied the composer by now, so a refusal hands the message back.
  const refuse = (why: Words): CommandResult => ({
    kind: 'error',
    text: linesOf(why, message !== '' && { en: `Not sent: ${message}`, zh: `未发送：${message}` }),
  })
  if (!scope || !mode) return refuse(UNSUPPORTED)
  if (input !== '' && !word) return refuse(USAGE)
  const wanted = word ? /^(?:on|开)/i.test(word) : mode.isOn
  if (word && mode.canBeChosen) {
    mode.choose(wanted)
    scope.refresh()
  }
  const { problem } = mode
  if (problem)
    return refuse({
      en: `Deep mode is off in this conversation: ${problem.en}.`,
      zh: `本会话未开启深度模式：${problem.zh}。`,
    })
  if (mode.isOn !== wanted) return refuse(tooLate(wanted))
  if (message !== '') sendAsUser(scope.agent, message)
  return { kind: 'success', text: mode.isOn ? status(scope.agent.host, mode) : OFF }
}

function tooLate(wanted: boolean): Words {
  const command = `/deep ${wanted ? 'on' : 'off'}`
  return {
    en: `This conversation has started, so deep mode stays ${wanted ? 'off' : 'on'}. Type ${command} in a new one, before its first message.`,
    zh: `本会话已经开始，深度模式保持${wanted ? '关闭' : '开启'}。请在新会话的第一条消息之前输入 ${command}。`,
  }
}

function status(host: Host, { ledger: { loaded, disabled }, sdk: { problem } }: DeepMode): Words {
  const off = disabled.map(describeDisabled)
  return linesOf(
    ON,
    loaded.length > 0 && { en: `Loaded tools: ${loaded.join(', ')}.`, zh: `已加载的工具：${loaded.join('、')}。` },
    off.length > 0 && {
      en: `Disabled tools: ${off.map(({ en }) => en).join(', ')}.`,
      zh: `已停用的工具：${off.map(({ zh }) => zh).join('、')}。`,
    },
    problem && { en: `The SDK section is left whole: ${problem.en}.`, zh: `SDK 部分未精简：${problem.zh}。` },
    !hasSkills(host) && NO_SKILLS,
    !hasTimedQuestions(host) && NO_TIMED_QUESTIONS,
  )
}

function linesOf(...parts: (Words | false | undefined)[]): Words {
  const lines = parts.flatMap((part) => part || [])
  return { en: lines.map(({ en }) => en).join('\n'), zh: lines.map(({ zh }) => zh).join('\n') }
}
