// What the user chose last time. It is kept in cookies, because each run has
// another port, and a browser keeps local storage apart by port.

const YEAR_SECONDS = 365 * 24 * 60 * 60;

/**
 * @param {string} name
 * @param {boolean} otherwise
 */
export function recall(name, otherwise) {
  const cookies = document.cookie.split("; ");
  return cookies.includes(`vblank-${name}=${!otherwise}`) ? !otherwise : otherwise;
}

/**
 * @param {string} name
 * @param {boolean} value
 */
export function remember(name, value) {
  document.cookie = `vblank-${name}=${value}; path=/; max-age=${YEAR_SECONDS}; samesite=strict`;
}
