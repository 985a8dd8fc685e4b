export { DiscoveryService } from './services/discovery/discovery-service.ts'
export { ValidationService } from './services/validation/validation-service.ts'
