// Bash drops the backslashes of an unquoted `C:\proj\out.txt`. This keeps them, or refuses where they could be escapes.
import type { SyntaxNode, Word } from 'unbash'
import { ancestorsOf } from './analysis.ts'
import { replace } from './edits.ts'
import type { Edit, Pass, SimpleCall } from './pass.ts'

/** What a word is for. `text` may well be a pattern or a message, so it takes more to count as a path. */
type Role = 'program' | 'target' | 'file' | 'windows' | 'argument' | 'text'

const ROLES: [Role, RegExp][] = [
  ['text', /^(echo|printf|[ef]?grep|rg|sed|g?awk|tr|cut|paste|find|jq|perl|expr|date|test|\[|read|eval|alias|trap)$/],
  ['file', /^(rm|cp|mv|ls|cat)$/],
  // These expand wildcards themselves, and take a slash for a switch.
  ['windows', /^(cmd|xcopy|robocopy|findstr|attrib|icacls|where)$/],
]

/** In a word's shape, these stand for its quoted parts and for its expansions. */
const [QUOTED, EXPANDED] = ['"', '$']
const BARE_PARTS = new Set(['Literal', 'Glob', 'BraceExpansion'])
const NAME = String.raw`[\p{L}\p{N}_]`
/** An option or a variable's name in front of the path. */
const HEAD = /^(?:[\w.:/-]+=@?|-\w(?=[a-z]:[\\/])|[-/]\w{2,}:|@)/i
const DRIVE = /^[a-z]:[\\/]/i
const SHARE = new RegExp(String.raw`^\\\\${NAME}[\w.$-]*\\${NAME}`, 'u')
/** Up to the first backslash of a relative path. */
const FIRST_NAME = /^[\p{L}\p{N}_.~"$@/][\p{L}\p{N}_.~"$@/+-]*(?=\\[^\\])/u
/** No one escapes these. */
const NEEDLESS_ESCAPE = new RegExp(String.raw`\\${NAME}`, 'u')
const STARTS_A_NAME = /[\p{L}\p{N}_.*?@#%+~-]/u
const EXTENSION = /\.[a-z]\w{0,5}$/i
const PLAIN_WORDS = /^(?: [\p{L}\p{N}_][^\s\\/:;&|<>()'"`$]*){1,4}(\\[\p{L}\p{N}_.])?/u
/** Looking at the disk holds up DSH. */
const MAX_LOOKS = 16

const ADVICE =
  'the shell would take a backslash for an escape, or a space for the end of the path. Put a path in quotes, with forward slashes: "C:/My Project/src"/*.txt, "$HOME/x". Put other text in single quotes.'

export const backslashes: Pass = (analysis, { windows, exists }) => {
  const { text, calls, origin } = analysis
  // A file was written for bash, and may be anybody's.
  if (!windows || origin === 'script' || origin === 'sourced' || !text.includes('\\')) return undefined
  let looks = 0
  const look = (path: string): boolean => looks++ < MAX_LOOKS && exists?.(path) === true
  const words = [...calls.flatMap(wordsOfCall), ...analysis.nodes.flatMap(wordsIn)].filter(
    ([word]) => !ancestorsOf(analysis, word).some(({ type }) => type === 'HereDoc'),
  )
  const results = words.flatMap<Edit | string>(([word, role]) => editOf(word, role, text, look) ?? [])
  return {
    edits: results.filter((result) => typeof result !== 'string'),
    refusals: results
      .filter((result) => typeof result === 'string')
      .map((unclear) => ({ text: unclear, advice: ADVICE })),
  }
}

function wordsOfCall({ node, launchers, name, program = '', args }: SimpleCall): [Word, Role][] {
  const role = ROLES.find(([, names]) => names.test(program))?.[0] ?? 'argument'
  const options = launchers.flatMap((launcher) => launcher.args)
  return [...all([...new Set([node.name, name])], 'program'), ...all(options, 'text'), ...all(args, role)]
}

function all(words: readonly (SyntaxNode | undefined)[], role: Role): [Word, Role][] {
  return words.flatMap((word) => (word?.type === 'Word' && word.text.includes('\\') ? [[word, role]] : []))
}

function wordsIn(node: SyntaxNode): [Word, Role][] {
  switch (node.type) {
    case 'Redirect':
      return all([node.target], 'target')
    case 'Assignment':
      return all(node.value.type === 'Word' ? [node.value] : node.value.elements, 'text')
    case 'For':
      return all(node.wordlist ?? [], 'text')
    case 'TestUnary':
      return all([node.operand], 'text')
    default:
      return []
  }
}

/** A text is the part that cannot be read with certainty. */
function editOf(
  word: Word,
  role: Role,
  source: string,
  exists: (path: string) => boolean,
): Edit[] | string | undefined {
  const whole = shapeOf(word)
  const start = HEAD.exec(whole)?.[0].length ?? 0
  const shape = whole.slice(start)
  const reading = readingOf(shape, role)
  if (reading === 'not a path') return undefined
  if (reading === 'unclear') return word.text

  const text = word.text.slice(start)
  const rest = PLAIN_WORDS.exec(source.slice(word.end, word.end + 200))
  if (rest && DRIVE.test(shape) && (role !== 'text' || rest[1])) {
    const names = rest[0].split('\\', 1).join('').split(' ')
    const goesOn = rest[1] && !EXTENSION.test(shape) && !exists(text)
    if (goesOn || names.some((_, index) => index > 0 && exists(text + names.slice(0, index + 1).join(' '))))
      return `${word.text}${rest[0]}…`
  }

  // Bash looks for programs, matches wildcards and expands `~` only between slashes.
  const needsSlashes = role === 'program' || shape.startsWith('~') || (role !== 'windows' && /[*?]/.test(shape))
  const separator = needsSlashes ? '/' : '\\\\'
  const edits: Edit[] = []
  for (const { index, 1: next = '' } of shape.matchAll(/\\([^]?)/gu)) {
    const isLast = /^[ \t]?$/.test(shape.slice(index + 1, index + 3))
    if (next !== '\\' && !isLast && !STARTS_A_NAME.test(next)) return word.text
    const pos = word.pos + start + index
    const count = index === 0 && SHARE.test(shape) ? 2 : 1
    edits.push(replace({ pos, end: pos + (next === '\\' ? 2 : 1) }, separator.repeat(count)))
  }
  return edits
}

function readingOf(shape: string, role: Role): 'path' | 'not a path' | 'unclear' {
  const single = shape.replaceAll('\\\\', '/')
  const isNeedless = NEEDLESS_ESCAPE.test(single)
  if (SHARE.test(shape)) return 'path'
  if (DRIVE.test(shape)) return isNeedless || (single[2] === '\\' && role !== 'text') ? 'path' : 'not a path'
  const first = FIRST_NAME.exec(shape)?.[0]
  if (first === undefined) return role !== 'text' && /^\\\w+\\\w/.test(shape) ? 'unclear' : 'not a path'
  const isDots = /^(\.\.?|~)$/.test(first)
  if (role === 'text')
    return isNeedless && !/["$/]/.test(shape) && (isDots || EXTENSION.test(single.replaceAll('\\.', '')))
      ? 'path'
      : 'not a path'
  // `$name\x` is also a way to end a variable's name.
  if (first.endsWith(EXPANDED)) return /^\\[\p{L}\p{N}]/u.test(shape.slice(first.length)) ? 'unclear' : 'not a path'
  const next = shape[first.length + 1]
  if (isNeedless || (isDots && (next === '.' || next === '*'))) return 'path'
  return !first.endsWith('/') && (next === '.' || (next === '*' && role === 'file')) ? 'unclear' : 'not a path'
}

/** The word's text, with all that is not bare blanked out. */
function shapeOf(word: Word): string {
  const parts = word.parts?.map(({ type, text }) =>
    BARE_PARTS.has(type) ? text : (type.endsWith('Quoted') ? QUOTED : EXPANDED).repeat(text.length),
  )
  const shape = parts?.join('') ?? word.text
  return shape.length === word.text.length ? shape : ''
}
