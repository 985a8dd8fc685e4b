import { expect, test } from 'vitest'
import { GIT_BASH, statusHost } from './status-host.ts'

async function shellLines(options: Parameters<typeof statusHost>[0]) {
  const { host } = await statusHost(options)
  const { text } = await host.command(await host.createAgent(), '/shell')
  return text.split('\n')
}

test('/shell says that Git Bash stands beside PowerShell while confined', async () => {
  expect(await shellLines({})).toEqual([
    "Shell: Git Bash, beside DSH's own tool",
    `Path: ${GIT_BASH}`,
    'Mode: workspace-write',
    expect.stringMatching(/^Why: Under Workspace Write, .* needs approval/),
  ])
})

test("/shell names WSL's distribution and a persistent shell", async () => {
  const config = { dialect: 'wsl', wslDistribution: 'Debian', persistent: 'always' }
  expect(await shellLines({ config, mode: 'danger-full-access' })).toEqual(
    expect.arrayContaining(['Shell: WSL bash (persistent)', 'Distribution: Debian']),
  )
})

test("/shell says why a conversation has DSH's own tool", async () => {
  const lines = await shellLines({ bashes: [] })
  expect(lines[0]).toBe("Shell: DSH's own tool")
  expect(lines.at(-1)).toMatch(/^Why: No Git Bash was found/)
})
