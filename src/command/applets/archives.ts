import { except, given, has, option, Refusal, scriptOf, shellWord, textOf, type Fit, type ToolCall } from './call.ts'
import { standIn } from './stand-ins.ts'

/** BusyBox's gives a new file the present time, and its -f does not let a plain file through. */
export function gzip(call: ToolCall): Fit | undefined {
  if (has(call, 'l')) return { options: [], around: () => '__dsh_list_gzip "$@"' }
  if (call.operands.length === 0) return undefined
  if (has(call, 't')) return has(call, 'v') ? { around: () => '__dsh_test_gzip "$@"' } : undefined
  const unpacks = call.tool !== 'gzip' || has(call, 'd')
  if (call.tool !== 'zcat' && !has(call, 'c'))
    return { around: (code) => `__dsh_keeping_time ${unpacks ? 'unpack' : 'pack'} ${shellWord(code)} "$@"` }
  return unpacks && has(call, 'f') ? { around: () => '__dsh_unpack_or_copy "$@"', needsFiles: true } : undefined
}

/** Grep is fitted when it runs, on one file's text at a time. */
export function zgrep(call: ToolCall): Fit {
  if (has(call, 'r R')) throw new Refusal('zgrep has no -r. Write `find … -exec zgrep … {} +`')
  const { texts, files } = scriptOf(call)
  const options = [...except(call, 'e H h l L'), ...texts.map((text) => option('e', text))]
  const naming = (given(call, 'l L').at(-1) ?? given(call, 'H h').at(-1))?.name ?? 'several'
  return { tool: 'grep', options, operands: files, around: (code) => `__dsh_zgrep ${naming} ${shellWord(code)} "$@"` }
}

/** BusyBox's would write a plain tar under the name of a zip file, and take every name from the folder of the last -C. */
export function tar(call: ToolCall): Fit | undefined {
  const lastFolder = given(call, 'C').at(-1)?.value?.word?.pos ?? -1
  if (has(call, 'c') && call.operands.some(({ word }) => word && word.pos < lastFolder))
    throw new Refusal('here tar takes one -C, before all the names. Copy the files into one folder first')
  const archive = given(call, 'f').at(-1)?.value
  const isZip = /\.zip["']?$/i.test(archive?.text ?? archive?.word?.text ?? '')
  if (isZip && !has(call, 'c')) return { tool: '__dsh_windows_tar' }
  if (isZip && has(call, 'a')) return { tool: '__dsh_windows_tar --options=zip:hdrcharset=UTF-8' }
  if (has(call, 'c') && (has(call, 'J Z lzma') || (has(call, 'a') && /xz\W?$/.test(archive?.word?.text ?? ''))))
    throw new Refusal('here tar compresses only with -z or -j. For xz: python -m tarfile -c a.tar.xz DIR')
  if (has(call, 'null') && has(call, 'T')) return { ...standIn(call), options: except(call, 'null wildcards T') }
  const readsTwice = has(call, 'wildcards') && !has(call, 'c') && call.operands.length > 0
  if (readsTwice && /^-?$/.test(textOf(archive))) throw new Refusal('here --wildcards needs the archive in a file')
  return readsTwice
    ? standIn(call)
    : has(call, 'null wildcards')
      ? { options: except(call, 'null wildcards') }
      : undefined
}
