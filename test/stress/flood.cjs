// node flood.cjs UNIT_IN_HEX BYTES: repeats the unit, then prints a last line and exits with 3.
const { writeFileSync } = require('node:fs')

const unit = Buffer.from(process.argv[2], 'hex')
const block = Buffer.alloc(unit.length * Math.ceil(2 ** 18 / unit.length), unit)
for (let left = Number(process.argv[3]); left > 0; left -= block.length) writeFileSync(1, block)
writeFileSync(1, '\nthe end\n')
process.exitCode = 3
