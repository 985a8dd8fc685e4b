import { programOf } from '../syntax.ts'

/**
 * Which of a program's arguments MSYS2 must not take for paths.
 * - `text`: `ref:path`, and whatever starts with a folder that does not exist, such as `/api/v1` or `/PID`.
 * - `switches`: those, and `/c` too.
 * - `remote`: everything but the paths that are meant for this computer.
 */
export type Rule = 'text' | 'switches' | 'remote'

const RULES: Readonly<Record<Rule, string>> = {
  text: 'git gh glab az aws gcloud openssl',
  // Besides everything under SystemRoot. `cmd` and `start` can be scripts of MSYS2's own.
  switches: 'cmd start cl csc devenv dotnet dumpbin editbin iscc lib makensis msbuild nmake signtool vstest.console',
  remote: 'docker docker-compose podman podman-compose nerdctl kubectl oc helm minikube adb wsl',
}

const RULE_BY_PROGRAM = new Map(
  Object.entries(RULES).flatMap(([rule, programs]) => programs.split(' ').map((name) => [name, rule as Rule] as const)),
)

/** Programs that run another, with those of their options that take a value. */
const LAUNCHERS = new Map([
  ['command', []],
  ['env', ['-u', '--unset', '-C', '--chdir']],
  ['nice', ['-n']],
  ['nohup', []],
  ['stdbuf', ['-i', '-o', '-e']],
  ['time', ['-f', '-o']],
  ['timeout', ['-k', '--kill-after', '-s', '--signal']],
  ['winpty', []],
  ['xargs', ['-a', '-d', '-E', '-I', '-L', '-n', '-P', '-s']],
])

export function ruleOf(name: string): Rule | undefined {
  const program = programOf(name)
  return RULE_BY_PROGRAM.get(program) ?? (/\.(bat|cmd)$/.test(program) ? (batchRule(program) ?? 'switches') : undefined)
}

/** Undefined unless `name` is a launcher. */
export function launcherOptions(name: string): readonly string[] | undefined {
  return LAUNCHERS.get(programOf(name))
}

/** `az.cmd` is `az`. */
function batchRule(file: string): Rule | undefined {
  return RULE_BY_PROGRAM.get(file.slice(0, file.lastIndexOf('.')))
}
