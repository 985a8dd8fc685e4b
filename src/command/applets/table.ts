// What BusyBox's tools make of the options of GNU's. A test holds it against both programs.

/**
 * An option is written `x|long-name`, with `:` after its first name if it takes a value, and `::` if it may. BusyBox is
 * given the first name. Any long option that is not here is refused.
 */
export interface Tool {
  /** BusyBox has them, with GNU's meaning. */
  has: string
  /** They change nothing here, and are left out. */
  idle?: string
  /** The tool's fitter sees to them, often through its function in stand-ins.sh. */
  fitted?: string
  /** The letters of GNU's other options, which are refused. A letter that GNU lacks too is left to fail. */
  lacks?: string
  /** Words that come to the same as these other options. */
  means?: Record<string, string | undefined>
  advice?: Record<string, string>
  /** The options whose value is a file. */
  files?: string
  /** The options whose value may have a unit, as in `10M`. BusyBox is given the plain number. */
  sizes?: string
  /** Which operands are not files. A `script` is the first, unless -e or -f gives it. */
  texts?: 'all' | 'script'
  stopsAtOperand?: true
  /** Whether `-5` is an operand. */
  takesNegatives?: true
  /** The option that `-5` stands for, also after letters, as in `-u5`. */
  number?: string
  /** What GNU's accepts as an option's value, where BusyBox's or a stand-in would carry on with any. */
  takes?: Record<string, Shape | undefined>
}

interface Shape {
  pattern: RegExp
  name: string
}

export interface OptionSpec {
  name: string
  support: 'has' | 'idle' | 'fitted'
  value?: 'required' | 'optional'
}

const SEPARATOR: Shape = {
  pattern: /^(?:[\0-\x7f\udc80-\udcff]?|\\0)$/u,
  name: "one ASCII character, such as `$'\\t'`. For any other separator, use `awk -F`",
}
const LIST: Shape = {
  pattern: /^(?:(?:0*[1-9]\d*-?|(?:0*[1-9]\d*)?-0*[1-9]\d*)(?:,(?!$)|$))+$/,
  name: 'a list such as 1,3-5',
}
const COUNT: Shape = { pattern: /^0*[1-9]\d*$/, name: 'a number above 0' }

const AWK: Tool = {
  has: 'F:|field-separator v:|assign f:|file e:|source E:|exec',
  lacks: 'bilM',
  files: 'f E',
  texts: 'script',
  stopsAtOperand: true,
}
const GREP: Tool = {
  has: `E|extended-regexp F|fixed-strings e:|regexp f:|file i|ignore-case w|word-regexp x|line-regexp s|no-messages
    v|invert-match m:|max-count n|line-number H|with-filename h|no-filename o|only-matching q|quiet|silent a|text
    r|recursive R|dereference-recursive L|files-without-match l|files-with-matches c|count A:|after-context
    B:|before-context C:|context`,
  idle: 'G|basic-regexp U|binary color::|colour',
  fitted: 'I binary-files: P|perl-regexp include: exclude: exclude-dir: Z|null line-buffered b|byte-offset z|null-data',
  lacks: 'dDT',
  files: 'f',
  texts: 'script',
  number: 'C',
}
const CHECKSUM: Tool = {
  has: 'b|binary c|check t|text w|warn s|status',
  idle: 'strict',
  fitted: 'quiet tag ignore-missing',
  lacks: 'z',
}
const GZIP: Tool = {
  has: 'c|stdout|to-stdout d|decompress|uncompress f|force k|keep n|no-name q|quiet t|test v|verbose',
  fitted: 'l|list',
  lacks: 'NrS',
}
const ENCODER: Tool = { has: 'd|decode i|ignore-garbage w:|wrap' }
const LINE_END_CONVERTER: Tool = {
  has: '',
  idle: 'q|quiet o|oldfile v|verbose',
  lacks: '7bcefFiklmnOrRsu',
  advice: { '-i': "`grep -c $'\\r' FILE` counts CRLFs", '-n': 'Redirect: `<IN >OUT`' },
}
const NO_COMMAND_LINES = "It cannot see other programs' arguments. Keep `$!` after `&`, or use `netstat -ano`"
const FIXED_HEADERS = "Leave out --sort, --owner, --group and --mtime, or use `git archive` or Python's tarfile"
const VCS_FILES = '.git .gitignore .gitattributes .gitmodules .svn .hg .hgignore .hgtags .bzr .bzrignore CVS .cvsignore'
const EXCLUDE_BY_FIND = 'Pick the files with `find`'

