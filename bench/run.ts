// Measures the plugin beside its peers in real DSH. docs/performance.md gives the method.
import { writeFileSync } from 'node:fs'
import { availableParallelism, loadavg } from 'node:os'
import { Command, Option } from 'commander'
import { measureFloods } from './floods.ts'
import { measureAgainstPowerShell, measureLinuxCalls, measureWineCalls } from './calls.ts'
import { measureLargeWork } from './large-work.ts'
import { measureLongCommands } from './long-commands.ts'
import { measureLoading, measureScale } from './overhead.ts'
import { chart, table, type Row } from './report.ts'
import { measureTokens } from './tokens.ts'
import { measureWaitFor } from './wait-for.ts'

const GROUPS = {
  calls: measureLinuxCalls,
  wine: measureWineCalls,
  powershell: measureAgainstPowerShell,
  waiting: measureWaitFor,
  floods: measureFloods,
  commands: measureLongCommands,
  large: measureLargeWork,
  scale: measureScale,
  loading: measureLoading,
  tokens: measureTokens,
}

const options = new Command('npm run bench --')
  .addOption(new Option('--only <groups...>', 'measure only these').choices(Object.keys(GROUPS)))
  .option('--chart <file>', 'also draw the ratios as an SVG')
  .parse()
  .opts()

if (process.platform !== 'linux') throw new Error('The benchmark runs on Linux: its peers and its Wine lab are there.')

console.error(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(2)}`)
const rows: Row[] = []
for (const group of options.only ?? Object.keys(GROUPS)) {
  console.error(`Measuring ${group}`)
  rows.push(...(await GROUPS[group]()))
}
console.log(table(rows))
if (options.chart) writeFileSync(options.chart, chart(rows))
