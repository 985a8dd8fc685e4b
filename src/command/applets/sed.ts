import {
  except,
  given,
  has,
  isOneWord,
  lateFunction,
  mayBeOption,
  option,
  Refusal,
  scriptOf,
  shellWord,
  textOf,
  type Circumstances,
  type Fit,
  type ToolCall,
  type Value,
} from './call.ts'
import { fromByte, NAMES_CR } from './characters.ts'
import { Script, TEMP_FOLDER } from './sed-script.ts'
import { refuseSharedInput, takingOnly } from './stand-ins.ts'

/** What may take part of a character, if GNU's sed runs in a locale that is not UTF-8. */
const MAY_CUT = /[[.]|\\[xodWS]|\P{ASCII}[*+?{\\]|(?:^|[\s;])y/u

export function sed(call: ToolCall, circumstances: Circumstances): Fit | undefined {
  const { isOnWindows, isBytewise, sharesInput } = circumstances
  const { texts, files } = scriptOf(call)
  const source = texts.join('\n')
  const isLikeHead = /^(?:[1-9]\d*)?q$/.test(source) && files.length === 0 && except(call, 'e u').length === 0
  if (isLikeHead && sharesInput) return takingOnly(parseInt(source) || 1, 'lines')
  if (has(call, 'u l')) throw new Refusal('here sed has no -u or -l. Use awk, with fflush()')
  if (has(call, 's') && !has(call, 'i') && files.length > 0) {
    const options = [...except(call, 'e s'), ...texts.map((text) => option('e', text))]
    return { options, operands: files, wrapper: lateFunction(circumstances.isKept), around: fileByFile }
  }
  const script = has(call, 'f') ? undefined : new Script(source, has(call, 'E r'), isBytewise, isOnWindows).read()
  if (script?.letters.includes('q')) refuseSharedInput(files, circumstances)
  if (has(call, 'z')) return byRecords(call, source, isOnWindows ? script : undefined, files)
  const lists = script?.letters.includes('l')
  if (lists && (!has(call, 'n') || has(call, 'i') || /[^ldq{]/.test(script?.letters ?? '')))
    throw new Refusal('here sed has `l` only as in `sed -n 1,5l`. Use `cat -A`')
  if (isOnWindows && has(call, 'i') && script?.letters.includes('q'))
    throw new Refusal('here `sed -i` has no `q`. Delete the rest, as in `3,$d`')
  const text = script?.text ?? source
  const code = script?.namesTemp ? text.split(TEMP_FOLDER).map(shellWord).join('"$__dsh_tmp"') : undefined
  const options = [
    ...except(call, isOnWindows ? 'e b s i' : 'e b s'),
    ...(source || !has(call, 'f') ? [{ name: 'e', value: { text, code } }] : []),
  ]
  // A variable may hold -i. Only code around the call looks at the operands again.
  const around = isOnWindows && files.some(mayBeOption) ? (head: string): string => `${head} -- "$@"` : undefined
  const fit = { options, operands: files, around }
  const isKept = circumstances.isKept || (script?.writesFile ?? false)
  if (lists) return { ...fit, around: (head) => `${head}${isOnWindows ? ' -b' : ''} -- "$@" | __dsh_spell_bytes` }
  if (!isOnWindows && has(call, 'i') && script?.hasRange) return { ...fit, around: fileByFile }
  if (!isOnWindows) return script?.isChanged || has(call, 'b s') ? fit : undefined
  if (has(call, 'i')) return inPlace(call, fit, source, script ?? { isPlain: false })
  const binary = { ...fit, options: [option('b'), ...options] }
  if (NAMES_CR.test(source)) return binary
  if (isKept && script?.hasEnd && files.length > 0) return { ...fit, wrapper: '__dsh_as_lf -b', needsFiles: true }
  // A script that quits may be given input with no end.
  if (isKept && script?.hasEnd && !script.letters.includes('q'))
    return { ...fit, around: (head) => `__dsh_with_files __dsh_as_lf -b ${head} /dev/stdin` }
  return isKept || has(call, 'b') ? binary : script?.isChanged || around ? fit : undefined
}

/** For -z. BusyBox's is given each record as a line, in which another byte stands for a line break. */
function byRecords(call: ToolCall, source: string, script: Script | undefined, files: Value[]): Fit {
  const [first, ...others] = files
  const isOneInput = others.length === 0 && (!first || isOneWord(first))
  if (!script?.onlyEdits || has(call, 'n') || !(isOneInput || has(call, 'i')))
    throw new Refusal('here `sed -z` cannot do this. To work across lines, begin the script with `:a;$!{N;ba};`')
  const lineBreak = fromByte(0xff)
  const text = `s/${lineBreak}/\\n/g\nt__dsh_start\n:__dsh_start\n${script.text}s/\\n/${lineBreak}/g`
  const fit = { options: [...given(call, 'E r'), option('b'), option('e', text)], operands: files }
  const edit = (head: string): string => inSteps(call, source, script, `__dsh_edit_records ${shellWord(head)} "$@"`)
  return { ...fit, around: has(call, 'i') ? edit : (head) => `__dsh_on_copy ${shellWord(edit(head))} "$@"` }
}

/** For GNU's sed on Windows, which drops the CR of each line as it reads it. */
export function gnuSedInPlace(call: ToolCall): Fit | undefined {
  if (has(call, 'b')) return undefined
  const { texts, files } = scriptOf(call)
  const source = texts.join('\n')
  const options = [...except(call, 'e i'), ...(source || !has(call, 'f') ? [option('e', source)] : [])]
  return inPlace(call, { options, operands: files }, source, { isPlain: !has(call, 'f') && !MAY_CUT.test(source) })
}

function inPlace(
  call: ToolCall,
  fit: Fit,
  source: string,
  script: { isPlain: boolean; hasRange?: boolean; hasEnd?: boolean },
): Fit {
  const warning = script.hasEnd && !NAMES_CR.test(source) ? '__dsh_note_missed_ends "$@"; ' : ''
  const code = (head: string): string =>
    warning + (script.hasRange ? fileByFile(`${head} -b -i`) : `${head} -b -i -- "$@"`)
  return { ...fit, around: (head) => inSteps(call, source, script, code(head)) }
}

/** A script that names the CR gets to see it. One that cannot cut a character needs no check afterwards. */
function inSteps(call: ToolCall, source: string, { isPlain }: { isPlain: boolean }, code: string): string {
  const suffix = textOf(given(call, 'i').at(-1)?.value)
  if (/[*/]/.test(suffix)) throw new Refusal('here a backup of `sed -i` takes only a plain suffix, as in `-i.bak`')
  const steps = `${NAMES_CR.test(source) ? '' : 'ends'},${isPlain ? '' : 'check'}`
  return `__dsh_in_place ${steps} ${shellWord(suffix)} ${shellWord(code)} "$@"`
}

/** BusyBox's would carry an open range into the next file. */
function fileByFile(head: string): string {
  return `__dsh_status=0; for __dsh_file; do ${head} -- "$__dsh_file" || __dsh_status=$?; done; [ $__dsh_status = 0 ]`
}
