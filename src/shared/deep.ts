/** Only a conversation in deep mode has this command, which is how the page tells that it is one. */
export const RESET_COMMAND = 'deep-ptc-reset-tools'
