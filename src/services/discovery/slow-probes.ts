// What only a Windows program or the registry can tell.
import type { Machine } from '../../base/machine.ts'
import type { Registry } from '../../base/registry.ts'
import type { ProcessGate } from '../escalation/process-gate.ts'
import type { ShellSource } from './candidate.ts'
import type { Lead } from './places.ts'

const TIMEOUT_MS = 10_000
const DOCKER_DISTRIBUTION = /^docker-desktop(?:-data)?$/i

const REGISTRY_LEADS: { key: string; name: string; source: ShellSource }[] = [
  { key: 'HKCU\\SOFTWARE\\GitForWindows', name: 'InstallPath', source: 'registry' },
  { key: 'HKLM\\SOFTWARE\\GitForWindows', name: 'InstallPath', source: 'registry' },
  { key: 'HKLM\\SOFTWARE\\WOW6432Node\\GitForWindows', name: 'InstallPath', source: 'registry' },
  { key: 'HKCU\\SOFTWARE\\Cygwin\\setup', name: 'rootdir', source: 'cygwin' },
  { key: 'HKLM\\SOFTWARE\\Cygwin\\setup', name: 'rootdir', source: 'cygwin' },
]

/** `gits` are those whose install the files do not show, such as a package manager's shim. */
export async function probeLeads(gate: ProcessGate, registry: Registry, gits: string[]): Promise<Lead[]> {
  const answers = await Promise.allSettled([
    ...gits.map(async (git) => ({ path: await execPathOf(gate, git), source: 'git' as const })),
    ...REGISTRY_LEADS.map(async ({ key, name, source }) => ({
      path: (await registry.values(key, [name]))[name],
      source,
    })),
  ])
  return answers.flatMap((answer) =>
    answer.status === 'fulfilled' && answer.value.path ? [{ ...answer.value, path: answer.value.path }] : [],
  )
}

/** `undefined` if there is no WSL, or it gave no answer. */
export async function probeDistributions(gate: ProcessGate, machine: Machine): Promise<string[] | undefined> {
  const wsl = machine.systemProgram('wsl.exe')
  if (!machine.isWindows || !machine.files.stat(wsl)) return undefined
  // Without WSL_UTF8, every version prints UTF-16.
  const result = await gate.probe([wsl, '-l', '-q'], { timeoutMs: TIMEOUT_MS, env: { WSL_UTF8: undefined } })
  if ('refusal' in result || result.exitCode === null) return undefined
  const names = result.exitCode === 0 ? result.stdout.toString('utf16le').split('\n') : []
  return names.map((name) => name.trim()).filter((name) => name && !DOCKER_DISTRIBUTION.test(name))
}

async function execPathOf(gate: ProcessGate, git: string): Promise<string | undefined> {
  const result = await gate.probe([git, '--exec-path'], { timeoutMs: TIMEOUT_MS, env: { GIT_EXEC_PATH: undefined } })
  return 'exitCode' in result && result.exitCode === 0 ? result.stdout.toString().trim() : undefined
}
