// Rules for oxlint that keep the layers of src/ apart. docs/architecture.md explains the layers.
import { dirname, relative, resolve, sep } from 'node:path'

const SERVICES = ['validation', 'escalation', 'discovery', 'jobs', 'prompt']
/** Lowest first. A layer imports only from those before it, and the other files at the top of src/ from any. */
const LAYERS = [
  'shared',
  'base',
  'host',
  'settings',
  'command',
  'shell',
  ...SERVICES.map((name) => `services/${name}`),
  'tools',
  'agent',
  'container.ts',
  'diagnostics',
  'deep',
  'root',
]
const HOST_ONLY = { ctx: /./, raw: /agent$/i, find: /host\)?$/i, require: /host\)?$/i }

function layerOf(file) {
  const [first, ...rest] = relative(resolve('src'), file).split(sep)
  if (rest.length === 0) return LAYERS.includes(first) ? first : 'root'
  return first === 'services' ? `services/${rest[0]}` : first
}

function mayImport(from, to) {
  if (from === 'ui' || to === 'ui') return from === to || to === 'shared'
  return LAYERS.includes(to) && LAYERS.indexOf(to) <= LAYERS.indexOf(from)
}

const direction = {
  create(context) {
    const from = layerOf(context.filename)
    function check({ source }) {
      if (!source?.value?.startsWith?.('.')) return
      const to = layerOf(resolve(dirname(context.filename), source.value))
      if (!mayImport(from, to)) context.report({ node: source, message: `${from} must not import from ${to}` })
    }
    const kinds = [
      'ImportDeclaration',
      'ImportExpression',
      'ExportNamedDeclaration',
      'ExportAllDeclaration',
      'TSImportType',
    ]
    return Object.fromEntries(kinds.map((kind) => [kind, check]))
  },
}

const hostOnly = {
  create: (context) => ({
    MemberExpression(node) {
      const { name } = node.property
      if (!Object.hasOwn(HOST_ONLY, name) || ['host', 'ui'].includes(layerOf(context.filename))) return
      if (HOST_ONLY[name].test(context.sourceCode.getText(node.object)))
        context.report({ node, message: `only src/host may touch DSH through .${name}` })
    },
  }),
}

export default { meta: { name: 'layers' }, rules: { direction, 'host-only': hostOnly } }
