//! The outline of a small sample in each language, and of texts that are no sound code.

use super::*;

#[track_caller]
fn check(path: &str, text: &str, expected: &[&str]) {
    let describe = |symbol: &Symbol| {
        let Symbol {
            kind,
            name,
            first_line,
            last_line,
            ..
        } = symbol;
        format!("{kind} {name} {first_line}-{last_line}")
    };
    assert_eq!(
        outline(path, text).iter().map(describe).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn rust() {
    let text = "mod other;
const LIMIT: u8 = 1;
struct Queue<T>(T);
impl<T> fmt::Display for &queue::Queue<T> {
    #[inline]
    fn fmt(&self) {
        const LOCAL: u8 = 2;
    }
}
mod inner { trait Pop { fn pop(); } }
macro_rules! push { () => {} }";
    let expected = [
        "variable LIMIT 2-2",
        "struct Queue 3-3",
        "impl Queue 4-9",
        "method Queue.fmt 6-8",
        "module inner 10-10",
        "interface inner.Pop 10-10",
        "method inner.Pop.pop 10-10",
        "macro push 11-11",
    ];
    check("a.rs", text, &expected);
}

#[test]
fn python() {
    let text = "LIMIT = 1
class Queue(Base):
    size = 0
    @cached
    async def pop(self):
        def key(): pass
";
    let text = &text.replace('\n', "\r\n");
    check(
        "a.py",
        text,
        &[
            "variable LIMIT 1-1",
            "class Queue 2-6",
            "method Queue.pop 5-6",
            "function Queue.pop.key 6-6",
        ],
    );
    let method = &outline("a.py", text)[2];
    assert_eq!(method.depth, 1);
    assert_eq!(method.own_name(), "pop");
    assert_eq!(&*method.signature, "async def pop(self):");
}

#[test]
fn javascript() {
    let text = "export const Row = ({ id }) => {
  const local = 1;
  return <b>{id}</b>;
};
class Queue { pop() {} onPush = () => {} }
Queue.prototype.peek = function () {};
const api = { get: () => 1, put() {} };";
    let expected = [
        "function Row 1-4",
        "class Queue 5-5",
        "method Queue.pop 5-5",
        "method Queue.onPush 5-5",
        "method Queue.prototype.peek 6-6",
        "variable api 7-7",
        "function api.get 7-7",
        "method api.put 7-7",
    ];
    check("a.jsx", text, &expected);
}

#[test]
fn typescript() {
    let text = "interface Stack { pop(): void }
type Id = string;
namespace Util { export const cast = <T>(x: unknown) => <T>x; }
abstract class Queue { private onPush = (): void => {} }";
    let expected = [
        "interface Stack 1-1",
        "method Stack.pop 1-1",
        "type Id 2-2",
        "module Util 3-3",
        "function Util.cast 3-3",
        "class Queue 4-4",
        "method Queue.onPush 4-4",
    ];
    check("a.ts", text, &expected);
    check(
        "a.tsx",
        "const Row = (p: Props) => <b>{p.id}</b>;\nenum Side { Left }",
        &["function Row 1-1", "enum Side 2-2"],
    );
}

#[test]
fn go() {
    let text = "package queue
type Queue[T any] struct{}
func (q *Queue[T]) Pop() {
}
func New() { var local int }
";
    check(
        "a.go",
        text,
        &[
            "struct Queue 2-2",
            "method Queue.Pop 3-4",
            "function New 5-5",
        ],
    );
}

#[test]
fn java() {
    let text = "class Queue {
  Queue() {}
  @Override
  public void pop() {
  }
  enum Side { LEFT }
}";
    check(
        "A.java",
        text,
        &[
            "class Queue 1-7",
            "method Queue.Queue 2-2",
            "method Queue.pop 4-5",
            "enum Queue.Side 6-6",
        ],
    );
}

#[test]
fn c() {
    let text = "#define MAX(a, b) a
typedef struct { int (*hook)(int); } queue;
static char *
pop(struct node *n) {
}
int push(void);";
    check(
        "a.c",
        text,
        &[
            "macro MAX 1-1",
            "type queue 2-2",
            "function pop 4-5",
            "function push 6-6",
        ],
    );
}

#[test]
fn cpp() {
    let text = "namespace util {
class Queue { ~Queue(); };
const Item &Queue::pop() {
}
template <class T> T max(T a) {}
}";
    let expected = [
        "module util 1-6",
        "class util.Queue 2-2",
        "method util.Queue.~Queue 2-2",
        "method util.Queue.pop 3-4",
        "function util.max 5-5",
    ];
    check("a.cpp", text, &expected);
}

#[test]
fn other_text_has_no_symbols() {
    check("notes.txt", "def pop(): pass", &[]);
    check("Makefile", "all:", &[]);
}

#[test]
fn a_syntax_error_hides_only_its_own_part() {
    let symbols = outline("a.rs", "fn broken() { let = ; }\nfn sound() {}");
    assert_eq!(symbols.last().unwrap().name, "sound");
}

#[test]
fn gives_up_on_text_that_is_no_code() {
    check(
        "a.java",
        &format!("class A {{}}\n{}", "def ) < \" ; { a ] fn ".repeat(50_000)),
        &[],
    );
}

#[test]
fn deep_nesting_is_cut_off() {
    let text = format!("{}{}", "fn f() {".repeat(20_000), "}".repeat(20_000));
    assert_eq!(outline("a.rs", &text).len(), MAX_DEPTH);
}
