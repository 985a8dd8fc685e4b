// Programs and builtins that run the rest of their words as a command.
import type { CommandArgument } from 'unbash'
import { literalOf } from './words.ts'

/** Each with those of its options that take the next word as their value. */
const LAUNCHERS = new Map(
  Object.entries({
    builtin: '',
    busybox: '',
    command: '',
    doas: '-C -u',
    env: '-C -u --chdir --unset',
    exec: '-a',
    nice: '-n --adjustment',
    nohup: '',
    setsid: '',
    stdbuf: '-e -i -o',
    sudo: '-C -D -g -h -p -R -T -u --chdir --group --user',
    time: '-f -o --format --output',
    timeout: '-k -s --kill-after --signal',
    winpty: '',
    xargs: '-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs',
  }).map(([name, options]) => [name, options.split(' ').filter(Boolean)]),
)
/** With these it starts nothing, or not the words that follow. */
const STARTS_NOTHING = /^(?:command -p?[vV]|env (?:-S|--split)|sudo -[elv]$|\w+ --(?:help|version|list))/

/** The same table for a `case` in shell code: on a name, and on `name:option`. */
export const LAUNCHER_PATTERNS = {
  LAUNCHERS: [...LAUNCHERS.keys()],
  LAUNCHER_OPTIONS: [...LAUNCHERS].flatMap(([name, options]) => {
    const letters = options.flatMap((option) => (option.length === 2 ? option.slice(1) : [])).join('')
    const long = options.filter((option) => option.length > 2)
    return (letters ? [`-[${letters}]`, `-[!-${letters}][${letters}]`, ...long] : []).map(
      (option) => `${name}:${option}`,
    )
  }),
}

export function isLauncher(program: string | undefined): boolean {
  return LAUNCHERS.has(program ?? '')
}

/** Where the command begins that the launcher at `start` runs, if it runs one. */
export function launchedAt(name: string, words: readonly CommandArgument[], start: number): number | undefined {
  const options = LAUNCHERS.get(name)
  if (!options) return undefined
  let needsDuration = name === 'timeout'
  for (let index = start + 1; index < words.length; index++) {
    const word = literalOf(words[index]) ?? words[index]?.text ?? ''
    if (STARTS_NOTHING.test(`${name} ${word.slice(0, 20)}`)) return undefined
    if (word.startsWith('-')) index += Number(takesValue(word, options))
    // Windows has a timeout of its own, which takes `/t`.
    else if (needsDuration && word.startsWith('/')) return undefined
    else if (needsDuration) needsDuration = false
    else if (!/^(?:env|sudo)$/.test(name) || !/^["']?\w+=/.test(word)) return index
  }
  return undefined
}

/** In `-rn 1` it does, and in `-n1` it has it. */
function takesValue(word: string, options: string[]): boolean {
  if (word.startsWith('--')) return options.includes(word)
  return (
    Array.from(word.slice(1, 20)).findIndex((letter) => options.includes(`-${letter}`)) === word.length - 2 &&
    word !== '-'
  )
}
