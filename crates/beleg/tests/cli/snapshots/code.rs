//! `map`.

use super::transcript::pin;

const PORT: &str = "\
\"\"\"Ports and their berths.\"\"\"

class Port:
    def moor(self, ship: str) -> bool: ...
    def _dredge(self): ...
";

#[test]
fn map() {
    pin("map", |transcript| {
        transcript.record("map");

        transcript.write("project/src/sea/__init__.py", "from .port import Port\n");
        transcript.write("project/src/sea/port.py", PORT);
        transcript.write(
            "project/src/sea/ferry.py",
            "from sea import Port\n\ndef sail(to: Port):\n    to.moor('ferry')\n",
        );
        transcript.write("project/tests/test_port.py", "from sea import Port\n");
        transcript.record("map");

        transcript.note("A file does not parse.");
        transcript.write("project/src/sea/tides.py", "def high(): ...\ndef low(:\n");
        transcript.record("map src/sea/tides.py");

        transcript.record("map tests --chars 30");
        transcript.record("map nowhere");
        transcript.record("map ..");
        transcript.record("map --chars 0");
    });
}
