// Loaded into each node.exe that a test starts in the lab.
const fs = require('node:fs')
const { syncBuiltinESMExports } = require('node:module')

// Wine drops or rewrites some Linux variables, PATH and TEMP among them, so a test's own arrive here. null removes one.
for (const [name, value] of Object.entries(JSON.parse(process.env.LAB_ENV ?? '{}'))) {
  if (value === null) delete process.env[name]
  else process.env[name] = value
}
delete process.env.LAB_ENV

// PowerShell prints nothing without a console, and the lab's Node has none to hand down. This gives a child its own.
if (process.env.LAB_CONSOLE) {
  const { prototype } = require('node:child_process').ChildProcess
  const { spawn } = prototype
  prototype.spawn = function (options) {
    return spawn.call(this, { ...options, windowsHide: true })
  }
}

// Wine 10 has no junctions, so DSH's links to its own packages are skipped. Scratch homes lie inside DSH's
// install folder, where Node finds those packages anyway.
const { symlinkSync } = fs
fs.symlinkSync = (target, path, type) => {
  if (!String(path).includes('\\profiles\\node_modules\\')) symlinkSync(target, path, type)
}
syncBuiltinESMExports()

const [, script = ''] = process.argv
if (require('node:worker_threads').isMainThread && script.endsWith('\\@deepseek-ai\\dsh\\lib\\bin.js'))
  require('./sandbox.cjs').imitateSandbox(script)
