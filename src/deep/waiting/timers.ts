import { stripTypeScriptTypes } from 'node:module'
import { parse, type AnyNode, type CallExpression, type Function as FunctionNode } from 'acorn'
import { Bindings, type Binding } from './bindings.ts'
import { constantValue, type KnownValues } from './constants.ts'

/** Node fires a longer timer at once. */
const MAX_NODE_DELAY_MS = 2 ** 31 - 1
/** Bounds the work on a program whose helpers call each other. */
const MAX_CALLS_FOLLOWED = 2000
const MAX_HELPER_DEPTH = 4

/** Which argument is the delay. */
const TIMERS = new Map([
  ['setTimeout', 1],
  ['setInterval', 1],
  ['Atomics.wait', 3],
  ['timers.setTimeout', 1],
  ['timers.setInterval', 1],
  ['timers/promises.setTimeout', 0],
  ['timers/promises.setInterval', 0],
  ['timers/promises.scheduler.wait', 0],
])

/** The longest delay that is certain from the program's text alone, or 0. DSH reports a program that does not parse. */
export function longestTimerMs(program: string, language = 'typescript'): number {
  if (language === 'python') return longestPythonSleepMs(program)
  try {
    const source = stripTypeScriptTypes(`async function program() {\n${program}\n}`)
    return longestIn(new Bindings(parse(source, { ecmaVersion: 'latest' })))
  } catch {
    return 0
  }
}

function longestIn(bindings: Bindings): number {
  let longest = 0
  let callsLeft = MAX_CALLS_FOLLOWED

  function inspect(call: CallExpression, known: KnownValues, depth: number): void {
    if (call.arguments.some(({ type }) => type === 'SpreadElement')) return
    const position = TIMERS.get(originOf(call.callee, bindings) ?? '')
    const delay = position === undefined ? undefined : constantValue(call.arguments[position], bindings, known)
    if (delay !== undefined && delay <= MAX_NODE_DELAY_MS) longest = Math.max(longest, delay)

    const helper = depth < MAX_HELPER_DEPTH ? helperOf(call.callee, bindings) : undefined
    const passed = helper && passedValues(call, helper, bindings, known)
    if (!helper || !passed || passed.size === 0 || callsLeft-- <= 0) return
    for (const inner of bindings.callsIn(helper)) inspect(inner, new Map([...known, ...passed]), depth + 1)
  }

  for (const call of bindings.calls) inspect(call, new Map(), 0)
  return longest
}

/** The global or the module export that an expression stands for, such as `timers/promises.setTimeout`. */
function originOf(node: AnyNode | null | undefined, bindings: Bindings): string | undefined {
  const member = (object: string | undefined, key: string): string | undefined =>
    object === 'globalThis' || object === 'global' ? key : object && `${object}.${key}`
  switch (node?.type) {
    case 'AwaitExpression':
      return originOf(node.argument, bindings)
    case 'ImportExpression':
      return node.source.type === 'Literal' ? String(node.source.value).replace(/^node:/, '') : undefined
    case 'MemberExpression':
      return !node.computed && node.property.type === 'Identifier'
        ? member(originOf(node.object, bindings), node.property.name)
        : undefined
    case 'Identifier': {
      const binding = bindings.of(node)
      if (!binding) return node.name
      const origin = originOf(bindings.valueAt(node), bindings)
      return binding.key === undefined ? origin : member(origin, binding.key)
    }
    default:
      return undefined
  }
}

/** The program's own function that is called, such as `sleep`. One that branches may never set its timer. */
function helperOf(callee: AnyNode, bindings: Bindings): FunctionNode | undefined {
  const value = callee.type === 'Identifier' ? bindings.valueAt(callee) : callee
  return value && 'params' in value && !bindings.branching.has(value) ? value : undefined
}

function passedValues(call: CallExpression, helper: FunctionNode, bindings: Bindings, known: KnownValues): KnownValues {
  const passed = new Map<Binding, number>()
  for (const [index, parameter] of helper.params.entries()) {
    const [name, fallback] = parameter.type === 'AssignmentPattern' ? [parameter.left, parameter.right] : [parameter]
    const binding = name.type === 'Identifier' ? bindings.of(name) : undefined
    const value = constantValue(call.arguments[index] ?? fallback, bindings, known)
    if (binding && value !== undefined) passed.set(binding, value)
  }
  return passed
}

/** Only a statement of its own with a plain number, outside strings. */
function longestPythonSleepMs(program: string): number {
  const code = program.replace(/("""|''')[^]*?\1/g, '')
  const sleeps = code.matchAll(/^[ \t]*(?:await +)?(?:time|asyncio)\.sleep\( *(\d+(?:\.\d*)?) *\)/gm)
  return [...sleeps].reduce((longest, [, seconds]) => Math.max(longest, Number(seconds) * 1000), 0)
}
