//! Stack traces and compiler messages, as each language prints them.

use std::sync::LazyLock;

use code::SOURCE_EXTENSIONS;
use regex::Regex;

use super::{pattern, terms::identifiers};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Frame {
    /// As the reporter's machine knew it.
    pub path: String,
    pub line: Option<u32>,
    /// Without its module or class.
    pub function: Option<String>,
    /// The report's next line, in which Python repeats the source.
    pub below: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    InnermostFirst,
    InnermostLast,
}

/// Frames further apart than this belong to different traces. IPython prints source between them.
const MAX_LINES_BETWEEN_FRAMES: usize = 15;

/// The first form that matches a line counts.
static FORMS: LazyLock<[(Order, Regex); 8]> = LazyLock::new(|| {
    use Order::*;
    let path = format!(
        r#"(?<path>[^\s"'`()\[\]<>,]+\.({}))"#,
        SOURCE_EXTENSIONS.join("|")
    );
    [
        // Python, then pytest, then IPython.
        (InnermostLast, r#"File "(?<path>[^"]+)", line (?<line>[0-9]+)(,? in (?<function>\S+))?"#),
        (InnermostLast, r"(?<path>\S+\.py):(?<line>[0-9]+)[:,] in (?<function>[\w.]+)"),
        (InnermostLast, r"(?<path>\S+\.py)c? in (?<function>[\w.<>]+)(\(|\s*$)"),
        // The JVM, perhaps with a module before the package.
        (InnermostFirst, r"at (\S+/)?(?<package>([\w$]+\.)*)[\w$]+\.(?<function>[\w$<>]+)\((?<path>\w+\.\w+):(?<line>[0-9]+)\)"),
        // Node and Chrome, then Firefox and Safari.
        (InnermostFirst, r"at (async |new )?(?<function>\S+) (\[as \S+\] )?\((?<path>.+?):(?<line>[0-9]+):[0-9]+\)"),
        (InnermostFirst, r"^\s*(?<function>[\w$.<>/*]*)@(?<path>\S+?):(?<line>[0-9]+):[0-9]+"),
        // gdb and the sanitizers.
        (InnermostFirst, r"#[0-9]+ +(0x\w+ in )?(?<function>[\w:~]+).* PATH:(?<line>[0-9]+)"),
        // Rust, Go and compilers: `path:12`, or `path(12,5)`.
        (InnermostFirst, r"PATH(\?\S*?)?[:(](?<line>[0-9]+)"),
    ]
    .map(|(order, form)| (order, pattern(&form.replace("PATH", &path))))
});

/// Rust and Go name the function on a line of its own, above the place.
static FUNCTION_ABOVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\s*[0-9]+: +(0x\w+ - )?(?<rust>.+?)(::\{\{closure\}\})*(::h[0-9a-f]{16})?\s*$|^(?<go>\S+?)(\.func[0-9.]+)?\([^()]*\)\s*$",
    )
});

static STARTS_TRACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"Traceback \(|Caused by:|^goroutine [0-9]|panicked at|^\s*#0 "));

/// Each trace in `text`, with its innermost frame first.
pub(super) fn traces(text: &str) -> Vec<Vec<Frame>> {
    let mut traces: Vec<Vec<Frame>> = Vec::new();
    // The line and order of the latest frame, while its trace may still go on.
    let mut latest = None;
    let mut above = "";
    for (number, (line, below)) in text
        .lines()
        .zip(text.lines().skip(1).chain([""]))
        .enumerate()
    {
        if STARTS_TRACE.is_match(line) {
            latest = None;
        }
        if let Some((order, frame)) = frame(line, above, below) {
            let goes_on = latest
                .is_some_and(|(at, same)| same == order && number - at <= MAX_LINES_BETWEEN_FRAMES);
            match traces.last_mut().filter(|_| goes_on) {
                Some(trace) if order == Order::InnermostLast => trace.insert(0, frame),
                Some(trace) => trace.push(frame),
                None => traces.push(vec![frame]),
            }
            latest = Some((number, order));
        }
        above = line;
    }
    traces
}

pub(super) fn is_frame(line: &str) -> bool {
    FORMS.iter().any(|(_, form)| form.is_match(line))
}

