/** Records approval requests, and answers them in the user's place for the agents that have an answer set. */
export function approvalOperations(ctx) {
  const answers = new Map<string, string>()
  const asked: any[] = []

  function onRequest({ agent, signal: _signal, ...request }, next) {
    asked.push({ id: agent.id, request })
    const answer = answers.get(agent.id) ?? 'ask-user'
    return answer === 'ask-user' ? next() : Promise.resolve(answer)
  }
  ctx.on('approval/request', onRequest, { prepend: true })

  return {
    answerApprovals: ({ id, answer }) => void answers.set(id, answer),
    approvals: ({ id }) => asked.filter((entry) => entry.id === id).map(({ request }) => request),
  }
}
