import { isRecord } from '../../base/unknown.ts'

export const DEFAULT_PAGE_SIZE = 6
export const MAX_PAGE_SIZE = 8
export const MAX_NAMES = 6
const MAX_QUERY_LENGTH = 1000
const MAX_NAME_LENGTH = 200

export interface Paging {
  page: number
  limit: number
}

export type CatalogRequest =
  ({ action: 'search' | 'skills'; query: string } & Paging) | { action: 'load'; names: string[] }

/** DSH does not check a tool's arguments. */
export function readCatalogRequest(args: unknown): CatalogRequest {
  const { action: written, query, names, page, limit } = isRecord(args) ? args : {}
  const action = typeof written === 'string' ? written.trim().toLowerCase() : written
  if (action === 'load') return { action, names: readNames(names) }
  if (action !== 'search' && action !== 'skills') throw invalid('action', '"search", "load" or "skills"')
  return {
    action,
    query: readQuery(query ?? ''),
    page: readCount('page', page ?? 1),
    limit: Math.min(readCount('limit', limit ?? DEFAULT_PAGE_SIZE), MAX_PAGE_SIZE),
  }
}

function readQuery(query: unknown): string {
  if (typeof query === 'string' && query.length <= MAX_QUERY_LENGTH) return query
  throw invalid('query', `text of at most ${MAX_QUERY_LENGTH} characters`)
}

function readCount(name: string, value: unknown): number {
  const count = typeof value === 'string' ? Number(value) : value
  if (typeof count === 'number' && Number.isInteger(count) && count >= 1) return count
  throw invalid(name, 'a whole number from 1 up')
}

function readNames(value: unknown): string[] {
  const list: unknown = typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value
  const names: unknown[] = Array.isArray(list) ? [...new Set(list)] : []
  if (names.length > MAX_NAMES) throw invalid('names', `at most ${MAX_NAMES} names a call, not ${names.length}`)
  const isName = (name: unknown): name is string => typeof name === 'string' && name.length <= MAX_NAME_LENGTH
  if (names.length > 0 && names.every(isName)) return names
  throw invalid('names', `a list of 1 to ${MAX_NAMES} tool names`)
}

function invalid(name: string, expected: string): Error {
  return new Error(`invalid ${name}: expected ${expected}`)
}
