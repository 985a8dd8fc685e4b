import type { AnyNode, CallExpression, Identifier, Node, Pattern, Program } from 'acorn'
import { fullAncestor } from 'acorn-walk'

export interface Binding {
  /** What it was declared as. A parameter has no value. */
  value?: AnyNode
  /** Set for `const { key: name } = value`. */
  key?: string
  isReassigned: boolean
}

const BRANCHES = /^(?:IfStatement|SwitchStatement|ConditionalExpression|LogicalExpression)$/
const BLOCK_SCOPES = /^(?:BlockStatement|StaticBlock|SwitchStatement|For(?:In|Of)?Statement|Program)$/

/** What each name in a program refers to, and the calls that the program makes. */
export class Bindings {
  readonly calls: CallExpression[] = []
  /** The functions that hold a branch. */
  readonly branching = new Set<Node>()
  private readonly parents = new Map<Node, Node | undefined>()
  private readonly scopes = new Map<Node, Map<string, Binding>>()
  private readonly callsByFunction = new Map<Node, CallExpression[]>()

  constructor(program: Program) {
    const assigned: Identifier[] = []
    fullAncestor(program, (node, _state, ancestors) => {
      this.parents.set(node, ancestors.at(-2))
      this.read(node, ancestors, assigned)
    })
    for (const name of assigned) {
      const binding = this.of(name)
      if (binding) binding.isReassigned = true
    }
  }

  /** A global has none. */
  of(identifier: Identifier): Binding | undefined {
    for (let node: Node | undefined = identifier; node; node = this.parents.get(node)) {
      const binding = this.scopes.get(node)?.get(identifier.name)
      if (binding) return binding
    }
    return undefined
  }

  /** The declared value of a name that never changes. A name is never defined by itself or by a later one. */
  valueAt(identifier: Identifier): AnyNode | undefined {
    const binding = this.of(identifier)
    const value = binding?.isReassigned ? undefined : binding?.value
    return value && ('params' in value || value.end <= identifier.start) ? value : undefined
  }

  callsIn(helper: Node): CallExpression[] {
    const calls =
      this.callsByFunction.get(helper) ??
      this.calls.filter((call) => call.start >= helper.start && call.end <= helper.end)
    this.callsByFunction.set(helper, calls)
    return calls
  }

  private read(node: AnyNode, ancestors: AnyNode[], assigned: Identifier[]): void {
    if (node.type === 'CallExpression') this.calls.push(node)
    if (BRANCHES.test(node.type)) for (const outer of ancestors) if ('params' in outer) this.branching.add(outer)
    if ('params' in node) for (const parameter of node.params) this.declare(node, parameter)
    if (node.type === 'CatchClause' && node.param) this.declare(node, node.param)
    if (node.type === 'FunctionDeclaration' && node.id) this.declare(nearestBlock(ancestors), node.id, node)
    if (node.type === 'VariableDeclaration') {
      const scope = node.kind === 'var' ? ancestors.findLast((outer) => 'params' in outer) : nearestBlock(ancestors)
      for (const { id, init } of node.declarations) this.declare(scope, id, init ?? undefined)
    }
    if (node.type === 'UpdateExpression') assigned.push(...namesIn(node.argument))
    if (node.type === 'AssignmentExpression' || node.type === 'ForOfStatement' || node.type === 'ForInStatement')
      assigned.push(...namesIn(node.left))
  }

  private declare(scope: Node | undefined, pattern: Pattern, value?: AnyNode): void {
    if (!scope) return
    const names = this.scopes.get(scope) ?? new Map<string, Binding>()
    this.scopes.set(scope, names)
    for (const identifier of namesIn(pattern)) {
      const key = keyOf(pattern, identifier)
      const hasValue = identifier === pattern || key !== undefined
      names.set(identifier.name, { value: hasValue ? value : undefined, key, isReassigned: names.has(identifier.name) })
    }
  }
}

function nearestBlock(ancestors: AnyNode[]): AnyNode | undefined {
  return ancestors.findLast(({ type }) => BLOCK_SCOPES.test(type))
}

function keyOf(pattern: Pattern, identifier: Identifier): string | undefined {
  for (const property of pattern.type === 'ObjectPattern' ? pattern.properties : []) {
    if (property.type !== 'Property' || property.value !== identifier || property.computed) continue
    if (property.key.type === 'Identifier') return property.key.name
  }
  return undefined
}

function namesIn(node: AnyNode | null): Identifier[] {
  switch (node?.type) {
    case 'Identifier':
      return [node]
    case 'AssignmentPattern':
      return namesIn(node.left)
    case 'RestElement':
      return namesIn(node.argument)
    case 'ArrayPattern':
      return node.elements.flatMap(namesIn)
    case 'ObjectPattern':
      return node.properties.flatMap((property) => namesIn(property.type === 'Property' ? property.value : property))
    default:
      return []
  }
}
