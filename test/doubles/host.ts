import { createAgents, type FakeAgent } from './agents.ts'
import { createApproval } from './approval.ts'
import { createCommands } from './commands.ts'
import { createConnection } from './connection.ts'
import { createJobs } from './jobs.ts'
import { createKernel, type HostOptions } from './kernel.ts'
import { createLoader } from './loader.ts'
import { createLoop } from './loop.ts'
import { createPresets } from './presets.ts'
import { createSandbox, createSandboxPolicy } from './sandbox.ts'
import { createSettings } from './settings.ts'
import { createShell, createShellEnv } from './shell.ts'
import { createSubprocess } from './subprocess.ts'
import { createSystemPrompt } from './system-prompt.ts'
import { createTools } from './tools.ts'
import { createWorkingDirectory } from './working-directory.ts'

export type FakeHost = Awaited<ReturnType<typeof createFakeHost>>

/** An in-process DSH on a real cordis context. Call `dispose()` when the test ends. */
export async function createFakeHost(options: HostOptions = {}) {
  const kernel = await createKernel(options)
  const tools = createTools(kernel)
  const prompt = createSystemPrompt(kernel)
  const jobs = createJobs(kernel)
  const presets = createPresets(kernel, tools, prompt, jobs)
  const agents = createAgents(kernel, tools, jobs, presets)
  const policy = createSandboxPolicy(kernel)
  const sandbox = createSandbox(kernel)
  const subprocess = createSubprocess(kernel, sandbox)
  const approval = createApproval(kernel)
  const loader = createLoader(kernel)
  const settings = createSettings(kernel, loader.rows)
  const connection = createConnection(kernel)
  const commands = createCommands()
  const shell = createShell(kernel, policy, sandbox, subprocess)

  // The row behind the presets' shell tool.
  await kernel.ctx.plugin(
    { name: `tool-${kernel.shellTool}`, apply() {} },
    { promoteOnTimeout: options.promoteOnTimeout },
  )
  const withdraw = await kernel.provide({
    tools: tools.service,
    systemPrompt: prompt.service,
    agents: agents.service,
    agentPresets: presets.service,
    jobs: jobs.service,
    sandboxPolicy: policy,
    sandbox: sandbox.service,
    approval: approval.service,
    subprocess: subprocess.service,
    shell,
    shellEnv: createShellEnv(kernel),
    settings: settings.service,
    connection: connection.service,
    webServer: {},
    commands: commands.service,
    ...(kernel.modern && { workingDirectory: createWorkingDirectory(kernel) }),
  })

  return {
    ctx: kernel.ctx,
    generation: kernel.generation,
    platform: kernel.platform,
    /** Name of the host's own shell tool on this platform. */
    shellTool: kernel.shellTool,
    /** Errors that the real host would contain and log. */
    warnings: kernel.warnings,
    calls: kernel.faults.calls,
    failOnce: kernel.faults.failOnce,
    withdraw,
    load: loader.load,
    ...agents.controls,
    ...createLoop(kernel, tools, prompt),
    hostToolCalls: presets.hostToolCalls,
    spawns: subprocess.spawns,
    sandbox: sandbox.controls,
    approval: approval.controls,
    settings: settings.controls,
    jobs: jobs.controls,
    fetch: connection.fetch,
    rpc: connection.rpc,
    command: commands.run,
    /** Listener counts by event, over the whole host. */
    listeners: () => kernel.listeners(() => true),
    /** Plain data for `toEqual`: what this agent sees, and what hangs on its own context. */
    snapshot: (agent: FakeAgent) => ({
      ...tools.snapshot(agent),
      ...prompt.snapshot(agent),
      listeners: kernel.listeners((scope) => scope === agent),
    }),
    async dispose() {
      await loader.unloadAll()
      await Promise.all([...kernel.agents.values()].map(agents.controls.disposeAgent))
      await subprocess.killAll()
    },
  }
}
