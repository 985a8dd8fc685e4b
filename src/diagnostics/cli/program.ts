import { Command, CommanderError, Option } from 'commander'
import { Machine } from '../../base/machine.ts'
import { messageOf } from '../../base/unknown.ts'
import { pluginVersion } from '../../base/version.ts'
import type { Overrides } from '../../container.ts'
import { DiscoveryService } from '../../services/discovery/discovery-service.ts'
import { PACKAGE_NAME, ROW_ID } from '../../shared/names.ts'
import type { Check } from '../doctor/check.ts'
import { examine } from '../doctor/doctor.ts'
import { readProfile, settingsOf, type Profile } from '../doctor/profiles.ts'
import { ShellChecks } from '../doctor/shell-checks.ts'
import { InstallCommand } from '../install/command.ts'
import { parseAddress } from './address.ts'
import { examineLive } from './live-checks.ts'
import { withService } from './mount.ts'
import { plainLines, renderChecks, renderDiscovery, renderJson } from './render.ts'

export interface Terminal {
  out(text: string): void
  error(text: string): void
}

interface Outcome {
  isGood: boolean
  text: string
}

const EXIT = { good: 0, failed: 1, usage: 2 }

/** Resolves to the exit code. */
export async function runCommandLine(args: string[], terminal: Terminal, overrides: Overrides = {}): Promise<number> {
  let exitCode = EXIT.good
  const finish = ({ isGood, text }: Outcome): void => {
    terminal.out(text)
    exitCode = isGood ? EXIT.good : EXIT.failed
  }
  const program = new Command(PACKAGE_NAME)
    .description('Finds the shells on this machine, and tells why DSH is not using the one you chose.')
    .version(pluginVersion())
    .configureOutput({ writeOut: terminal.out, writeErr: terminal.error })
    .exitOverride()
  program
    .command('discover')
    .description('list every usable bash, and those that were rejected')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: true }) => finish(await discover(json, overrides)))
  program
    .command('doctor')
    .description('check the install, the settings and the shell')
    .option('--json', 'print JSON')
    .option('--profile <name>', 'the DSH profile to check (default: the one this plugin is installed in)')
    .addOption(new Option('--url <address>', 'ask a running DSH, at the address that it printed').conflicts('profile'))
    .action(async ({ json, profile, url }: { json?: true; profile?: string; url?: string }) => {
      const checks = await (url === undefined ? examineProfile(profile, overrides) : examineLive(parseAddress(url)))
      const isGood = checks.every(({ status }) => status !== 'fail')
      finish({ isGood, text: json ? renderJson({ ok: isGood, checks }) : renderChecks(checks) })
    })
  program
    .command('install-busybox')
    .description("on Windows, download the BusyBox that runs inside DSH's sandbox (GPLv2), and check its hash")
    .option('--from <file>', 'take it from a file that you downloaded')
    .action(async ({ from }: { from?: string }) => {
      const { settings } = await profileAndSettings(undefined, overrides)
      const isGood = await withService(InstallCommand, { overrides, settings }, (command) =>
        command.run(from, (line) => terminal.out(plainLines([line]))),
      )
      finish({ isGood, text: '' })
    })
  try {
    await program.parseAsync(args, { from: 'user' })
    return exitCode
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.good : EXIT.usage
    terminal.error(`error: ${messageOf(error)}\n`)
    return EXIT.usage
  }
}

function discover(json: boolean | undefined, overrides: Overrides): Promise<Outcome> {
  return withService(DiscoveryService, { overrides }, async (discovery) => {
    const report = await discovery.report()
    const isGood = report.candidates.length > 0
    if (json) return { isGood, text: renderJson(report) }
    const choice = discovery.choose({ dialect: 'bash', bashPath: '', wslDistribution: '' })
    return { isGood, text: renderDiscovery(report, choice.ok ? undefined : choice.reason) }
  })
}

async function examineProfile(name: string | undefined, overrides: Overrides): Promise<Check[]> {
  const { profile, settings } = await profileAndSettings(name, overrides)
  return withService(ShellChecks, { overrides, settings }, (shells) => examine(shells, profile))
}

async function profileAndSettings(
  name: string | undefined,
  overrides: Overrides,
): Promise<{ profile: Profile; settings: Record<string, unknown> }> {
  const profile = await withService(Machine, { overrides }, (machine) => readProfile(machine, name))
  return { profile, settings: settingsOf(profile, PACKAGE_NAME, ROW_ID) }
}
