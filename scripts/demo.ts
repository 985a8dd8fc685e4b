// Plays a scripted conversation in a scratch DSH that has the packed plugin, and prints what the model saw.
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { styleText } from 'node:util'
import { Command } from 'commander'
import { startDsh, type Agent, type Dsh, type Turn } from '../test/support/index.ts'
import { scenes, type Scene } from './demo/scenes.ts'

const { web, windows = process.platform === 'win32' } = new Command('npm run demo --')
  .option('--web', "show the conversation in DSH's web UI, until Ctrl+C")
  .option('--windows', 'on Debian 12: play it in the Wine lab, with MSYS2 bash')
  .parse()
  .opts()

try {
  await main()
} catch (error) {
  console.error(`\nThe demo failed. ${error.message}`)
  process.exitCode = 1
}

async function main(): Promise<void> {
  console.log('Building the plugin and installing it into a scratch DSH. The first run also downloads DSH.')
  await using dsh = await startDsh({ platform: windows ? 'windows' : 'native', openBrowser: web && !windows })
  if (!(await dsh.evaluate((ctx) => ctx.get('shellDiscovery') !== undefined))) {
    throw new Error(`DSH started, but the plugin did not load.\n${dsh.stderr}${dsh.diagnostics()}`)
  }

  const agent = await dsh.createAgent()
  for (const scene of scenes(dsh.folder, windows)) await play(scene, agent, dsh)
  console.log('\nThe model was a script on loopback. DSH, the plugin and the shell were real.')

  if (web) await showUntilInterrupted(agent, dsh)
}

async function play(scene: Scene, agent: Agent, dsh: Dsh): Promise<void> {
  console.log(styleText('bold', `\n== ${scene.title} (${scene.mode})`))
  console.log(`user:  ${scene.prompt}`)
  for (const [name, text] of Object.entries(scene.files ?? {})) writeFileSync(join(dsh.workspace, name), text)
  await agent.setMode(scene.mode)
  const { results } = await agent.turn(scene.steps, scene.prompt)
  results.forEach(printCall)
  if (!scene.happened(results.map(({ text }) => text))) {
    throw new Error(`Expected ${scene.expected}.\nThe plugin's log:\n${dsh.diagnostics()}`)
  }
}

function printCall({ name, args, text }: Turn['results'][number]): void {
  const { description: _description, ...shown } = args as Record<string, unknown>
  console.log(styleText('cyan', `model: ${name} ${JSON.stringify(shown)}`))
  console.log(text.trimEnd().replace(/^/gm, '     | '))
}

async function showUntilInterrupted(agent: Agent, dsh: Dsh): Promise<void> {
  await agent.showInSidebar()
  console.log(`\nOpen ${dsh.url} and pick the conversation in the sidebar. Ctrl+C ends the demo.`)
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')])
}
