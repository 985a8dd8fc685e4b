// Where DSH's file tools take paths.
import { isRecord } from '../base/unknown.ts'

export type Translate = (path: string) => Promise<string>
type Rewrite = (value: unknown, translate: Translate) => Promise<unknown>

const PATCH_HEADER = /^(\s*)(\*\*\* (Add File|Delete File|Update File|Move to): )(.*\S)(\s*)$/s

const path: Rewrite = async (value, translate) => (typeof value === 'string' ? translate(value) : value)

/** A value of the wrong type passes unchanged, for the tool itself to refuse. */
export const PATH_ARGUMENTS: ReadonlyMap<string, Rewrite> = new Map([
  ...['read', 'read_image', 'write', 'edit'].map((tool) => [tool, field('file_path', path)] as const),
  ...['glob', 'grep', 'str_replace_editor'].map((tool) => [tool, field('path', path)] as const),
  ...['render', 'convert', 'recalculate']
    .flatMap((action) => [`document_${action}`, `office_${action}`])
    .map((tool) => [tool, field('input', path)] as const),
  ['apply_patch', field('input', patch)],
  ['present', field('files', each(field('path', path)))],
  ['working_directory', field('cd', path)],
])

// Copies are frozen, as DSH freezes the arguments that they stand in for.

function field(name: string, rewrite: Rewrite): Rewrite {
  return async (value, translate) =>
    isRecord(value) && name in value
      ? Object.freeze({ ...value, [name]: await rewrite(value[name], translate) })
      : value
}

function each(rewrite: Rewrite): Rewrite {
  return async (value, translate) =>
    Array.isArray(value) ? Object.freeze(await Promise.all(value.map((item) => rewrite(item, translate)))) : value
}

async function patch(value: unknown, translate: Translate): Promise<unknown> {
  if (typeof value !== 'string') return value
  const lines = value.split('\n')
  let isInUpdate = false
  for (const [index, line] of lines.entries()) {
    const [, indent, header, operation, file, end] = PATCH_HEADER.exec(line) ?? []
    // A header may be indented, except inside an update, where such a line is the file's own text.
    if (!file || (indent && isInUpdate)) continue
    isInUpdate = operation === 'Update File' || operation === 'Move to'
    lines[index] = `${indent}${header}${await translate(file)}${end}`
  }
  return lines.join('\n')
}
