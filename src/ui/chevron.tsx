import type { ReactNode } from 'react'

export function Chevron(): ReactNode {
  return (
    <svg className="ssw-chevron" width="14" height="14" viewBox="0 0 14 14" aria-hidden="true">
      <path d="m2.75 5 4.25 4.25L11.25 5" fill="none" stroke="currentColor" strokeWidth="1.2" strokeLinejoin="round" />
    </svg>
  )
}
