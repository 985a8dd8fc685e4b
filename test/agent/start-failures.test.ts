import { describe, expect, test } from 'vitest'
import { FULL, GENERATIONS, pluginHost, settle } from '../tools/plugin-host.ts'

describe.each(GENERATIONS)('DSH %s', (generation) => {
  test.each([
    ['win32', 'bash* pwsh', 'bash* pwsh'],
    ['linux', 'bash', 'bash*'],
  ] as const)(
    'on %s a shell that failed is not recommended until it has started',
    async (platform, failed, recovered) => {
      const { host, shells, run, turn, why, shellsOf } = await pluginHost({
        generation,
        platform,
        mode: FULL,
        config: { prestart: false },
      })
      const [agent, bystander] = [await host.createAgent(), await host.createAgent()]
      for (const each of [agent, bystander]) await turn(each)
      const { start } = shells
      shells.start = ({ script }) => script.exit(5)
      await run(agent, 'x')

      for (const each of [agent, agent, await host.createAgent()]) {
        expect(JSON.stringify(await turn(each))).not.toMatch(/Your shell is|Prefer the `bash`/)
        expect(await why(each)).toContain('did not start')
        expect(shellsOf(each)).toBe(failed)
      }
      await turn(bystander)
      expect(shellsOf(bystander)).toBe('bash*')

      shells.start = start
      await turn(agent)
      await settle()
      expect(await why(agent)).toContain('Commands run in')
      expect(shellsOf(agent)).toBe(recovered)
    },
  )
})
