// Turns the functions of a shell file into lines that can be sent to a shell.

/** The body of one function in a shell file, a statement or part of one on each line. */
export type Script = readonly string[]

/** A text becomes one word, a list several, and a record `NAME=value` words. */
export type ScriptValue = Word | string | number | readonly string[] | Record<string, string> | undefined

/** A value that is quoted already. */
export class Word {
  constructor(readonly text: string) {}
}

/** For each line, its texts with the names between them, and what parts it from the next line. */
type Template = { pieces: string[]; end: string }[]

const templates = new WeakMap<Script, Template>()

const FUNCTION = /^(\w+)\(\) \{\n([^]*?)\n\}$/gm
const PLACEHOLDER = /"\$([A-Z_]+)"/
const CONTINUES = /(?:^|\s)(?:do|then|else|in|\{|&&|\|\|?|;;|&)$/
/** The four characters of each byte's `\xNN`, or 0 where it stands for itself. */
const ESCAPES = Uint32Array.from({ length: 256 }, (_, byte) =>
  /[^ -~]|['\\]/.test(String.fromCharCode(byte))
    ? Buffer.from(`\\x${byte.toString(16).padStart(2, '0')}`).readUInt32LE()
    : 0,
)

/** The functions of a shell file, by name. A line that holds only the name of an earlier one stands for its body. */
export function readScripts<Name extends string>(file: string): Record<Name, Script> {
  const scripts: Record<string, Script> = Object.create(null)
  for (const [, name = '', body = ''] of withoutComments(file).matchAll(FUNCTION))
    scripts[name] = body.split('\n').flatMap((line) => scripts[line.trim()] ?? line.trim())
  return scripts
}

/**
 * A script on one line, with each `"$NAME"` of `values` replaced by its quoted value. A line that names a value which
 * is undefined or has no words is left out.
 */
export function fill(script: Script, values: Record<string, ScriptValue> = {}): string {
  let [filled, separator] = ['', '']
  for (const { pieces, end } of templateOf(script)) {
    const texts = pieces.map((piece, index) =>
      index % 2 === 0 ? piece : piece in values ? wordsFor(values[piece]) || undefined : `"$${piece}"`,
    )
    if (texts.includes(undefined)) continue
    filled += separator + texts.join('')
    separator = end
  }
  return filled
}

/** Every call fills the same few scripts. */
function templateOf(script: Script): Template {
  const template =
    templates.get(script) ??
    script.map((line) => ({ pieces: line.split(PLACEHOLDER), end: CONTINUES.test(line) ? ' ' : '; ' }))
  templates.set(script, template)
  return template
}

export function withoutComments(file: string): string {
  return file.replace(/^[ \t]*(?:#.*)?\n/gm, '')
}

function wordsFor(value: ScriptValue): string {
  if (value === undefined || typeof value === 'number') return String(value ?? '')
  if (value instanceof Word) return value.text
  if (typeof value === 'string') return quote(value)
  if (Array.isArray(value)) return value.map(quote).join(' ')
  const variables = Object.entries(value).filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
  return variables.map(([name, text]) => `${name}=${quote(text)}`).join(' ')
}

/** One word for bash or zsh, in printable ASCII on one line, whatever the text and the shell's locale. */
export function quote(text: string): string {
  // Byte by byte, because a replace with a callback takes over 100 ms on a megabyte of Chinese.
  const bytes = Buffer.from(text)
  const quoted = Buffer.allocUnsafe(bytes.length * 4)
  let length = 0
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index] ?? 0
    const escape = ESCAPES[byte] ?? 0
    if (escape) length = quoted.writeUInt32LE(escape, length)
    else quoted[length++] = byte
  }
  return `$'${quoted.toString('latin1', 0, length)}'`
}

/** `quote`, with none of the marks that xargs and find replace. */
export function quoteForLauncher(text: string): string {
  return quote(text).replace(/\{(?=\})|[%@]/g, (mark) => `\\x${mark.charCodeAt(0).toString(16)}`)
}

/** A shell file as it is sent. A `case` pattern in capitals stands for that list of `patterns`. */
export function library(file: string, patterns: Record<string, readonly string[]> = {}): string {
  return withoutComments(file)
    .replace(/^ +/gm, '')
    .replace(/^([A-Z_]+)\)/gm, (whole, name: string) => (patterns[name] ? `${patterns[name].join('|')})` : whole))
}

/** One word for any shell, with the text's own lines. */
export function singleQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`
}

/** Each function of a shell file, and each variable that it sets at its top level. A later one replaces an earlier. */
export function definitionsIn(file: string, patterns?: Record<string, readonly string[]>): Map<string, string> {
  const parts = file.split(/^(?=function __dsh_|__dsh_\w+=)/m).filter((part) => /^(?:function )?__dsh_/.test(part))
  return new Map(parts.map((part) => [/__dsh_\w+/.exec(part)?.[0] ?? '', library(part, patterns)]))
}

/** The definitions that this code names, and those that they name. */
export function reachedFrom(code: string, known: ReadonlyMap<string, string>): string[] {
  const reached = new Set([code])
  for (const text of reached) for (const [name] of text.matchAll(/__dsh_\w+/g)) reached.add(known.get(name) ?? code)
  return [...reached].slice(1)
}
