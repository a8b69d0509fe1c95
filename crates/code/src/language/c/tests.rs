use crate::testing::{describe, graph, imports, module, used_symbols};

#[test]
fn reads_c() {
    let module = module(
        "port.c",
        "/* Ports.
 *
 * Copyright (c) 2020 Ada
 *
 * THE SOFTWARE IS PROVIDED WITHOUT WARRANTY.
 */
#include <stdio.h>
#define MAX(a, b) /* larger */ \\
  ((a) > (b) ? (a) : (b))
/* Counts. */
static int count(void);
typedef struct { int size; } berth;
typedef struct port { int size; } port_t;
typedef void (*callback)(int);
int limit = 3;
int count(void) { int local; }
const char *port_name(port_t *port) { return 0; }
",
    );
    assert_eq!(module.doc, "Ports.");
    assert_eq!(
        describe(&module),
        [
            "-MAX macro: #define MAX(a, b)",
            "+berth struct: typedef struct berth",
            "+port struct: typedef struct port",
            "+port_t type: typedef port_t",
            "+callback type: typedef void (*callback)(int)",
            "+limit variable: int limit",
            "-count function: int count(void) // Counts.",
            "+port_name function: const char *port_name(port_t *port)",
        ]
    );
}

#[test]
fn reads_a_header_despite_its_macros() {
    let module = module(
        "port.h",
        "#ifndef PORT_H
#define PORT_H
#ifdef __cplusplus
extern \"C\" {
#endif
/** Opens. */
FERRY_API int port_open(const char *name);
static inline int port_size(void) { return 1; }
#ifdef __cplusplus
}
#endif
namespace sea::deep {
template <class T> class FERRY_EXPORT Queue : public Base {
  void grow();
 public:
  Queue();
  void push(const T &item, int times = 1);
  void push(T &&item);
  T top() const;
  T top();
  explicit operator bool() const;
  int size;
};
template <class T> void Queue<T>::grow() {}
namespace { int hidden; }
using Line = Queue<int>;
}
#endif
",
    );
    assert_eq!(
        describe(&module),
        [
            "+port_open function: int port_open(const char *name) // Opens.",
            "+port_size function: static inline int port_size(void)",
            "+sea.deep.Queue class: template <class T> class Queue : public Base",
            "+sea.deep.Queue.Queue method: Queue()",
            "+sea.deep.Queue.push(const T&, int) method: void push(const T &item, int times = 1)",
            "+sea.deep.Queue.push(T&&) method: void push(T &&item)",
            "+sea.deep.Queue.top(const) method: T top() const",
            "+sea.deep.Queue.top() method: T top()",
            "+sea.deep.Queue.operator bool method: explicit operator bool() const",
            "-sea.deep.Queue.grow method: template <class T> void Queue<T>::grow()",
            "-sea.deep.hidden variable: int hidden",
            "+sea.deep.Line type: using Line = Queue<int>",
        ]
    );
}

#[test]
fn finds_headers_and_the_definitions_behind_them() {
    let graph = graph(&[
        (
            "CMakeLists.txt",
            "target_include_directories(other PUBLIC ${PROJECT_SOURCE_DIR}/api)",
        ),
        ("tools/Makefile", "CFLAGS = -O2 -I../shared"),
        ("api/ferry.h", "#include \"ferry/port.h\"\n"),
        (
            "include/ferry/port.h",
            "int port_open(void);\nint port_close(void);\n",
        ),
        ("shared/rope.h", ""),
        ("other/string.h", ""),
        (
            "src/port.c",
            "#include <ferry/port.h>\nint port_open(void) { return 0; }\n",
        ),
        ("src/own.h", ""),
        ("src/time.h", ""),
        (
            "src/main.c",
            "#include <ferry.h>\n#include \"own.h\"\n#include <rope.h>\n\
            #include <string.h>\n#include <time.h>\nint main(void) { port_open(); }\n",
        ),
    ]);
    assert_eq!(
        imports(&graph, "src/main.c"),
        ["api/ferry.h", "shared/rope.h", "src/own.h"]
    );
    assert_eq!(
        used_symbols(&graph, "src/main.c"),
        ["include/ferry/port.h#port_open", "src/port.c#port_open"]
    );
}

#[test]
fn a_header_that_two_folders_offer_is_left_out() {
    let graph = graph(&[
        ("a/include/config.h", ""),
        ("b/include/config.h", ""),
        ("c/main.c", "#include \"config.h\"\n"),
    ]);
    assert_eq!(imports(&graph, "c/main.c"), [""; 0]);
}