fn frame(line: &str, above: &str, below: &str) -> Option<(Order, Frame)> {
    let (order, found) = FORMS
        .iter()
        .find_map(|(order, form)| Some((*order, form.captures(line)?)))?;
    let part = |name| found.name(name).map(|part| part.as_str());
    let function = part("function").or_else(|| {
        let found = FUNCTION_ABOVE.captures(above)?;
        Some(found.name("rust").or(found.name("go"))?.as_str())
    });
    // `<module>`, `<anonymous>` and their like name nothing in the source.
    let function = function
        .filter(|name| !name.ends_with('>'))
        .and_then(|name| identifiers(name).last());
    let frame = Frame {
        path: part("package").unwrap_or_default().replace('.', "/") + part("path")?,
        line: part("line").and_then(|digits| digits.parse().ok()),
        function: function.map(|(_, name)| name.to_owned()),
        below: below.trim().to_owned(),
    };
    Some((order, frame))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        let describe = |frame: &Frame| {
            let function = frame.function.as_deref().unwrap_or("-");
            format!("{} {} {function}", frame.path, frame.line.unwrap_or(0))
        };
        let describe_all =
            |trace: &Vec<Frame>| trace.iter().map(describe).collect::<Vec<_>>().join(", ");
        assert_eq!(
            traces(text).iter().map(describe_all).collect::<Vec<_>>(),
            expected
        );
    }

    #[test]
    fn python() {
        let text = r#"Traceback (most recent call last):
  File "run.py", line 3, in <module>
    main()
  File "C:\Program Files\Lib\site-packages\shop\cart.py", line 41, in total
KeyError: 'vat'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/srv/shop/views.py", line 7, in show"#;
        let first = r"C:\Program Files\Lib\site-packages\shop\cart.py 41 total, run.py 3 -";
        check(text, &[first, "/srv/shop/views.py 7 show"]);
    }

    #[test]
    fn pytest_and_ipython() {
        let text = "tests/test_a.py:9: in test_a\n~/shop/cart.py in total(self)\nFile ~/shop/tax.py:5, in Tax.rate(self)";
        check(
            text,
            &["~/shop/tax.py 5 rate, ~/shop/cart.py 0 total, tests/test_a.py 9 test_a"],
        );
    }

    #[test]
    fn node_and_browsers() {
        let text = "TypeError: Cannot read properties of undefined (reading 'id')
    at Cart.total [as sum] (/app/node_modules/shop/dist/cart.js:10:15)
    at async load (webpack:///./src/load.ts?a1b2:4:2)
    at file:///app/main.mjs:8:1
render@http://localhost:5173/src/Row.tsx?t=17:22:9";
        let expected = "/app/node_modules/shop/dist/cart.js 10 total, webpack:///./src/load.ts?a1b2 4 load, \
            file:///app/main.mjs 8 -, http://localhost:5173/src/Row.tsx?t=17 22 render";
        check(text, &[expected]);
    }

    #[test]
    fn rust() {
        let text = "thread 'main' panicked at src/cart.rs:17:9:
attempt to subtract with overflow
stack backtrace:
   3: shop::cart::Cart::total::{{closure}}::h0123456789abcdef
             at ./src/cart.rs:17:9
   4: <shop::Shop as core::fmt::Display>::fmt
             at ./src/lib.rs:5:1";
        check(
            text,
            &["src/cart.rs 17 -, ./src/cart.rs 17 total, ./src/lib.rs 5 fmt"],
        );
    }

    #[test]
    fn go() {
        let text = "goroutine 1 [running]:
example.org/shop/cart.(*Cart).Total(0x0, {0x4b2, 0x3})
\t/go/pkg/mod/example.org/shop@v1.2.0/cart/cart.go:31 +0x1d
main.main.func1()
\t/app/main.go:9 +0x25";
        check(
            text,
            &["/go/pkg/mod/example.org/shop@v1.2.0/cart/cart.go 31 Total, /app/main.go 9 main"],
        );
    }

    #[test]
    fn java() {
        let text = "java.lang.IllegalStateException: empty
\tat java.base/java.util.Optional.get(Optional.java:143)
\tat org.shop.Cart$Line.<init>(Cart.java:52)
Caused by: java.io.IOException
\tat org.shop.io.Store.load(Store.java:8) ~[shop-1.0.jar:1.0]";
        check(
            text,
            &[
                "java/util/Optional.java 143 get, org/shop/Cart.java 52 -",
                "org/shop/io/Store.java 8 load",
            ],
        );
    }

    #[test]
    fn debuggers_and_sanitizers() {
        let text = "#0  total (cart=0x0) at src/cart.c:12
#1  0x000055555555 in main () at src/main.c:4
    #0 0x4f3a21 in shop::Cart::add(int, char const*) /build/src/cart.cc:88:7";
        check(
            text,
            &[
                "src/cart.c 12 total, src/main.c 4 main",
                "/build/src/cart.cc 88 add",
            ],
        );
    }

    #[test]
    fn compilers() {
        let text = "../cart.c:3:10: error: unknown type\n  --> src/cart.rs:9:5\nsrc/cart.ts(7,2): error TS2322";
        check(text, &["../cart.c 3 -, src/cart.rs 9 -, src/cart.ts 7 -"]);
    }
}
