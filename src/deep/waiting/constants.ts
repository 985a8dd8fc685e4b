import type { AnyNode } from 'acorn'
import type { Binding, Bindings } from './bindings.ts'

/** The parameters whose values are known in the call that is being followed. */
export type KnownValues = ReadonlyMap<Binding, number>

/** Constants that are each built from two earlier ones would otherwise take exponential time. */
const MAX_STEPS = 200

const OPERATORS: Partial<Record<string, (left: number, right: number) => number>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '**': (left, right) => left ** right,
}

/** The number that an expression certainly has. Nothing of the program is run. */
export function constantValue(root: AnyNode | undefined, bindings: Bindings, known: KnownValues): number | undefined {
  let stepsLeft = MAX_STEPS

  // NaN stands for "not known", and spreads through arithmetic.
  function valueOf(node: AnyNode | undefined): number {
    if (stepsLeft-- <= 0) return NaN
    switch (node?.type) {
      case 'Literal':
        return typeof node.value === 'number' ? node.value : NaN
      case 'BinaryExpression':
        return OPERATORS[node.operator]?.(valueOf(node.left), valueOf(node.right)) ?? NaN
      case 'Identifier': {
        const binding = bindings.of(node)
        if (!binding || binding.isReassigned || binding.key !== undefined) return NaN
        return known.get(binding) ?? valueOf(bindings.valueAt(node))
      }
      default:
        return NaN
    }
  }

  const value = valueOf(root)
  return Number.isNaN(value) ? undefined : value
}
