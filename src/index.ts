export const name = 'shell-switch'
export function apply(): void {}
