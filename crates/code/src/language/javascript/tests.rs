use crate::testing::{describe, graph, imports, module, used_symbols};

#[test]
fn reads_typescript() {
    let module = module(
        "port.ts",
        r#"/* eslint-disable */
/** @fileoverview Ports. */

import { Base } from "./base";
/** A port. */
// @ts-ignore
@sealed
export abstract class Port<T> extends Base {
  size = 1;
  @logged
  async moor(ship: Ship): Promise<void> {}
  get name() { return ""; }
  set name(value) {}
  private close = (): void => {};
  protected [Symbol.iterator]() {}
  #secret() {}
}
/** Finds. */
export function find(key: number): Port;
export function find(key: unknown) {}
export const open = async (name: string) => {}, LIMIT = 3;
export const { a, b: renamed } = load();
export type Side = "left" | "right";
export const Side = {};
interface Berth { free(): boolean; size: number }
namespace Deck { export enum Level { Top } }
const hidden = 1;
export { Berth as Quay };
export default function () {}
export type * from "./types";
"#,
    );
    assert_eq!(module.doc, "Ports.");
    assert_eq!(
        describe(&module),
        [
            "+Port class: export abstract class Port<T> extends Base // A port.",
            "+Port.moor method: async moor(ship: Ship): Promise<void>",
            "+Port.name method: get name()",
            "+Port.name(setter) method: set name(value)",
            "-Port.close method: private close = (): void",
            "~Port.[Symbol:iterator] method: protected [Symbol.iterator]()",
            "-Port.#secret method: #secret()",
            "+find function: export function find(key: unknown) // Finds.",
            "+open function: export const open = async (name: string)",
            "+LIMIT variable: const LIMIT",
            "+a variable: const a",
            "+renamed variable: const renamed",
            "+Side(type) type: export type Side = \"left\" | \"right\"",
            "+Side(variable) variable: export const Side",
            "+Berth interface: interface Berth",
            "+Berth.free method: free(): boolean",
            "-Deck module: namespace Deck",
            "-Deck.Level enum: export enum Level",
            "-hidden variable: const hidden",
            "+default function: export default function ()",
        ]
    );
}

#[test]
fn reads_commonjs_and_jsx() {
    let text = "const fs = require('fs');\nfunction View() { return <p>it's</p>; }\n\
        View.prototype.render = function (page) {};\nfunction hidden() {}\n\
        module.exports = { View, size: 1, draw(page) {} };\nexports.extra = () => 1;";
    assert_eq!(
        describe(&module("view.jsx", text)),
        [
            "+View function: function View()",
            "+View.render method: View.prototype.render = function (page)",
            "-hidden function: function hidden()",
            "+size variable: size",
            "+draw function: draw(page)",
            "+extra function: exports.extra = ()",
        ]
    );
    let component = module("page.tsx", "export const Page = <T,>(props: T) => <div />;");
    assert_eq!(
        describe(&component),
        ["+Page function: export const Page = <T,>(props: T)"]
    );
}

#[test]
fn follows_barrel_files() {
    let graph = graph(&[
        (
            "lib/index.ts",
            "export * from './ships.js'; export { default as Port } from './port';\n\
            import { high } from './tides'; export { high as flood };
            export * as tides from './tides';\n\
            export * from '.';",
        ),
        ("lib/ships.tsx", "export class Ship {}\nclass Wreck {}"),
        ("lib/port/index.ts", "export default class Harbour {}"),
        (
            "lib/tides.ts",
            "export function high() {}\nexport function low() {}",
        ),
        (
            "app.ts",
            "import { Ship, Wreck, Port, flood, tides } from './lib'; import 'react'; tides.low();",
        ),
    ]);
    assert_eq!(imports(&graph, "app.ts"), ["lib/index.ts"]);
    assert_eq!(
        used_symbols(&graph, "app.ts"),
        [
            "lib/port/index.ts#Harbour",
            "lib/ships.tsx#Ship",
            "lib/tides.ts#high",
            "lib/tides.ts#low"
        ]
    );
}

