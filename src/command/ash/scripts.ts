// Code that is known only at run time: scripts, sourced files and eval. The shell has the plugin fit each in turn.
import { createHash } from 'node:crypto'
import type { Command, CommandArgument } from 'unbash'
import channelFile from '../channel.sh'
import type { Analysis, Range, SimpleCall } from '../pass.ts'
import { library, quote, quoteForLauncher } from '../script.ts'
import { exactly, literalOf } from '../words.ts'
import { functionsFor } from './library.ts'
import { BASH_VERSION, isPure, rangeOf, type Pieces, type Translation } from './translation.ts'

/** What a new shell is started with, to run the script `$0`. */
const BOOT = quoteForLauncher([library(channelFile), ...functionsFor('__dsh_load_script')].join('\n'))
/** The line break makes the script's first line number 1. */
const DEFINE_BOOT = `__dsh_boot=${quote(`eval ${BOOT}; __dsh_load_script || exit; eval $'\\n''eval "$__dsh_code"'`)}`
const NATIVE_PROGRAM = /\.(?:exe|com|bat|cmd)["']?$/i

/** The shell puts the file's name in front of its text. */
export function fileOf(analysis: Analysis): string | undefined {
  if (analysis.outer) return analysis.origin === 'child-shell' ? undefined : fileOf(analysis.outer)
  const first = analysis.script?.commands[0]?.command
  const [assignment] = first?.type === 'Command' ? first.prefix : []
  const isNamed = assignment?.type === 'Assignment' && assignment.name === '__dsh_file'
  return isNamed && assignment.value.type === 'Word' ? assignment.value.value : undefined
}

/** What stands for BASH_SOURCE. Each file has its own, so that a function keeps the name of the one that defined it. */
export function variableFor(file: string): string {
  return `__dsh_file_${createHash('sha1').update(file).digest('hex').slice(0, 12)}`
}

export function nameFile(translation: Translation): void {
  const { analysis, file } = translation
  if (file === undefined || analysis.outer) return
  const isRead = analysis.text.includes('BASH_SOURCE')
  translation.replace({ pos: 0, end: '__dsh_file='.length }, isRead ? `${variableFor(file)}=` : ': ')
}

/** `export -f` puts the definitions in a variable. A new shell has them fitted when it starts. */
export function exportFunctions(translation: Translation, command: Command): void {
  const definitions = command.args
    .slice(1)
    .map((word) =>
      translation.analysis.nodes.filter((node) => node.type === 'Function' && node.name.value === literalOf(word)),
    )
  const texts = definitions.flat().map((node) => `${translation.textOf(node)}\n`)
  // A heredoc's body may lie behind its function.
  if (
    !translation.target.windows ||
    definitions.some(({ length }) => length !== 1) ||
    /<<(?!<).*\n$/.test(texts.join(''))
  )
    return translation.refuse(
      command,
      'here it takes only a function that this text defines once; put the code in a script',
    )
  translation.replace(command, `export __dsh_exported="\${__dsh_exported-}"${quoteForLauncher(texts.join(''))}`)
}

export function importFunctions(translation: Translation): void {
  if (translation.analysis.origin === 'child-shell' && /\bexport +-f\b/.test(translation.wholeText)) {
    translation.define('__dsh_import_functions')
    translation.begin('__dsh_import_functions')
  }
}

export function translateCodeRunner(translation: Translation, call: SimpleCall): void {
  const { analysis, target } = translation
  const { program, name, launchers } = call
  // The engine fits literal code, except in a heredoc that would expand ours.
  const isQuoted = call.node.redirects.some((redirect) => redirect.type === 'HereDoc' && redirect.delimiter?.quoted)
  const isFitted = analysis.inner.some((code) => code.call === call && (code.spelling === 'words' || isQuoted))
  if (isFitted || analysis.functions.has(name.text)) return
  if (program === 'find') return callsIn(call).forEach((inner) => translateCodeRunner(translation, inner))
  const args = call.args.slice(Number(call.args[0]?.text === '--'))
  const isBuiltin = launchers.every((launcher) => /^(?:command|builtin)$/.test(launcher.name))
  const [first] = args
  if (isBuiltin && /^(?:source|\.)$/.test(exactly(name) ?? ''))
    return first && translateSource(translation, call, first)
  if (isBuiltin && program === 'eval') return fitWords(translation, 'eval', args)
  if (isBuiltin && program === 'trap')
    return args.length > 1 && !first?.text.startsWith('-') ? fitWords(translation, 'trap', args.slice(0, 1)) : undefined
  // Elsewhere `bash`, `sh` and a `#!` line name other shells.
  if ((target.windows ? /^(?:(?:\/usr)?\/bin\/)?(?:b?a)?sh$/ : /^ash$/).test(exactly(name) ?? ''))
    return translateShell(translation, call)
  if (!target.windows || NATIVE_PROGRAM.test(name.text)) return
  const isScriptFile = /\.(?:ba)?sh["']?$/.test(name.text)
  if (launchers.length > 0 && (isScriptFile || /^\.\.?\/[^.]*$/.test(name.text))) {
    translation.begin(DEFINE_BOOT)
    translation.replace(name, 'ash -c "__dsh_options=shebang; $__dsh_boot" ', rangeOf(name))
  } else if (isScriptFile || /[/\\$]/.test(name.text) || analysis.text.includes('PATH=')) {
    // The wrapper of Windows programs calls it, once it has found the file.
    translation.begin(DEFINE_BOOT)
    translation.define('__dsh_script')
  }
}

/** What `find` runs. */
function callsIn({ node, args }: SimpleCall): SimpleCall[] {
  return args.flatMap(({ text }, index) => {
    const end = args.findIndex((word, at) => at > index && /^[;+]$/.test(literalOf(word) ?? ''))
    const [name, ...rest] = /^-exec(?:dir)?$/.test(text) ? args.slice(index + 1, end) : []
    return name ? { node, launchers: [{ name: 'find', args: [] }], name, args: rest } : []
  })
}

/** A real `.` gives the file the caller's arguments, `return` and local variables. */
function translateSource(translation: Translation, { node, name }: SimpleCall, file: CommandArgument): void {
  if (/^\/dev\/(?:stdin|fd\/0)$/.test(literalOf(file) ?? ''))
    return translation.refuse({ pos: name.pos, end: file.end }, 'write `eval "$(command)"`')
  translation.replace(node, '{ __dsh_enter_source; ', rangeOf(node), '; __dsh_leave_source && :; }')
  const isStream = file.text.startsWith('<(')
  const path = isStream ? rangeOf(file) : `"$${translation.step(file, '__dsh_text ', rangeOf(file))}"`
  replaceWords(translation, file, '<(__dsh_print_sourced ', path, ')')
}

function fitWords(translation: Translation, origin: Analysis['origin'], words: readonly CommandArgument[]): void {
  const [first, last] = [words[0], words.at(-1)]
  if (!first || !last) return
  const all = { pos: first.pos, end: last.end }
  const isSplit = translation.analysis.redirects.some(
    ({ pos }) => all.pos < pos && pos < all.end && !words.some((word) => word.pos < pos && pos < word.end),
  )
  if (isSplit) return translation.refuse(all, 'put the redirect after the last word')
  const code = translation.step(words.find((word) => !isPure(word)) ?? first, `__dsh_fit_words ${origin} `, all)
  replaceWords(translation, all, `"$${code}"`)
}

/** Takes in the gap before them, so that a step that names the words does not get this edit too. */
function replaceWords(translation: Translation, { pos, end }: Range, ...pieces: Pieces): void {
  const start = pos - (translation.analysis.text[pos - 1] === '\n' ? 2 : 1)
  translation.replace({ pos: start, end }, translation.textOf({ pos: start, end: pos }), ...pieces)
}

/** `bash -e x a` becomes `bash -c BOOT x a`, which works behind any launcher and keeps `$0`, stdin and `$!`. */
function translateShell(translation: Translation, { node, name, args }: SimpleCall): void {
  const options: string[] = []
  for (let option; /^[-+]./.test((option = exactly(args[options.length]) ?? ''));) {
    options.push(option)
    if (/^[-+][a-zA-Z]*o$/.test(option)) options.push(exactly(args[options.length]) ?? '')
    if (option === '--') break
  }
  const operand = args[options.length]
  if (options.some((option) => /^-[a-zA-Z]*c/.test(option)))
    return operand && fitWords(translation, 'child-shell', [operand])
  if (options.includes('--help')) return
  if (options.includes('--version'))
    return translation.replace(
      { pos: name.pos, end: args.at(-1)?.end ?? name.end },
      `echo ${quote(`BusyBox's ash, given the syntax of GNU bash, version ${BASH_VERSION}`)}`,
    )
  const sets = options
    .filter((option) => !/^--(?:norc|noprofile|login|)$/.test(option))
    .map((option) => option.replace(/^(-\w*?)[sl]/, '$1'))
  if (!sets.every((option) => /^[-+][aCefnuvxEo]*$|^[a-z]+$/.test(option)))
    return translation.refuse(node, "write only `set`'s options before the script, such as `-e` or `-x`")
  const readsInput = !operand || operand.text === '-' || options.some((option) => /^-[a-zA-Z]*s/.test(option))
  const settings = `__dsh_options='${sets.filter((option) => option !== '-').join(' ')}'${readsInput ? ' __dsh_input=1' : ''}`
  const end = args[options.length - Number(operand?.text !== '-')]?.end ?? name.end
  translation.begin(DEFINE_BOOT)
  translation.replace(
    { pos: name.pos, end },
    rangeOf(name),
    ` -c "${settings}; $__dsh_boot"${readsInput ? ' bash' : ''}`,
  )
}
