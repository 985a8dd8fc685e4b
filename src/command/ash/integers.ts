// `declare -i` and `local -i`: each assignment to such a variable is arithmetic.
import type { Assignment, SyntaxNode } from 'unbash'
import { ancestorsOf } from '../analysis.ts'
import type { SimpleCall } from '../pass.ts'
import { rangeOf, type Translation } from './translation.ts'

const ADVICE = 'here -i holds only for plain assignments in its own function or script; write `name=$((…))`'
const SETS_BY_NAME = /^(?:read|getopts|mapfile|readarray)$/

/** Returns the assignments that it has translated. */
export function translateIntegers(translation: Translation): Set<SyntaxNode> {
  const { analysis, target } = translation
  const declarations = analysis.calls.filter(({ program }) => /^(?:declare|typeset|local)$/.test(program ?? ''))
  const functionOf = (node: SyntaxNode): SyntaxNode | undefined =>
    ancestorsOf(analysis, node).find(({ type }) => type === 'Function')
  const scopeOf = (call: SimpleCall): SyntaxNode | undefined =>
    hasOption(call, 'g') ? undefined : functionOf(call.node)
  const translated = new Set<SyntaxNode>()

  for (const declaration of declarations.filter((call) => hasOption(call, 'i'))) {
    const [scope, names] = [scopeOf(declaration), namesIn(declaration)]
    if (!scope && !target.isFresh) translation.refuse(declaration.node, ADVICE)
    for (const node of analysis.nodes) {
      const name = nameSetBy(node, names)
      if (!name) continue
      const place = functionOf(node)
      const isHidden = declarations.some((other) => place && scopeOf(other) === place && namesIn(other).includes(name))
      if (place === scope ? node.end <= declaration.node.pos : isHidden || !place) continue
      if (node.type !== 'Assignment' || node.index || node.value.type !== 'Word' || (scope && place !== scope))
        translation.refuse(declaration.node, ADVICE)
      else if (!translated.has(node)) translated.add(inArithmetic(translation, node))
    }
  }
  return translated
}

function inArithmetic(translation: Translation, node: Assignment): Assignment {
  const { name, value, append } = node
  const operand = value.end > value.pos ? `\${${translation.keep(value, rangeOf(value))}:-0}` : '0'
  translation.replace(node, `${name}=$((${append ? `${name} + ` : ''}(${operand})))`)
  return node
}

function nameSetBy(node: SyntaxNode, names: string[]): string | undefined {
  const setsByName =
    node.type === 'Command' && (SETS_BY_NAME.test(node.name?.text ?? '') || node.args[0]?.text === '-v')
  if (setsByName) return node.args.find(({ text }) => names.includes(text))?.text
  const name = node.type === 'Assignment' ? node.name : node.type === 'For' ? node.name.text : ''
  return names.includes(name) ? name : undefined
}

function hasOption({ args }: SimpleCall, letter: string): boolean {
  return args.some(({ text }) => text.startsWith('-') && text.includes(letter))
}

function namesIn({ args }: SimpleCall): string[] {
  return args.flatMap(({ text }) => /^[A-Za-z_]\w*/.exec(text)?.[0] ?? [])
}
