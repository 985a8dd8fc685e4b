// Parameters that models bring along from other agents' shell tools. Ignoring one would run the command wrongly.

/** By what they mean here. Names are in lower case, without `_` and `-`. */
const BORROWED: { names: string; parameter?: string; advice?: string }[] = [
  { names: 'cmd commands commandline script code', parameter: 'command' },
  {
    names: 'cwd dir directory dirpath folder path workdir workingdir workingdirectory execdir',
    parameter: 'workdir',
    advice: 'start the command with cd',
  },
  {
    names: 'timeout timeoutms timeouts timeoutsec timeoutsecs timeoutseconds yieldtimems yieldms blockuntilms',
    parameter: 'timeoutMs',
    advice: 'put the timeout program before the command',
  },
  {
    names: 'background isbackground inbackground runinbackground runasync async detach detached',
    parameter: 'run_in_background',
    advice: 'end the command with &',
  },
  {
    names: 'sandboxpermissions withescalatedpermissions dangerouslydisablesandbox elevated',
    parameter: 'sandbox_permissions',
  },
  { names: 'waitfor until', parameter: 'wait_for' },
  { names: 'tty pty isinteractive', parameter: 'interactive' },
  { names: 'env envs envvars environment', advice: 'set variables in the command: NAME=value program' },
  { names: 'stdin input', advice: 'give the input in the command, with a pipe or a here-document' },
  { names: 'args argv arguments', advice: 'write the arguments in the command' },
  { names: 'shell executable interpreter login', advice: 'name any other shell or interpreter in the command' },
  { names: 'restart reset', advice: 'the command exit ends a persistent shell' },
]

const BY_NAME = new Map(BORROWED.flatMap((entry) => entry.names.split(' ').map((name) => [name, entry] as const)))

/** `parameters` names those that this tool has. */
export function refuseBorrowed(args: Record<string, unknown>, parameters: readonly string[]): void {
  const faults = Object.entries(args).flatMap(([name, value]) => {
    const entry = BY_NAME.get(name.replace(/[-_\s]/g, '').toLowerCase())
    if (!entry || name === entry.parameter || asksNothing(value)) return []
    const { parameter = '', advice = 'leave it out' } = entry
    const unit = parameter === 'timeoutMs' ? ', in milliseconds' : ''
    return `${name} is not a parameter of this tool; ${parameters.includes(parameter) ? `use ${parameter}${unit}` : advice}.`
  })
  if (faults.length > 0) throw new Error(`invalid arguments: ${faults.join(' ')} Nothing was run.`)
}

function asksNothing(value: unknown): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0)
}
