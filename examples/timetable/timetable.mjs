// Departures of the night ferry.

import { parse, show } from "./clock.mjs";

const SAILINGS = ["21:30", "23:15", "00:45", "02:10"];
const DAY_STARTS = parse("04:00");

/**
 * Times after midnight belong to the evening before.
 * @param {number} minutes
 */
function serviceMinutes(minutes) {
  return minutes < DAY_STARTS ? minutes + 24 * 60 : minutes;
}

function departures() {
  return SAILINGS.map((time) => serviceMinutes(parse(time))).sort((a, b) => a - b);
}

/** @param {string} now */
export function nextDeparture(now) {
  const next = departures().find((minutes) => minutes >= parse(now));
  return next === undefined ? null : show(next);
}
