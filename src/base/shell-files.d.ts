// The build inlines shell files as text.
declare module '*.sh' {
  const text: string
  export default text
}

declare module '*.zsh' {
  const text: string
  export default text
}
