// Makes `self.x` and `self.a[i]` cheap. A getter or a proxy takes QuickJS many times as long as the access itself, so the
// usual cases are written out, and only the rest go through `self`. prelude/part_numbers.ts has the other half.
import type { AnyNode, AssignmentExpression, Function as FunctionNode, MemberExpression } from "acorn";
import type { Edits } from "./edits.ts";
import { isNamed, memberName, type Site } from "./tree.ts";

/** A variable that the engine copies in for each turn. */
export interface SharedNumber {
  row: number;
  kind: "float" | "bool" | "narrow" | "wide";
  /** Of a value that can be stored as it is: the bits that it may have. Nothing if every store must go through `self`. */
  mask?: number;
}

export interface NumberArray {
  variable: number;
  length: number;
  isWritable: boolean;
}

export interface PartData {
  numbers: Record<string, SharedNumber>;
  arrays: Record<string, NumberArray>;
}

// The new brackets take some of the parser's stack.
const MOST_DEPTH = 50;

function own<Value>(table: Record<string, Value>, node: AnyNode): Value | undefined {
  const name = node.type === "MemberExpression" && isNamed(node.object, "self") ? memberName(node) : undefined;
  return name !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;
}

function isOnlyRead({ parent, key }: Site): boolean {
  const { node } = parent;
  if (node.type === "ParenthesizedExpression") return isOnlyRead(parent);
  if (key === "left") return node.type === "BinaryExpression" || node.type === "LogicalExpression";
  if (node.type === "Property") return parent.parent.node.type === "ObjectExpression";
  if (node.type === "UnaryExpression") return node.operator !== "delete";
  const others = ["UpdateExpression", "ArrayPattern", "RestElement", "ChainExpression"];
  return key !== "callee" && key !== "tag" && !others.includes(node.type);
}

/** After a line with no semicolon, a bracket would be a call. */
function opening(site: Site): string {
  for (let outer = site; outer.node.start === site.node.start && outer !== outer.parent; outer = outer.parent) {
    if (outer.node.type === "ExpressionStatement") return "0,(";
  }
  return "(";
}

function readOf(numbers: string, name: string, { row, kind }: SharedNumber): string {
  const number = `${numbers}[${row}]`;
  if (kind === "wide") return `($number=${number})===$number?$number:self.${name}`;
  return kind === "bool" ? `${number}!==0` : number;
}

function storeOf(numbers: string, name: string, { row, kind, mask }: SharedNumber): string {
  const number = `${numbers}[${row}]`;
  const otherwise = `self.${name}=$number`;
  if (kind === "float") return `typeof $number==="number"?${number}=$number:${otherwise}`;
  if (kind === "bool") return `typeof $number==="boolean"?${number}=$number:${otherwise}`;
  return `typeof $number==="number"&&($number&${mask})===$number?(${number}=$number+0,$number):${otherwise}`;
}

export class PartDataRewriter {
  readonly helpers = new Set<string>();

  /** With `leavesElementStores`, something else rewrites those. */
  constructor(
    private readonly data: PartData,
    private readonly body: FunctionNode,
    private readonly edits: Edits,
    private readonly leavesElementStores: boolean,
  ) {}

  rewrite(site: Site): void {
    const { node, parent, key } = site;
    if (site.depth > MOST_DEPTH) return;
    if (node.type === "MemberExpression" && isOnlyRead(site)) {
      this.read(site, node);
    } else if (node.type === "AssignmentExpression" && !/^(&&|\|\||\?\?)/.test(node.operator)) {
      this.assign(site, node);
    } else if (node.type === "UpdateExpression" && (parent.node.type === "ExpressionStatement" || key === "update")) {
      const [name, number] = [memberName(node.argument) ?? "", own(this.data.numbers, node.argument)];
      if (number?.mask === undefined) return;
      const numbers = this.numbersAt(site);
      const step = `$number=${readOf(numbers, name, number)},$number${node.operator}`;
      this.edits.replace(node, `${opening(site)}${step},${storeOf(numbers, name, number)})`);
    }
  }

  /** The body keeps them in a local. A callback must look each time, since it may run when it has no part. */
  private numbersAt({ owner }: Site): string {
    return owner === this.body ? "$numbers" : "$part.numbers";
  }

  /** The first arguments of `$element` and `$setElement`, if it is an element of such an array. */
  private arrayOf(node: AnyNode, writes: boolean): string | undefined {
    if (node.type !== "MemberExpression" || !node.computed || node.optional) return undefined;
    const array = own(this.data.arrays, node.object);
    if (!array || (writes && (!array.isWritable || this.leavesElementStores))) return undefined;
    this.helpers.add("$element").add("$setElement");
    return `self,"${memberName(node.object)}",${array.variable},${array.length},`;
  }

  private read(site: Site, node: MemberExpression): void {
    const number = own(this.data.numbers, node);
    const array = this.arrayOf(node, false);
    if (number) {
      const numbers = this.numbersAt(site);
      this.edits.replace(node, `${opening(site)}${readOf(numbers, memberName(node) ?? "", number)})`);
    } else if (array) {
      this.edits.replace({ start: node.start, end: node.property.start }, ` $element(${array}(`);
      this.edits.replace({ start: node.property.end, end: node.end }, "))");
    }
  }

  private assign(site: Site, node: AssignmentExpression): void {
    const { left, right } = node;
    const operator = node.operator.slice(0, -1);
    const [name, number] = [memberName(left) ?? "", own(this.data.numbers, left)];
    const array = this.arrayOf(left, true);
    if (number?.mask !== undefined) {
      const numbers = this.numbersAt(site);
      const before = operator && `(${readOf(numbers, name, number)})${operator}`;
      this.edits.replace({ start: node.start, end: right.start }, `${opening(site)}$number=${before}(`);
      this.edits.wrap(right, "", `),${storeOf(numbers, name, number)})`);
    } else if (array && left.type === "MemberExpression") {
      const before = operator && `$element(${array}$number)${operator}`;
      this.edits.replace({ start: node.start, end: left.property.start }, ` $setElement(${array}$number=(`);
      this.edits.replace({ start: left.property.end, end: right.start }, `),${before}(`);
      this.edits.wrap(right, "", "))");
    }
  }
}
