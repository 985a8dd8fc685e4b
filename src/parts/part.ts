import type { InjectionToken } from 'tsyringe'
import type { Feature } from '../services/scope/feature.ts'

export type ServiceClass<Service = object> = Extract<InjectionToken<Service>, new () => unknown>

/** A class, under its own name or under one of the public tokens. */
export type Registration = ServiceClass | readonly [token: string, service: ServiceClass]

/** One area of the plugin, as the container sees it. A feature need not be listed as a service too. */
export interface Part {
  /** One of each for the plugin. */
  services?: Registration[]
  /** One of each for every agent. */
  agentServices?: Registration[]
  /** Attached at load, in order. One that fails does not stop the others. */
  features?: ServiceClass<Feature>[]
  /** Attached to every agent, in order. One that fails undoes them all. */
  agentFeatures?: ServiceClass<Feature>[]
}
