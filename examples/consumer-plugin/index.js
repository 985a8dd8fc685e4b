// Adds `/shells`, which lists every usable bash and spells the workspace as the chosen shell would.
/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { ShellDiscovery } from 'dsh-shell-switch' */

export const name = 'list-shells'

/** @param {Context} ctx */
export function apply(ctx) {
  // Not a top-level `inject`: DSH 0.1 refuses to start while a row waits for a service that is not installed.
  ctx.inject(['shellDiscovery', 'commands'], (ctx) => {
    let changes = 0
    ctx.on('shell-discovery/change', () => void changes++)
    ctx.get('commands').register({
      name: 'shells',
      description: 'List the shells on this machine',
      /** @param {{ agent: { session: { header: { cwd?: string } } } }} request */
      async handler({ agent }) {
        const lines = await describe(ctx.shellDiscovery, agent.session.header.cwd ?? process.cwd())
        return { kind: 'success', text: [...lines, `Changes since load: ${changes}`].join('\n') }
      },
    })
  })
}

/**
 * @param {ShellDiscovery} discovery
 * @param {string} workspace
 */
async function describe(discovery, workspace) {
  const found = (await discovery.list()).map(({ path, source }) => `Found: ${path} (${source})`)
  const chosen = await discovery.resolve()
  if (!chosen.ok) return [...found, chosen.reason.en]
  return [
    ...found,
    `Chosen: ${chosen.shell.path}`,
    `Workspace: ${await discovery.toShellPath(chosen.shell, workspace)}`,
  ]
}
