import type { SyntaxNode } from 'unbash'
import { literalOf, parseCommand, wordsOf, type Syntax } from './syntax.ts'

const JUMP = /\b(?:break|continue)\b/
const NO_EXEC = /\bset\s[^;&|\n]{0,40}(?:-[a-zA-Z]{0,12}n|noexec)/
const LOOPS = new Set(['For', 'ArithmeticFor', 'While', 'Select'])
const RUNS_ITS_ARGUMENTS = new Set(['eval', 'builtin', 'command', 'trap', 'alias'])

/**
 * Whether the command may upset a loop around it. A `break` or `continue` may count more loops than the command has, and
 * after a syntax error under `set -n` bash never leaves one.
 */
export async function mayUpsetLoops(command: string): Promise<boolean> {
  if (NO_EXEC.test(command)) return true
  if (!JUMP.test(command)) return false
  const syntax = await parseCommand(command)
  return !syntax || hasStrayJump(syntax, syntax.script, 0)
}

function hasStrayJump(syntax: Syntax, root: SyntaxNode, depth: number): boolean {
  const isInnerLoop = (node: SyntaxNode): boolean => node !== root && LOOPS.has(node.type)
  return syntax
    .nodesOf(root, (node) => !isInnerLoop(node))
    .some((node) => (isInnerLoop(node) ? hasStrayJump(syntax, node, depth + 1) : loopsLeftBy(node) > depth))
}

function loopsLeftBy(node: SyntaxNode): number {
  if (node.type !== 'Command') return 0
  const words = wordsOf(node)
  const name = literalOf(words[0]) ?? ''
  if (name === 'break' || name === 'continue') {
    const count = words[1] ? Number(literalOf(words[1])) : 1
    // `break 0` is an error that leaves every loop.
    return count > 0 ? count : Infinity
  }
  return RUNS_ITS_ARGUMENTS.has(name) && words.some(({ text }) => JUMP.test(text)) ? Infinity : 0
}