export const TOOLS: Record<string, Tool | undefined> = Object.assign(Object.create(null), {
  awk: AWK,
  base32: ENCODER,
  base64: ENCODER,
  basename: { has: 'a|multiple s:|suffix', lacks: 'z', texts: 'all', stopsAtOperand: true },
  cat: {
    has: 'A|show-all b|number-nonblank e n|number t u v|show-nonprinting',
    fitted: 's|squeeze-blank E|show-ends T|show-tabs',
  },
  chmod: { has: 'R|recursive c|changes v|verbose f|silent|quiet' },
  cmp: { has: 'l|verbose s|quiet|silent n:|bytes', lacks: 'bi', sizes: 'n' },
  column: {
    has: '',
    fitted: 't|table s:|separator o:|output-separator R:|table-right c:|output-width N:|table-columns',
    lacks: 'deEhHiJlLnOprTWx',
  },
  comm: { has: '1 2 3', fitted: 'nocheck-order', lacks: 'z' },
  cp: {
    has: `a|archive d f|force i|interactive H l|link L|dereference n|no-clobber P|no-dereference p|preserve R r|recursive
      s|symbolic-link t:|target-directory T|no-target-directory u|update v|verbose remove-destination`,
    fitted: 'parents',
    idle: 'reflink::',
    lacks: 'bSxZ',
    means: {
      '--preserve=all': '-p',
      '--preserve=timestamps': '-p',
      '--preserve=mode,timestamps': '-p',
      '--update=none': '-n',
    },
    files: 't',
  },
  csplit: {
    has: '',
    fitted: 'f:|prefix b:|suffix-format n:|digits s|silent|quiet z|elide-empty-files k|keep-files',
    files: 'f',
  },
  cut: {
    has: 'b:|bytes c:|characters d:|delimiter f:|fields n s|only-delimited output-delimiter:',
    fitted: 'complement',
    lacks: 'z',
    takes: { d: SEPARATOR, b: LIST, c: LIST, f: LIST },
  },
  date: {
    has: 'd:|date I::|iso-8601 R|rfc-email r:|reference u|utc|universal',
    fitted: 'rfc-3339: f:|file',
    lacks: 's',
    files: 'r f',
    texts: 'all',
  },
  df: { has: 'a|all B:|block-size h|human-readable k m P|portability T|print-type t:|type', lacks: 'Hilxv' },
  diff: {
    has: `a|text b|ignore-space-change B|ignore-blank-lines d|minimal i|ignore-case L:|label N|new-file q|brief r|recursive
      s|report-identical-files S:|starting-file t|expand-tabs T|initial-tab u U: w|ignore-all-space binary`,
    idle: 'color:: normal no-dereference',
    fitted: 'unified:: strip-trailing-cr x:|exclude y|side-by-side W:|width suppress-common-lines',
    lacks: 'cCenpFlXEZID',
    number: 'unified',
  },
  dirname: { has: '', lacks: 'z', texts: 'all' },
  dos2unix: LINE_END_CONVERTER,
  du: {
    has: 'a|all b|bytes c|total d:|max-depth H h|human-readable k L|dereference l|count-links m s|summarize x|one-file-system',
    fitted: 'exclude: apparent-size',
    lacks: '0BDPStX',
    takes: { d: { pattern: /^\d+$/, name: 'a number' } },
  },
  egrep: GREP,
  env: {
    has: 'i|ignore-environment 0|null u:|unset',
    lacks: 'CSv',
    advice: { '-C': 'Write `(cd DIR && …)`' },
    texts: 'all',
    stopsAtOperand: true,
  },
  envsubst: { has: '', lacks: 'v', texts: 'all' },
  expand: { has: 'i|initial t:|tabs' },
  expr: { has: '', texts: 'all', stopsAtOperand: true },
  fgrep: GREP,
  file: {
    has: '',
    idle: 'L|dereference',
    fitted: 'b|brief i|mime mime-type mime-encoding',
    lacks: 'mzZcefFklhnN0pPrsSCdE',
  },
  fold: { has: 'b|bytes s|spaces w:|width' },
  gawk: AWK,
  grep: GREP,
  gunzip: GZIP,
  gzip: { ...GZIP, has: `${GZIP.has} 1|fast 2 3 4 5 6 7 8 9|best` },
  head: { has: 'c:|bytes n:|lines q|quiet|silent v|verbose', lacks: 'z', number: 'n', sizes: 'c n' },
  iconv: { has: 'f:|from-code t:|to-code l|list c o:|output', lacks: 's', files: 'o' },
  install: {
    has: 'c d|directory m:|mode p|preserve-timestamps t:|target-directory v|verbose',
    fitted: 'D',
    lacks: 'bCgosSTZ',
    files: 't',
  },
  join: { has: 'a: e: o: t: v: 1: 2:', fitted: 'nocheck-order j:', lacks: 'iz' },
  ln: { has: 'b f|force n|no-dereference s|symbolic S:|suffix T|no-target-directory v|verbose', lacks: 'dFiLPrt' },
  ls: {
    has: `1 a|all A|almost-all c C d|directory F|classify g h|human-readable H i|inode k l L|dereference n|numeric-uid-gid p q
      Q|quote-name r|reverse R|recursive s|size S t T:|tabsize u v w:|width x X full-time group-directories-first`,
    idle: 'color:: N|literal show-control-chars',
    fitted: 'time-style:',
    lacks: 'bBDfGImoUZ',
    takes: { 'time-style': { pattern: /^(?:long|full)-iso$/, name: 'only long-iso or full-iso here' } },
    advice: {
      '-I': EXCLUDE_BY_FIND,
      '--ignore': EXCLUDE_BY_FIND,
    },
    means: { '--sort=size': '-S', '--sort=time': '-t', '--sort=version': '-v', '--sort=extension': '-X' },
  },
  md5sum: CHECKSUM,
  mkdir: { has: 'm:|mode p|parents v|verbose', lacks: 'Z' },
  mktemp: {
    has: 'd|directory q|quiet u|dry-run p: t tmpdir::',
    files: 'p tmpdir',
    fitted: 'suffix:',
  },
  mv: {
    has: 'f|force i|interactive n|no-clobber t:|target-directory T|no-target-directory v|verbose',
    lacks: 'bSuZ',
    files: 't',
  },
  nc: { has: 'l p:', idle: 'v n', fitted: 'z w:', lacks: '46kNqu', texts: 'all' },
  nl: {
    has: 'b:|body-numbering i:|line-increment p|no-renumber s:|number-separator v:|starting-line-number w:|number-width',
    lacks: 'dfhln',
    takes: { b: { pattern: /^[atn]$/, name: 'a, t or n' } },
  },
  numfmt: { has: '', fitted: 'to: field: suffix: padding:', lacks: 'dMz', texts: 'all' },
  od: {
    has: 'A:|address-radix j:|skip-bytes N:|read-bytes S: t:|format v|output-duplicates w::|width a b c d f i l o s x',
  },
  paste: { has: 'd:|delimiters s|serial', lacks: 'z' },
  patch: {
    has: 'p:|strip i:|input R|reverse N|forward E|remove-empty-files u|unified f|force dry-run',
    idle: 'binary t|batch no-backup-if-mismatch',
    fitted: 's|silent|quiet d:|directory b|backup',
    lacks: 'FlcenorDmVBYzgZT',
    files: 'i d',
  },
  pgrep: {
    has: 'l v x P:',
    lacks: 'aAcdfFgGiLnoOrstuUw',
    advice: { '-f': NO_COMMAND_LINES, '-a': NO_COMMAND_LINES },
    texts: 'all',
  },
  ps: { has: 'o:', idle: 'a A e f l w x W', fitted: 'p:|pid', lacks: 'CuU', texts: 'all' },
  readlink: {
    has: 'f|canonicalize n|no-newline',
    idle: 'q|quiet s|silent v|verbose',
    fitted: 'e|canonicalize-existing m|canonicalize-missing',
    lacks: 'z',
  },
  realpath: {
    has: '',
    idle: 'P|physical',
    fitted: 'e|canonicalize-existing m|canonicalize-missing s|strip|no-symlinks relative-to:',
    lacks: 'Lqz',
    files: 'relative-to',
  },
  rm: { has: 'f|force i r|recursive R v|verbose', idle: 'preserve-root', lacks: 'Id', advice: { '-d': 'Use rmdir' } },
  rmdir: { has: 'v|verbose ignore-fail-on-non-empty', fitted: 'p|parents' },
  sed: {
    has: 'n|quiet|silent e:|expression f:|file E r|regexp-extended i::|in-place',
    idle: 'follow-symlinks',
    fitted: 'b|binary s|separate z|null-data u|unbuffered l:|line-length',
    files: 'f',
    texts: 'script',
  },
  seq: {
    has: 's:|separator w|equal-width',
    fitted: 'f:|format',
    takes: { f: { pattern: /^(?:[^%]|%%)*%[-+ #0-9.]*[efgEG](?:[^%]|%%)*$/, name: 'a text with one %g or %f' } },
    takesNegatives: true,
    texts: 'all',
    stopsAtOperand: true,
  },
  sha1sum: CHECKSUM,
  sha256sum: CHECKSUM,
  sha512sum: CHECKSUM,
  shuf: { has: 'e|echo i:|input-range n:|head-count o:|output z|zero-terminated', lacks: 'r', files: 'o' },
  sort: {
    has: `b|ignore-leading-blanks c|check d|dictionary-order f|ignore-case g|general-numeric-sort h|human-numeric-sort
      i|ignore-nonprinting k:|key M|month-sort n|numeric-sort o:|output r|reverse s|stable t:|field-separator u|unique
      V|version-sort z|zero-terminated`,
    idle: 'm|merge S:|buffer-size T:|temporary-directory parallel:',
    lacks: 'RC',
    advice: { '-R': 'Use shuf' },
    takes: {
      t: SEPARATOR,
      k: { pattern: /^[1-9]\d*(?:\.\d+)?[a-zMV]*(?:,[1-9]\d*(?:\.\d+)?[a-zMV]*)?$/, name: 'a key such as 2,2n' },
    },
    files: 'o',
  },
  split: {
    has: 'a:|suffix-length b:|bytes l:|lines',
    fitted: 'd|numeric-suffixes additional-suffix:',
    lacks: 'Cxentu',
    sizes: 'b',
    takes: { l: COUNT },
  },
  stat: { has: 'c:|format f|file-system L|dereference t|terse', fitted: 'printf:' },
  tac: { has: '', lacks: 'brs' },
  tail: {
    has: 'c:|bytes f|follow F n:|lines q|quiet|silent s:|sleep-interval v|verbose',
    lacks: 'z',
    number: 'n',
    sizes: 'c n',
  },
  tar: {
    has: `c|create t|list x|extract|get f:|file C:|directory v|verbose z|gzip|gunzip j|bzip2 J|xz Z|compress a|auto-compress
      O|to-stdout m|touch o|no-same-owner p|preserve-permissions|same-permissions k|keep-old-files h|dereference T:|files-from
      X:|exclude-from exclude: strip-components: overwrite no-recursion numeric-owner no-same-permissions lzma`,
    idle: 'force-local',
    fitted: 'null wildcards',
    lacks: 'AdrugGnSUWsFLMbBiHVIKNPlRw',
    means: { '--exclude-vcs': VCS_FILES.replace(/\S+/g, '--exclude=$&') },
    advice: {
      '--transform': 'Copy the files into a folder of that name, or use `git archive --prefix`',
      '--sort': FIXED_HEADERS,
      '--owner': FIXED_HEADERS,
      '--group': FIXED_HEADERS,
      '--mtime': FIXED_HEADERS,
    },
    files: 'f C T X',
  },
  tee: { has: 'a|append i|ignore-interrupts', lacks: 'p' },
  timeout: { has: 'k:|kill-after s:|signal', idle: 'foreground', lacks: 'v', texts: 'all', stopsAtOperand: true },
  touch: { has: 'a c|no-create d:|date f h|no-dereference m r:|reference t:', files: 'r' },
  tr: { has: 'c|complement C d|delete s|squeeze-repeats', lacks: 't', texts: 'all', stopsAtOperand: true },
  tree: {
    has: '',
    idle: 'n N C charset:',
    fitted: 'a d F L: I: dirsfirst noreport',
    lacks: 'lfxRPoqQpugshDvtcUriASXJHT',
    takes: { L: COUNT },
  },
  truncate: { has: 'c|no-create s:|size', lacks: 'or', sizes: 's' },
  unexpand: { has: '', fitted: 'a|all t:|tabs first-only' },
  uniq: {
    has: 'c|count d|repeated f:|skip-fields i|ignore-case s:|skip-chars u|unique w:|check-chars z|zero-terminated',
    fitted: 'D|all-repeated',
  },
  unix2dos: LINE_END_CONVERTER,
  wc: {
    has: 'c|bytes l|lines m|chars w|words',
    fitted: 'L|max-line-length',
  },
  // BusyBox for Windows crashes on -T. The call's own timeout still holds.
  wget: {
    has: `c|continue q|quiet S|server-response O:|output-document o:|output-file P:|directory-prefix U:|user-agent spider
      header: post-data: post-file: no-check-certificate`,
    idle: 'T:|timeout t:|tries',
    lacks: 'hbeadviFBNwQ46xErlkKmpARDHLIX',
    files: 'O o P post-file',
    texts: 'all',
  },
  xargs: {
    has: '0|null a:|arg-file E: e::|eof I: i::|replace n:|max-args P:|max-procs p|interactive r|no-run-if-empty s:|max-chars t|verbose x|exit',
    fitted: 'd:|delimiter L:',
    lacks: 'lo',
    takes: { L: COUNT, d: { pattern: /^(?:[\0-\x7f]|\\[nt0])$/, name: 'one ASCII character' } },
    files: 'a',
    texts: 'all',
    stopsAtOperand: true,
  },
  zcat: GZIP,
  zgrep: { ...GREP, has: '', fitted: `${GREP.has} P|perl-regexp`, lacks: 'ZzdDTIb' },
} satisfies Record<string, Tool>)

/** BusyBox's other tools whose operands are files. */
export const OTHER_FILE_TOOLS = new Set(
  `bunzip2 bzcat bzip2 cksum hd hexdump less rev sha384sum shred strings unlink unxz
  unzip xxd xz xzcat`.split(/\s+/),
)

/** And those whose operands are not. */
export const OTHER_TEXT_TOOLS = new Set('bc cal killall pidof pkill printenv sleep uname yes'.split(' '))
/** On Linux the shell takes these from BusyBox, and the rest from PATH. */
export const OWN_ON_LINUX = ['grep', 'sed', 'awk', 'find']

const specs = new Map<string, Map<string, OptionSpec>>()

export function isFileOption(tool: string, name: string): boolean {
  return TOOLS[tool]?.files?.split(' ').includes(name) ?? false
}

/** By each spelling, such as `-i` and `--ignore-case`. */
export function optionsOf(tool: string): Map<string, OptionSpec> {
  const known = specs.get(tool) ?? new Map<string, OptionSpec>()
  if (specs.has(tool)) return known
  for (const support of ['has', 'idle', 'fitted'] as const)
    for (const entry of TOOLS[tool]?.[support]?.match(/\S+/g) ?? []) {
      const names = entry.replaceAll(':', '').split('|')
      const value = entry.includes('::') ? 'optional' : entry.includes(':') ? 'required' : undefined
      for (const name of names)
        known.set(name.length > 1 ? `--${name}` : `-${name}`, { name: names[0] ?? '', support, value })
    }
  specs.set(tool, known)
  return known
}
