use crate::testing::{describe, file, graph, imports, module, used_symbols};

#[test]
fn reads_symbols() {
    let module = module(
        "Port.java",
        "/*
 * Copyright (C) 2020 Ada
 *
 * Licensed under the Apache License, Version 2.0.
 */
package sea;

/** A port. */
// A remark.
@Deprecated
public class Port<T> extends Base {
  public static final int LIMIT = 3;
  private int size;
  protected Port() {}
  @Override public void add(final List<T> ships) throws Full {}
  public void add(int size, String... names) {}
  private enum Side { LEFT; public void flip() {} }
  public interface Berth { boolean isFree(); }
  record Slot(int hour) {}
}
",
    );
    assert_eq!(module.doc, "A port.");
    assert_eq!(
        describe(&module),
        [
            "+Port class: public class Port<T> extends Base // A port.",
            "+Port.LIMIT variable: public static final int LIMIT",
            "~Port.Port method: protected Port()",
            "+Port.add(List<T>) method: public void add(final List<T> ships) throws Full",
            "+Port.add(int, String...) method: public void add(int size, String... names)",
            "-Port.Side enum: private enum Side",
            "-Port.Side.flip method: public void flip()",
            "+Port.Berth interface: public interface Berth",
            "+Port.Berth.isFree method: boolean isFree()",
            "~Port.Slot class: record Slot(int hour)",
        ]
    );
}

#[test]
fn follows_every_way_to_name_a_type() {
    let graph = graph(&[
        (
            "src/app/Main.java",
            "package app;
            import java.util.List; import sea.Port.Berth; import land.*;
            import static sea.Tides.high; import static sea.Winds.*;
            class Main<Unused> {
                List<Road> f(Unused u) { Helper.run(NORTH); return new sea.Ship(); }
            }",
        ),
        ("src/app/Helper.java", "package app; class Helper {}"),
        ("src/app/List.java", "package app; class List {}"),
        ("src/app/Unused.java", "package app; class Unused {}"),
        ("src/land/Road.java", "package land; public class Road {}"),
        (
            "src/land/Helper.java",
            "package land; public class Helper {}",
        ),
        (
            "src/sea/Port.java",
            "package sea; public class Port { public class Berth {} }",
        ),
        ("src/sea/Ship.java", "package sea; public class Ship {}"),
        (
            "src/sea/Tides.java",
            "package sea; public class Tides { public static void high() {} }",
        ),
        (
            "src/sea/Winds.java",
            "package sea; public class Winds { public static int NORTH; }",
        ),
    ]);
    assert_eq!(
        used_symbols(&graph, "src/app/Main.java"),
        [
            "src/app/Helper.java#Helper",
            "src/land/Road.java#Road",
            "src/sea/Port.java#Port.Berth",
            "src/sea/Ship.java#Ship",
            "src/sea/Tides.java#Tides.high",
            "src/sea/Winds.java#Winds",
            "src/sea/Winds.java#Winds.NORTH",
        ]
    );
    assert_eq!(file(&graph, "src/app/Main.java").name, "app.Main");
}

#[test]
fn a_type_that_exists_twice_is_the_nearer_one_or_none() {
    let user = "package use; import sea.Port; class User {}";
    let port = "package sea; public class Port {}";
    let graph = graph(&[
        ("a/Port.java", port),
        ("b/Port.java", port),
        ("a/User.java", user),
        ("c/User.java", user),
    ]);
    assert_eq!(imports(&graph, "a/User.java"), ["a/Port.java"]);
    assert_eq!(imports(&graph, "c/User.java"), [""; 0]);
}