#[test]
fn follows_require_and_dynamic_imports() {
    let graph = graph(&[
        ("index.js", "module.exports = require('./a');"),
        ("a.js", "exports.one = 1; exports.two = 2;"),
        ("a.d.ts", ""),
        ("b.cjs", "module.exports = function make() {};"),
        ("c.mts", "export const three = 3;"),
        (
            "app.js",
            "const { one } = require('./'); const a = require('./a');
            const b = require('./b.cjs');\n\
            async function f(name) { b(a.two);
            const { three } = await import('./c.mjs'); require(`./${name}`); }",
        ),
    ]);
    assert_eq!(
        imports(&graph, "app.js"),
        ["a.js", "b.cjs", "c.mts", "index.js"]
    );
    assert_eq!(
        used_symbols(&graph, "app.js"),
        ["a.js#one", "a.js#two", "b.cjs#make", "c.mts#three"]
    );
}

#[test]
fn follows_the_paths_of_a_tsconfig() {
    let graph = graph(&[
        (
            "base.json",
            "{ // comment\n\"extends\": \"./app/tsconfig.app.json\", \"compilerOptions\": {\n\
            \"paths\": { \"@/*\": [\"gone/*\", \"./shared/*\"],
            \"@/ui/*\": [\"${configDir}/widgets/*\"], }, } }",
        ),
        (
            "app/tsconfig.json",
            r#"{"files": [], "references": [{"path": "./tsconfig.app.json"}]}"#,
        ),
        (
            "app/tsconfig.app.json",
            r#"{"extends": ["../base"], "include": ["src/**/*"]}"#,
        ),
        (
            "app/src/main.ts",
            "import '@/clock'; import '@/ui/button'; import 'shared/clock';",
        ),
        ("app/widgets/button.tsx", ""),
        ("shared/clock.ts", ""),
        (
            "old/jsconfig.json",
            r#"{"compilerOptions": {"baseUrl": "src"}}"#,
        ),
        ("old/src/a.js", "import 'tools/b'; import '@/clock';"),
        ("old/src/tools/b.js", ""),
    ]);
    assert_eq!(
        imports(&graph, "app/src/main.ts"),
        ["app/widgets/button.tsx", "shared/clock.ts"]
    );
    assert_eq!(imports(&graph, "old/src/a.js"), ["old/src/tools/b.js"]);
}

#[test]
fn finds_the_packages_of_a_workspace() {
    for workspace in [
        (
            "package.json",
            r#"{"workspaces": ["./packages/*", "!packages/react"]}"#,
        ),
        (
            "pnpm-workspace.yaml",
            "packages:\n  - packages/**\n  - '!packages/react'\ncatalog: {}",
        ),
    ] {
        let graph = graph(&[
            workspace,
            (
                "packages/a/package.json",
                r#"{"name": "@sea/a", "exports": {
                ".": {"browser": "./web.ts", "import": "./main.ts"},
                "./tools/*": "./dist/esm/tools/*.js", "./tools/secret": null}}"#,
            ),
            ("packages/a/main.ts", ""),
            ("packages/a/web.ts", ""),
            ("packages/a/src/tools/rope.ts", ""),
            ("packages/a/src/tools/secret.ts", ""),
            (
                "packages/b/package.json",
                r#"{"name": "b", "main": "compiled/start.js"}"#,
            ),
            (
                "packages/b/tsconfig.json",
                r#"{"compilerOptions": {"outDir": "compiled", "rootDir": "code"}}"#,
            ),
            ("packages/b/code/start.ts", ""),
            ("packages/react/package.json", r#"{"name": "react"}"#),
            ("packages/react/index.js", ""),
            ("local/package.json", r#"{"name": "anything"}"#),
            ("local/index.js", ""),
            (
                "app/package.json",
                r##"{"imports": {"#own": "./own.js"}, "dependencies": {"near": "file:../local"}}"##,
            ),
            ("app/own.ts", ""),
            (
                "app/main.ts",
                "import '@sea/a'; import '@sea/a/tools/rope'; import '@sea/a/tools/secret';\n\
                import '@sea/a/web.ts'; import 'b'; import 'react'; import 'near'; import '#own';",
            ),
        ]);
        assert_eq!(
            imports(&graph, "app/main.ts"),
            [
                "app/own.ts",
                "local/index.js",
                "packages/a/main.ts",
                "packages/a/src/tools/rope.ts",
                "packages/b/code/start.ts"
            ]
        );
    }
}
