import { isOrdinary } from '../../agent/reasons.ts'
import type { Check } from '../../shared/checks.ts'
import type { AgentDecision } from '../../shared/decision.ts'
import type { Status } from '../../shared/routes.ts'
import type { Words } from '../../shared/words.ts'
import * as check from '../doctor/check.ts'
import type { Address } from './address.ts'
import { askDsh } from './ask-dsh.ts'

// Only the command line shows these, and it speaks English.
const english = (text: string): Words => check.words(text, text)
const ok = (id: string, message: string): Check => check.ok(id, english(message))
const info = (id: string, message: string): Check => check.info(id, english(message))
const warn = (id: string, message: string, fix: string): Check => check.warn(id, english(message), english(fix))
const fail = (id: string, message: string, fix: string): Check => check.fail(id, english(message), english(fix))

/** `doctor --url`. */
export async function examineLive(address: Address): Promise<Check[]> {
  const { href } = address.base
  const answer = await askDsh(address)
  switch (answer.kind) {
    case 'unreachable':
      return [
        fail(
          answer.kind,
          `Nothing answers at ${href} (${answer.cause}).`,
          'Start DSH, and give --url the address that it prints.',
        ),
      ]
    case 'not-dsh':
      return [
        fail(
          answer.kind,
          `The server at ${href} does not look like DSH.`,
          'Give --url the address that DSH printed when it started.',
        ),
      ]
    case 'not-signed-in':
      return [
        fail(
          answer.kind,
          `DSH at ${href} wants a sign-in.`,
          'Give --url, in quotes, the whole address that DSH printed at its latest start, with its ?token= part.',
        ),
      ]
    case 'refused':
      return [
        fail(
          answer.kind,
          `DSH at ${href} refused the request.`,
          "Run this on DSH's own machine, with 127.0.0.1 in the address.",
        ),
      ]
    case 'not-loaded':
      return [
        fail(
          answer.kind,
          `DSH answers at ${href}, but the plugin is not loaded.`,
          'Restart DSH, which loads plugins only at its start. If that does not help, run doctor without --url.',
        ),
      ]
    case 'reply':
      return answer.reply.ok
        ? statusChecks(answer.reply.value as Status, href)
        : [
            fail(
              'loaded',
              `The plugin is loaded, but failed: ${answer.reply.error.message}`,
              'Restart DSH, and run doctor without --url.',
            ),
          ]
  }
}

function statusChecks({ version, platform, forecast, problems, silencedHooks, recent }: Status, href: string): Check[] {
  const next = `A new conversation: ${forecast.reason.en}`
  return [
    ok('loaded', `Version ${version} is loaded in DSH at ${href}, on ${platform}.`),
    ...problems.map(({ reason }) => warn('settings', reason.en, check.correctSetting.en)),
    ...silencedHooks.map(({ en }) => fail('hooks', en, 'Restart DSH after the change.')),
    isOrdinary(forecast.reason) ? ok('shell', next) : fail('shell', next, check.chooseInSettings.en),
    ...recent.map(decisionCheck),
  ]
}

function decisionCheck({ agentId, time, mode, reason }: AgentDecision): Check {
  const message = `${new Date(time).toISOString()} ${agentId}${mode ? ` (${mode})` : ''}: ${reason.en}`
  return isOrdinary(reason)
    ? info('agent', message)
    : warn('agent', message, 'Once that is put right, start a new conversation.')
}
