export const PACKAGE_NAME = 'dsh-shell-switch'
/** The row's id, which is also the settings namespace and the folder under `$DSH_HOME`. */
export const ROW_ID = 'shell-switch'
