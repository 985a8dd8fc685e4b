export const PACKAGE_NAME = 'dsh-shell-switch'
/** The plugin's command is on nobody's PATH, so a message gives the whole line. */
export const COMMAND_LINE = `dsh plugin --profile web exec ${PACKAGE_NAME}`
/** The row's id, which is also the settings namespace and the folder under `$DSH_HOME`. */
export const ROW_ID = 'shell-switch'
