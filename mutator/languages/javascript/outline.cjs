// Prints the outline of each JavaScript or TypeScript file that is named. ../outline/outline.hpp has the format.
"use strict";
const fs = require("node:fs");
const { parse } = require("@babel/parser");

/** @typedef {{type: string, start: number, end: number, [key: string]: any}} Node */
/** @typedef {{function: string, scope: string, inGuard: boolean, isFixed: boolean, skipped?: string}} Context */

const FUNCTIONS = /^(Function|ArrowFunction|ObjectMethod|Class(Private)?Method)/;
const NEVER_RUN = /^(Import|ExportAll|TSInterface|TSTypeAlias|TSEnum|TSDeclare|TSImport|Declare|TypeAlias|Interface)/;
const NOT_CODE = /^(loc|extra|directives|source|implements|.*Comments|.*[tT]ype(Annotation|Parameters|Arguments)?)$/;
const LOGGER = /^(console\.(error|warn|debug|trace)|(this\.)?(log|logger)\.(trace|debug|info|warn|error)|debug)$/;
const SENDERS = /^(evaluate|evaluateHandle|\$+eval|executeScript|addInitScript|waitForFunction)$/;

/** @param {any} value @returns {value is Node} */
const isNode = (value) => typeof value?.type === "string";

/** @param {Node} node @returns {[string, Node][]} */
function children(node) {
  return Object.entries(node)
    .filter(([key]) => !NOT_CODE.test(key) && (key !== "key" || node.computed))
    .filter(([key]) => key !== "attributes" || node.type === "JSXOpeningElement")
    .flatMap(([key, value]) => [value].flat().filter(isNode).map((child) => /** @type {[string, Node]} */ ([key, child])));
}

/** @param {Node} node @returns {boolean} */
function isPure(node) {
  if (node.type === "UnaryExpression") return node.operator === "-" && node.argument.type === "NumericLiteral";
  if (node.type === "MemberExpression") return !node.computed && node.property.name === "length" && isPure(node.object);
  return node.type === "Identifier" || node.type === "NumericLiteral";
}

/**
 * The functions whose text is taken, by name or as nodes. It runs elsewhere, where no runtime is.
 * @param {Node} node @param {Set<string | Node>} found @param {string[]} parameters Each hides a function of its name.
 */
function functionsSentAsText(node, found = new Set(), parameters = []) {
  if (node.params) parameters = [...parameters, ...node.params.flatMap((/** @type {Node} */ one) => one.name ?? [])];
  const variables = node.type === "BlockStatement" ? node.body.flatMap((/** @type {Node} */ one) => one.declarations ?? []) : [];
  for (const { id, init } of variables) if (id.name && !FUNCTIONS.test(init?.type)) parameters = [...parameters, id.name];
  const note = (/** @type {Node | undefined} */ one) =>
    one && !parameters.includes(one.name) && found.add(one.type === "Identifier" ? one.name : one);
  if (node.type === "MemberExpression" && node.property.name === "toString") note(node.object);
  if (node.type === "TemplateLiteral") node.expressions.forEach(note);
  if (node.type === "CallExpression" && (node.callee.name === "String" || SENDERS.test(node.callee.property?.name)))
    node.arguments.forEach(note);
  for (const [, child] of children(node)) functionsSentAsText(child, found, parameters);
  return found;
}

/** @param {Node} node A function or a class. @param {Node} parent @returns {string} */
function nameOf(node, parent) {
  const named = node.id ?? node.key ?? parent.id ?? parent.key ?? parent.left?.property ?? parent.left;
  return named?.name ?? named?.id?.name ?? "";
}

/** @param {Node} node @returns {boolean} */
const holdsReturn = (node) =>
  node.type === "ReturnStatement" || children(node).some(([, child]) => !FUNCTIONS.test(child.type) && holdsReturn(child));

