// Times of day as text, and as minutes since midnight.

/** @param {string} text */
export function parse(text) {
  const [hours, minutes] = text.split(":").map(Number);
  return hours * 60 + minutes;
}

/** @param {number} minutes */
export function show(minutes) {
  const parts = [Math.floor(minutes / 60) % 24, minutes % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}
