// Prints the project's files that each TypeScript or JavaScript file imports, by the compiler's own
// parser and resolver.
//
// Usage: node scripts/imports/typescript_imports.cjs FOLDER
// NODE_PATH must lead to TypeScript 5. A workspace needs the links to its packages in node_modules.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const root = fs.realpathSync(process.argv[2]);
const listing = execFileSync("git", ["ls-files", "-z"], { cwd: root, encoding: "utf8", maxBuffer: 1 << 28 });
const files = new Set(listing.split("\0").filter((name) => /\.[cm]?[jt]sx?$/.test(name) && !/(^|\/)\./.test(name)));

const configs = new Map();

function optionsFor(file) {
  const config = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  if (!configs.has(config)) {
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
    const parsed = config && ts.getParsedCommandLineOfConfigFile(config, undefined, host);
    // A configuration may leave the mode to a published base, which is not installed here.
    const bundler = { moduleResolution: ts.ModuleResolutionKind.Bundler, module: ts.ModuleKind.ESNext };
    const options = parsed?.options ?? {};
    const hasMode = options.module !== undefined || options.moduleResolution !== undefined;
    configs.set(config, { ...(hasMode ? {} : bundler), ...options, allowJs: true });
  }
  return configs.get(config);
}

function specifierOf(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (ts.isImportTypeNode(node)) return node.argument.literal;
  if (ts.isCallExpression(node) && ["import", "require"].includes(node.expression.getText())) {
    return node.arguments[0];
  }
  return undefined;
}

function importsOf(name) {
  const file = path.join(root, name);
  const options = optionsFor(file);
  const impliedNodeFormat = ts.getImpliedNodeFormatForFile(file, undefined, ts.sys, options);
  const settings = { languageVersion: ts.ScriptTarget.Latest, impliedNodeFormat };
  const source = ts.createSourceFile(file, fs.readFileSync(file, "utf8"), settings, true);
  const imports = new Set();
  const visit = (node) => {
    const specifier = specifierOf(node);
    if (specifier && ts.isStringLiteralLike(specifier)) {
      const mode = ts.getModeForUsageLocation(source, specifier, options);
      const found = ts.resolveModuleName(specifier.text, file, options, ts.sys, undefined, undefined, mode);
      if (found.resolvedModule) imports.add(path.relative(root, found.resolvedModule.resolvedFileName));
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return [...imports].filter((other) => files.has(other) && other !== name).sort();
}

console.log(JSON.stringify([...files].map((name) => ({ files: [name], imports: importsOf(name) }))));
