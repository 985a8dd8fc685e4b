import type { ShellCheck } from '../../shared/shell.ts'
import type { DiscoveryService, ShellChoice } from './discovery-service.ts'

/** `choose`, for callers that can wait for the slow probes. */
export async function settledChoice(discovery: DiscoveryService, choice: ShellChoice): Promise<ShellCheck> {
  await (choice.dialect === 'wsl' ? discovery.wslDistributions() : discovery.list())
  return discovery.choose(choice)
}
