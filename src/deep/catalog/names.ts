/** Takes a name as people and models write it: in any case, in quotes, or as `tools.name`. */
export function findByName<Tool extends { name: string }>(tools: Tool[], written: string): Tool | undefined {
  const bare = written.trim().replace(/^["'`](.*)["'`]$/, '$1')
  const loose = bare.replace(/^tools\./, '').toLowerCase()
  return tools.find(({ name }) => name === bare) ?? tools.find(({ name }) => name.toLowerCase() === loose)
}
