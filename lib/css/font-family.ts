/** Browsers differ in whether they quote a family's name. */
export const unquoted = (family: string): string => family.replace(/^(["'])(.*)\1$/s, '$2');
