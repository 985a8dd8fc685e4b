import type { Part } from './part.ts'

export const deepMode: Part = {}
