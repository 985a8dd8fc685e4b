import { Command, CommanderError, Option } from 'commander'
import { Machine } from '../../base/machine.ts'
import { messageOf } from '../../base/unknown.ts'
import { pluginVersion } from '../../base/version.ts'
import type { Overrides } from '../../container.ts'
import { DiscoveryService } from '../../services/discovery/discovery-service.ts'
import type { Check, ChecksRun } from '../../shared/checks.ts'
import { PACKAGE_NAME, ROW_ID } from '../../shared/names.ts'
import { examine } from '../doctor/doctor.ts'
import { readProfile, settingsOf, type Profile } from '../doctor/profiles.ts'
import { ShellChecks } from '../doctor/shell-checks.ts'
import { InstallCommand } from '../install/command.ts'
import type { MountCopy } from '../self-test/copy.ts'
import { parseAddress } from './address.ts'
import { examineLive } from './live-checks.ts'
import { withService } from './mount.ts'
import { plainLines, renderChecks, renderChecksAsJson, renderDiscovery, renderJson } from './render.ts'
import { follow, LocalVerification, startInDsh } from './verify.ts'

export interface Terminal {
  out(text: string): void
  error(text: string): void
}

interface Outcome {
  isGood: boolean
  text: string
}

interface DoctorOptions {
  json?: true
  verify?: true
  profile?: string
  url?: string
}

const EXIT = { good: 0, failed: 1, usage: 2 }

/** Resolves to the exit code. */
export async function runCommandLine(
  args: string[],
  terminal: Terminal,
  mountCopy: MountCopy,
  overrides: Overrides = {},
): Promise<number> {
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
    .option('--verify', 'also run the self-test: real commands with known results, in each shell and sandbox mode')
    .action(async (options: DoctorOptions) => finish(await doctor(options, terminal, mountCopy, overrides)))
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

async function doctor(
  { json, verify, profile: name, url }: DoctorOptions,
  terminal: Terminal,
  mountCopy: MountCopy,
  overrides: Overrides,
): Promise<Outcome> {
  const tell = (line: string): void => terminal.error(`${line}\n`)
  const outcomeOf = (checks: Check[], run?: ChecksRun): Outcome => {
    const isGood = run?.state !== 'cancelled' && checks.every(({ status }) => status !== 'fail')
    if (json) return { isGood, text: renderChecksAsJson(isGood, checks) }
    return { isGood, text: run?.report ? plainLines(run.report.en.split('\n')) : renderChecks(checks) }
  }
  if (url !== undefined) {
    const address = parseAddress(url)
    const checks = await examineLive(address)
    if (!verify || checks[0]?.status === 'fail') return outcomeOf(checks)
    const run = await follow(await startInDsh(address), tell)
    return outcomeOf(run.checks, run)
  }
  const { profile, settings } = await profileAndSettings(name, overrides)
  const root = { overrides, settings, mountCopy }
  if (!verify) return outcomeOf(await withService(ShellChecks, root, (shells) => examine(shells, profile)))
  const run = await withService(LocalVerification, root, (local) => follow(local.start(profile), tell))
  return outcomeOf(run.checks, run)
}

async function profileAndSettings(
  name: string | undefined,
  overrides: Overrides,
): Promise<{ profile: Profile; settings: Record<string, unknown> }> {
  const profile = await withService(Machine, { overrides }, (machine) => readProfile(machine, name))
  return { profile, settings: settingsOf(profile, PACKAGE_NAME, ROW_ID) }
}
