import { isDeepStrictEqual } from 'node:util'

const ANNOTATIONS = ['description', 'title', 'default', 'examples']
const KEYWORDS = ['type', 'oneOf', 'properties', 'required', 'additionalProperties', 'items', 'enum', 'const']

const TYPES: Record<string, (value: any) => boolean> = {
  string: (value) => typeof value === 'string',
  number: (value) => typeof value === 'number',
  integer: Number.isInteger,
  boolean: (value) => typeof value === 'boolean',
  null: (value) => value === null,
  array: Array.isArray,
  object: (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
}

/** Throws unless `schema` keeps to the subset of JSON Schema that DSH accepts. */
export function assertSupportedSchema(schema: any, path: string) {
  const problem = schemaProblem(schema)
  if (problem) throw new Error(`unsupported JSON schema: ${path} ${problem}`)
  for (const [key, child] of Object.entries(schema.properties ?? {})) assertSupportedSchema(child, `${path}.${key}`)
  for (const branch of schema.oneOf ?? []) assertSupportedSchema(branch, `${path}.oneOf`)
  if (schema.items) assertSupportedSchema(schema.items, `${path}.items`)
}

function schemaProblem(schema: any) {
  if (!TYPES.object(schema)) return 'is not an object'
  const { type, oneOf, required = [], properties = {}, additionalProperties = true } = schema
  const stray = Object.keys(schema).find((key) => ![...KEYWORDS, ...ANNOTATIONS].includes(key))
  if (stray) return `uses "${stray}"`
  if (type !== undefined && (typeof type !== 'string' || !TYPES[type])) return 'needs one known type'
  if (oneOf && (type !== undefined || oneOf.length < 2)) return 'needs two or more oneOf branches and no type'
  if (!Array.isArray(required) || required.some((key) => !(key in properties))) return 'must require declared names'
  if (typeof additionalProperties !== 'boolean') return 'needs a boolean additionalProperties'
}

export function violations(schema: any, value: any, path = 'value'): string[] {
  if (schema.oneOf) {
    const matches = schema.oneOf.filter((branch: any) => violations(branch, value).length === 0).length
    return matches === 1 ? [] : [`${path} matches ${matches} oneOf branches`]
  }
  if (schema.type && !TYPES[schema.type](value)) return [`${path} is not of type ${schema.type}`]
  if ('const' in schema && value !== schema.const) return [`${path} is not ${schema.const}`]
  if (schema.enum && !schema.enum.includes(value)) return [`${path} is not in the enum`]
  if (schema.items) return value.flatMap((item: unknown) => violations(schema.items, item, `${path}[]`))
  if (schema.type !== 'object') return []
  const missing = (schema.required ?? []).filter((key: string) => !(key in value))
  const wrong = Object.entries(value).flatMap(([key, child]) => {
    if (schema.properties?.[key]) return violations(schema.properties[key], child, `${path}.${key}`)
    return schema.additionalProperties === false ? [`${path}.${key} is not declared`] : []
  })
  return [...missing.map((key: string) => `${path}.${key} is missing`), ...wrong]
}

/** A deeply frozen copy. Throws for anything JSON would change, such as a property set to `undefined`. */
export function frozenJson<T>(value: T, label = 'value'): T {
  const text = JSON.stringify(value)
  const copy = text && JSON.parse(text, (_key, child) => Object.freeze(child))
  if (text === undefined || !isDeepStrictEqual(copy, value)) throw new Error(`${label} is not lossless JSON`)
  return copy
}