/** By name, whether no function of that name in the file returns. @param {Node} node @param {Node} parent */
function functionsThatEnd(node, parent, /** @type {Map<string, boolean>} */ found = new Map()) {
  if (FUNCTIONS.test(node.type) && node.body) {
    const last = node.body.body?.at?.(-1);
    const [thrown] = last?.type === "ThrowStatement" ? (last.argument.arguments ?? []) : [];
    const isAbstract = /implement|abstract|overrid/i.test(thrown?.value ?? "");
    const exit = last?.expression?.callee;
    const ends = last?.type === "ThrowStatement" ? !isAbstract : exit?.object?.name === "process" && exit.property.name === "exit";
    const isNever = node.returnType?.typeAnnotation.type === "TSNeverKeyword";
    const name = nameOf(node, parent);
    found.set(name, (isNever || (ends && !node.async && !node.generator && !holdsReturn(node.body))) && (found.get(name) ?? name !== ""));
  }
  for (const [, child] of children(node)) functionsThatEnd(child, node, found);
  return found;
}

class Outliner {
  /** @param {string} text @param {(offset: number) => number} toBytes @param {Node} file */
  constructor(text, toBytes, file) {
    this.text = text;
    this.toBytes = toBytes;
    this.sentAsText = functionsSentAsText(file.program);
    this.ending = functionsThatEnd(file.program, file);
    /** @type {Node[]} */
    this.comments = file.comments;
    /** @type {{sites: object[], points: object[], ifs: object[]}} */
    this.found = { sites: [], points: [], ifs: [] };
    /** @type {Set<Node>} */
    this.conditions = new Set();
    /** Where the statements of a list begin. @type {Set<number>} */
    this.statementStarts = new Set();
  }

  /** @param {{start: number, end: number}} node */
  range(node) {
    return [this.toBytes(node.start), this.toBytes(node.end)];
  }

  /** The first `token` from `start` on that is in no comment. @param {string} token @param {number} start */
  find(token, start) {
    const between = /\/\/.*|\/\*[^]*?\*\/|[^]/y;
    while (!this.text.startsWith(token, start)) {
      between.lastIndex = start;
      if (!between.test(this.text)) break;
      start = between.lastIndex;
    }
    return { start, end: start + token.length };
  }

  /** @param {string} target @param {Node} node @param {Context} context @param {object} [more] */
  site(target, node, context, more) {
    const place = { range: this.range(node), needsSemicolon: this.statementStarts.has(node.start) };
    this.found.sites.push({ target, ...place, ...context, isCondition: this.conditions.has(node), ...more });
  }

  /** @param {string} form @param {Node} node @param {Context} context */
  point(form, node, context) {
    if (!context.isFixed) this.found.points.push({ form, extent: this.range(node), range: this.range(node) });
  }

  /** @param {Node} node */
  calleeOf(node) {
    const call = node.type === "ExpressionStatement" ? node.expression : node;
    return call.type === "CallExpression" ? this.text.slice(call.callee.start, call.callee.end) : "";
  }

