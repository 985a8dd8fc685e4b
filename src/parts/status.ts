import type { Part } from './part.ts'

export const status: Part = {}
