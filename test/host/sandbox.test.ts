import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { bash, startDsh, tool, type Dsh } from '../support/index.ts'

const ESCALATE = { sandbox_permissions: 'danger-full-access', justification: 'It writes outside.' }

describe.skipIf(process.platform === 'win32').each(['never', 'always'])(
  'the sandbox in real DSH, persistent: %s',
  (persistent) => {
    let dsh: Dsh
    beforeAll(async () => {
      dsh = await startDsh({ config: { persistent } })
    })
    afterAll(() => dsh?.stop())

    const isOutside = (name: string) => existsSync(join(dsh.folder, name))

    test('an approval covers one call, and the next is confined again', async () => {
      const agent = await dsh.createAgent()
      await agent.answerApprovals('allowed-once')
      const { results } = await agent.turn([
        bash('touch ../before'),
        bash('touch ../approved', ESCALATE),
        bash('touch ../after'),
      ])

      expect(results[0].text).toMatch(
        /\[sandbox: file access denied under workspace-write mode\]\n\[sandbox: escalation available.*\]\n\[exit code: 1\]$/,
      )
      expect(['before', 'approved', 'after'].map(isOutside)).toEqual([false, true, false])
      expect(await agent.approvals()).toMatchObject([
        {
          toolName: 'bash',
          reason: `escalate sandbox to danger-full-access: It writes outside. · Folder: ${dsh.workspace}`,
        },
      ])
    })

    test.each([
      ['rejected', 'the user rejected escalating this command to "danger-full-access"'],
      ['cancelled', 'approval for escalating to "danger-full-access" was cancelled'],
      ['unavailable', 'no approval channel is available'],
    ] as const)('an approval that is %s runs nothing', async (answer, message) => {
      const agent = await dsh.createAgent()
      await agent.answerApprovals(answer)
      const { results } = await agent.turn([bash(`touch ${answer}`, ESCALATE)])
      expect(results[0].text).toContain(message)
      expect(existsSync(join(dsh.workspace, answer))).toBe(false)
    })

    test('a mode that is not wider is refused without asking', async () => {
      const agent = await dsh.createAgent()
      const { results } = await agent.turn([bash('true', { ...ESCALATE, sandbox_permissions: 'workspace-write' })])
      expect(results[0].text).toContain('is not strictly wider')
      expect(await agent.approvals()).toEqual([])
    })

    test('a narrowed mode binds the very next call', async () => {
      const agent = await dsh.createAgent({ mode: 'danger-full-access' })
      await agent.turn([bash('touch ../wide')])
      await agent.setMode('read-only')
      const { value } = await agent.bash('touch narrow')
      expect([isOutside('wide'), existsSync(join(dsh.workspace, 'narrow'))]).toEqual([true, false])
      expect(value.sandbox).toMatchObject({ mode: 'read-only', denied: true })
    })

    test('a job is confined, and reports a denial', async () => {
      const agent = await dsh.createAgent()
      const { jobId } = (await agent.bash('touch ../job', { run_in_background: true })).value
      const { results } = await agent.turn([tool('job_output', { job_id: jobId, wait: true })])
      expect(results[0].text).toContain('[sandbox: file access denied under workspace-write mode]')
      expect(isOutside('job')).toBe(false)
    })

    test('a subagent cannot escalate', async () => {
      const agent = await dsh.createAgent()
      await agent.answerApprovals('allowed-once')
      const { results } = await agent.subagent([bash('touch ../child', ESCALATE)])
      expect(results[0].text).toContain('rejected')
      expect(isOutside('child')).toBe(false)
    })
  },
)
