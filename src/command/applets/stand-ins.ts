// The shell code that fitters put around a call.
import {
  has,
  Refusal,
  shellWord,
  textOf,
  type Circumstances,
  type Fit,
  type Option,
  type ToolCall,
  type Value,
} from './call.ts'
import { pathWord } from './paths.ts'
import { isFileOption, optionsOf } from './table.ts'

/** Hands the call to its tool's function in stand-ins.sh, with each option in a variable. */
export function standIn(call: ToolCall): Fit {
  const own = call.options.filter((each) => !isFitted(call, each))
  const settings = [...Map.groupBy(call.options, ({ name }) => name)].map(([name, options]) => {
    const text = options.map(({ value }) => (value ? textOf(value) : '1')).join('\n')
    return `__dsh_opt_${name.replaceAll('-', '_')}=${(isFileOption(call.tool, name) ? pathWord : shellWord)(text)} `
  })
  return { options: own, around: (code) => `${settings.join('')}__dsh_for_${call.tool} ${shellWord(code)} "$@"` }
}

/** Only for a call with an option that BusyBox lacks. */
export function withStandIn(call: ToolCall): Fit | undefined {
  return call.options.some((each) => isFitted(call, each)) ? standIn(call) : undefined
}

export function isFitted({ tool }: ToolCall, { name }: Option): boolean {
  return optionsOf(tool).get(name.length > 1 ? `--${name}` : `-${name}`)?.support === 'fitted'
}

/** BusyBox's tools drop the CR of each line that they read. */
export function keepingCr(call: ToolCall, { isKept }: Circumstances): Fit | undefined {
  if ((!isKept && !has(call, 'o')) || has(call, 'z')) return undefined
  return { around: (code) => `__dsh_with_cr ${shellWord(code)} "$@"` }
}

/** Those that read several files side by side cannot be given a second CR. */
export function losingCr(_: ToolCall, { isKept }: Circumstances): Fit | undefined {
  return isKept ? { around: (code) => `__dsh_losing_cr ${shellWord(code)} "$@"` } : undefined
}

/** GNU's head and sed leave the rest of a file to the next reader. BusyBox's would swallow a block of it. */
export function takingOnly(count: number, unit: 'bytes' | 'lines'): Fit {
  return { options: [], operands: [], around: () => `__dsh_take_${unit} ${count}` }
}

/** For a tool that stops at a line which only it can find. */
export function refuseSharedInput(files: Value[], { sharesInput }: Circumstances): void {
  if (files.length === 0 && sharesInput === 'evidently')
    throw new Refusal('here it would swallow lines that the next command should read. Give each command the file')
}

/** GNU's cat and grep pass over the file that they write to. BusyBox's would read it until the disk is full. */
export function mayReadOutput(files: Value[], { output }: Circumstances): boolean {
  const nameOf = ({ text, word }: Value): string | undefined =>
    text === '{}' || /[*?[]/.test(word?.text ?? '') ? undefined : text?.split(/[/\\]/).at(-1)
  return (
    output !== undefined &&
    files.some((file) => [undefined, nameOf(file)].includes(nameOf(output)) || nameOf(file) === undefined)
  )
}

export function butOutput(tool: string, code: string): string {
  return `__dsh_but_output ${tool} ${shellWord(code)} "$@"`
}
