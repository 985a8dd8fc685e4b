import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../base/unknown.ts'

/**
 * DSH does not check the arguments of a plainly defined tool, which may then crash on bad ones. This reads `type`,
 * `enum`, `required`, `properties` and `items`, and takes any other keyword as met.
 */
export function fitsParameters(value: unknown, schema: unknown): boolean {
  if (!isRecord(schema)) return true
  if (schema.type !== undefined && ![schema.type].flat().some((type) => hasType(value, type))) return false
  if (Array.isArray(schema.enum) && !schema.enum.some((choice) => isDeepStrictEqual(choice, value))) return false
  if (Array.isArray(value)) return value.every((item) => fitsParameters(item, schema.items))
  if (!isRecord(value)) return true
  if (Array.isArray(schema.required) && !schema.required.every((key) => Object.hasOwn(value, key))) return false
  const properties = isRecord(schema.properties) ? schema.properties : {}
  return Object.entries(value).every(([key, inner]) => fitsParameters(inner, properties[key]))
}

function hasType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value)
  if (value === null) return type === 'null'
  return type === (Array.isArray(value) ? 'array' : typeof value)
}
