// The second test fails on purpose: it is the bug that case.json investigates.

import assert from "node:assert";
import test from "node:test";

import { nextDeparture } from "./timetable.mjs";

test("before midnight", () => assert.equal(nextDeparture("23:30"), "00:45"));
test("after midnight", () => assert.equal(nextDeparture("00:20"), "00:45"));
