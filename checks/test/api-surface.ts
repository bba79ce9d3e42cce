import { join } from "node:path";
import ts from "typescript";
import { ROOT } from "./workspaces.js";

const MAX_DEPTH = 6;

/**
 * All that a program can name through a package's declarations, one path each: exports, members, parameters, the
 * fields of options and results, and literal values such as a status.
 */
export function surfaceOf(dir: string, declarations: string): Set<string> {
  const file = join(dir, "dist", "surface.d.ts");
  const options = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
  };
  const program = ts.createProgram([file], options, hostWith(options, file, declarations));
  const checker = program.getTypeChecker();
  const surface = new Set<string>();
  const isOurs = (symbol) =>
    symbol.declarations?.some((node) => !node.getSourceFile().fileName.includes("/node_modules/"));

  function visit(type: ts.Type, path: string, depth: number) {
    surface.add(path);
    if (depth > MAX_DEPTH) return;
    if (type.isUnion()) return type.types.forEach((each) => void visit(each, path, depth));
    if (type.isStringLiteral()) return void surface.add(`${path} = ${type.value}`);
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return;
    for (const inner of checker.getTypeArguments(type as ts.TypeReference))
      visit(inner, `${path}<>`, depth + 1);
    for (const member of type
      .getProperties()
      .filter((symbol) => isOurs(symbol) && !symbol.name.startsWith("#")))
      visit(checker.getTypeOfSymbol(member), `${path}.${member.name}`, depth + 1);
    for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
      for (const [index, parameter] of signature.parameters.entries())
        visit(checker.getTypeOfSymbol(parameter), `${path}(${index})`, depth + 1);
      visit(signature.getReturnType(), `${path}()`, depth + 1);
    }
  }

  for (const exported of checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(file)),
  )) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const isValue = symbol.flags & ts.SymbolFlags.Value;
    visit(
      isValue ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol),
      exported.name,
      0,
    );
  }
  return surface;
}

const parsed = new Map<string, ts.SourceFile>();

/** Serves `text` as `file`, and parses the standard library once for all programs. */
function hostWith(options: ts.CompilerOptions, file: string, text: string): ts.CompilerHost {
  const host = ts.createCompilerHost(options);
  return {
    ...host,
    getSourceFile(name, version) {
      if (name === file) return ts.createSourceFile(name, text, version);
      if (!parsed.has(name)) parsed.set(name, host.getSourceFile(name, version));
      return parsed.get(name);
    },
  };
}