  /** @param {Node | null} node @returns {boolean} */
  leaves(node) {
    if (node?.type === "BlockStatement") return node.body.some((/** @type {Node} */ one) => this.leaves(one));
    if (!node) return false;
    const callee = this.calleeOf(node).replace(/^this\.#?/, "");
    return /^(Return|Throw|Break|Continue)/.test(node.type) || callee === "process.exit" || !!this.ending.get(callee);
  }

  /** @param {Node} node @returns {boolean} */
  onlyLogs(node) {
    if (node.type !== "BlockStatement") return LOGGER.test(this.calleeOf(node));
    return node.body.length > 0 && node.body.every((/** @type {Node} */ one) => this.onlyLogs(one));
  }

  /** @param {Node} node @param {Context} context @param {boolean} value */
  condition(node, context, value) {
    if (/Literal$/.test(node.type)) return;
    this.conditions.add(node);
    this.site("condition", node, context, { value });
    this.operands(node, context);
  }

  /** @param {Node} node @param {Context} context */
  operands(node, context) {
    if (node.type === "UnaryExpression" && node.operator === "!") this.operands(node.argument, context);
    if (node.type !== "LogicalExpression" || node.operator === "??") return;
    for (const operand of [node.left, node.right]) {
      if (operand.operator !== node.operator && !/Literal$/.test(operand.type))
        this.site("operand", operand, context, { value: node.operator === "&&" });
      this.operands(operand, context);
    }
  }

  /** Returns the context of its condition. @param {Node} node @param {Context} context */
  ifStatement(node, context) {
    const closer = node.consequent.start;
    const end = this.text.lastIndexOf(")", closer - 1) + 1;
    this.found.ifs.push({ header: this.range({ start: node.start, end }), condition: this.range(node.test) });
    const inGuard = this.leaves(node.consequent) || this.leaves(node.alternate);
    const own = { ...context, inGuard };
    this.condition(node.test, own, !inGuard || this.leaves(node.consequent));
    return own;
  }

  /** @param {Node} node @param {Context} context */
  operator(node, context) {
    const isText = (/** @type {Node} */ one) => one.type === "StringLiteral" || one.type === "TemplateLiteral";
    /** @type {(one: Node) => boolean} */
    const joinsText = (one) => isText(one) || (one.operator === "+" && one.left && (joinsText(one.left) || joinsText(one.right)));
    if (node.operator === "+" && joinsText(node)) return;
    if (node.left) {
      this.site(node.type === "LogicalExpression" ? "logical" : "binary", node, context, {
        token: this.range(this.find(node.operator, node.left.end)),
        op: node.operator.replace(/^(.=)=$/, "$1"),
        left: this.range(node.left),
        right: this.range(node.right),
        isPure: isPure(node.left) && isPure(node.right),
      });
    } else {
      const token = this.find(node.operator, node.prefix ? node.start : node.argument.end);
      this.site(node.prefix ? "prefix" : "postfix", node, context, { token: this.range(token), op: node.operator });
    }
  }

  /** @param {Node} chain Its outermost link. @param {Context} context */
  optionalChain(chain, context) {
    for (let link = chain; /^Optional/.test(link.type); link = link.object ?? link.callee) {
      if (!link.optional) continue;
      const token = this.range(this.find("?.", (link.object ?? link.callee).end));
      this.site("optional", chain, context, { token, op: link.object && !link.computed ? "." : "" });
    }
  }

  /** @param {Node} node @param {Node} parent @param {string} key @param {Context} context */
  sitesOf(node, parent, key, context) {
    // These need the reference, and not only its value.
    const isReference = key === "callee" || key === "tag" || parent.operator === "delete";
    const continuesChain = (/^Optional/.test(parent.type) && key === "object") || parent.type === "TSNonNullExpression";
    const isName = /^(JSXAttribute|TSModule|Export)/.test(parent.type) || /^(require|import)$/.test(this.calleeOf(parent));
    if (/^(Binary|Logical|Unary|Update)Expression$/.test(node.type)) this.operator(node, context);
    if (/^(While|DoWhile|For)Statement$|^ConditionalExpression$/.test(node.type) && node.test)
      this.condition(node.test, { ...context, inGuard: false }, true);
    if (/^Optional(Member|Call)/.test(node.type) && !isReference && !continuesChain) this.optionalChain(node, context);
    if (node.type === "BooleanLiteral") this.site("boolean", node, context);
    if (node.type === "StringLiteral" && !isName) this.site("string", node, context, { value: node.value !== "" });
    if (node.type === "ReturnStatement" && node.argument && node.argument.name !== "undefined")
      this.site("return", node.argument, context);
    if (node.type !== "ExpressionStatement") return;
    const { expression } = node;
    const call = expression.type === "AwaitExpression" ? expression.argument : expression;
    if (/CallExpression$/.test(call.type) && call.callee.type !== "Super" && this.calleeOf(node) !== "process.exit")
      this.site("call", expression, context);
    if (expression.type === "AssignmentExpression" && context.function) this.site("assignment", expression, context);
  }

  /** @param {Node} node @param {Node} parent @param {Context} context @returns {Context} */
  enterFunction(node, parent, context) {
    const name = nameOf(node, parent);
    const isFixed = context.isFixed || this.sentAsText.has(node) || this.sentAsText.has(name);
    const names = name ? { function: context.scope + name, scope: `${context.scope}${name}.` } : {};
    const own = { ...context, function: context.function || "anonymous", ...names, inGuard: false, isFixed };
    const { body } = node;
    if (body.type !== "BlockStatement") this.point("expression", body, own);
    else if (body.body.length > 0 && body.directives.length === 0 && node.kind !== "constructor") this.site("body", body, own);
    return own;
  }

  /** @param {Node} node @param {Node} parent @param {string} key @param {Context} context */
  visit(node, parent, key, context) {
    if (NEVER_RUN.test(node.type) || node.declare) return;
    if (/Statement$|^VariableDeclaration$|^Export(Named|Default)/.test(node.type) && !/^(init|left|declaration)$/.test(key)) {
      const isListed = Array.isArray(parent[key]);
      if (isListed) this.statementStarts.add(node.start);
      const isHoisted = /^Export/.test(node.type) && !/^Variable|Expression$/.test(node.declaration?.type ?? "");
      if (node.type !== "BlockStatement" && parent.type !== "LabeledStatement" && !isHoisted)
        this.point(isListed ? "statement" : "lone", node, context);
      const branches = node.type === "IfStatement" ? [node.consequent, node.alternate].filter(isNode) : [node];
      const logs = node.type !== "BlockStatement" && branches.every((one) => this.onlyLogs(one));
      context = { ...context, inGuard: false, skipped: logs ? "only logs" : context.skipped };
    }
    if (FUNCTIONS.test(node.type) && node.body) context = this.enterFunction(node, parent, context);
    const owner = /^Class(Declaration|Expression)$/.test(node.type) && nameOf(node, parent);
    if (owner) context = { ...context, scope: `${context.scope}${owner}.` };
    const ofTest = node.type === "IfStatement" ? this.ifStatement(node, context) : context;
    this.sitesOf(node, parent, key, context);
    for (const [name, child] of children(node)) this.visit(child, node, name, name === "test" ? ofTest : context);
  }
}

/** @param {string} name @param {string} text @returns {Node} */
function parseAny(name, text) {
  const language = /\.[cm]?ts$/.test(name) ? ["typescript"] : name.endsWith(".tsx") ? ["typescript", "jsx"] : ["jsx"];
  const options = /** @type {const} */ ({
    sourceType: "unambiguous", allowReturnOutsideFunction: true, allowUndeclaredExports: true, attachComment: false,
  });
  const plugins = [...language, "decoratorAutoAccessors", "deprecatedImportAssert"];
  const attempt = (/** @type {any[]} */ ...more) =>
    /** @type {any} */ (parse(text, { ...options, plugins: [...plugins, ...more] }));
  try {
    return attempt("decorators-legacy");
  } catch (error) {
    try {
      return attempt("decorators", ...(language.includes("typescript") ? [] : ["flow"]));
    } catch {
      throw error;
    }
  }
}

/** @param {string} name */
function outlineOf(name) {
  const bytes = fs.readFileSync(name);
  // In Latin-1 each byte is a character, so the offsets hold for a file that is not UTF-8.
  const encoding = Buffer.from(bytes.toString()).equals(bytes) ? "utf8" : "latin1";
  const text = bytes.toString(encoding);
  const offsets = new Uint32Array(text.length + 1);
  for (let at = 0; at < text.length; ++at) {
    const unit = text.charCodeAt(at);
    const isHalf = unit >= 0xd800 && unit < 0xe000;
    offsets[at + 1] = offsets[at] + (encoding === "latin1" || unit < 0x80 ? 1 : unit < 0x800 || isHalf ? 2 : 3);
  }
  let file;
  try {
    file = parseAny(name, text);
  } catch (error) {
    return { error: /** @type {Error} */ (error).message };
  }
  const outliner = new Outliner(text, (at) => offsets[at], file);
  outliner.visit(file.program, file, "program", { function: "", scope: "", inGuard: false, isFixed: false });
  return { prologue: 0, comments: outliner.comments.map((one) => outliner.range(one)), ...outliner.found };
}

for (const name of process.argv.slice(2)) console.log(JSON.stringify(outlineOf(name)));
