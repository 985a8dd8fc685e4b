import { isOrdinary } from '../../agent/reasons.ts'
import { fail, info, ok, SETTINGS_ROW, warn, type Check } from '../doctor/check.ts'
import type { AgentDecision } from '../../shared/decision.ts'
import type { Status } from '../../shared/routes.ts'
import type { Address } from './address.ts'
import { askDsh } from './ask-dsh.ts'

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
    ...problems.map(({ reason }) =>
      warn('settings', reason.en, `Correct it in ${SETTINGS_ROW}, or in cordis.patch.yml.`),
    ),
    ...silencedHooks.map(({ en }) => fail('hooks', en, 'Restart DSH after the change.')),
    isOrdinary(forecast.reason) ? ok('shell', next) : fail('shell', next, `Choose a shell in ${SETTINGS_ROW}.`),
    ...recent.map(decisionCheck),
  ]
}

function decisionCheck({ agentId, time, mode, reason }: AgentDecision): Check {
  const message = `${new Date(time).toISOString()} ${agentId}${mode ? ` (${mode})` : ''}: ${reason.en}`
  return isOrdinary(reason)
    ? info('agent', message)
    : warn('agent', message, 'Once that is put right, start a new conversation.')
}
