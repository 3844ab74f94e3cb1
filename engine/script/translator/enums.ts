// Turns a body's enums into what tsc makes of them. Sucrase's own have no block scope, let a member hide its enum, and
// take a computed string for a number.
import type { Edits } from "./edits.ts";
import { END, listIn, type Token } from "./tokens.ts";

interface Member {
  name: string;
  /** As a string in JavaScript. */
  key: string;
  first: number;
  last: number;
}

class Declaration {
  readonly name: string;
  readonly members: Member[];
  /** The index of the bracket that opens its scope. */
  readonly block: number;
  private readonly isConst: boolean;
  private readonly first: Token;
  private readonly closer: Token;

  constructor(
    private readonly tokens: Token[],
    keyword: number,
  ) {
    this.name = this.at(keyword + 1).text;
    this.block = this.at(keyword).opener;
    this.isConst = this.at(keyword - 1).kind === "const" && !this.at(keyword - 1).isType;
    this.first = this.at(this.isConst ? keyword - 1 : keyword);
    this.closer = this.at(this.at(keyword + 2).closer ?? keyword);
    this.members = listIn(tokens, keyword + 2).map(({ first, last }) => {
      const { kind, text } = this.at(first);
      return kind === "string"
        ? { name: text.slice(1, -1), key: text, first, last }
        : { name: text, key: `"${text}"`, first, last };
    });
  }

  /** `keys` are those of the members so far, by name. An enum may be declared in several pieces. */
  rewrite(edits: Edits, keys: Map<string, string>, isFirst: boolean): void {
    for (const { name, key } of this.members) keys.set(name, key);
    const opening = isFirst ? `let ${this.name}={};` : "";
    // tsc writes a const enum's values in place of its uses, so they may come before it.
    if (isFirst && this.isConst && !this.isInSwitch() && this.isSelfContained(keys)) {
      const members = this.members.map((member, index) => {
        const value = this.valueOf(member).map((token) => this.reference(token, keys) ?? token.text);
        return `${this.head(index)}${value.join(" ")});`;
      });
      edits.insert(this.at(this.block).end, opening + members.join(""));
      edits.replace({ start: this.first.start, end: this.closer.end }, ";");
      return;
    }
    let start = this.first.start;
    let text = `;${opening}`;
    this.members.forEach((member, index) => {
      const value = this.valueOf(member);
      edits.replace({ start, end: value[0]?.start ?? this.at(member.last).end }, text + this.head(index));
      const isShadowed = (name: string): boolean => value.some((it) => it.role === "declaration" && it.text === name);
      for (const token of value) {
        const reference = this.reference(token, keys);
        if (reference && !isShadowed(token.text)) edits.replace(token, reference);
      }
      start = this.at(member.last).end;
      text = ");";
    });
    edits.replace({ start, end: this.closer.end }, text);
  }

  private at(index: number): Token {
    return this.tokens[index] ?? END;
  }

  private valueOf({ first, last }: Member): Token[] {
    return this.tokens.slice(first + 2, last + 1);
  }

  /** The call that adds a member, up to its written value. */
  private head(index: number): string {
    const { key, first, last } = this.members[index] as Member;
    const before = this.members[index - 1];
    const implied = before ? `${this.name}[${before.key}]+1` : "0";
    return `$member(${this.name},${key},${last > first ? "" : implied}`;
  }

  private reference({ role, text }: Token, keys: Map<string, string>): string | undefined {
    return role === "use" && keys.has(text) ? `${this.name}[${keys.get(text)}]` : undefined;
  }

  private isInSwitch(): boolean {
    return ["case", "default"].includes(this.at(this.block + 1).kind);
  }

  private isSelfContained(keys: Map<string, string>): boolean {
    const isOwn = ({ kind, role, text }: Token): boolean =>
      kind !== "`" && !text.includes("\n") && (role !== "use" || text === this.name || keys.has(text));
    return this.members.every((member) => this.valueOf(member).every(isOwn));
  }
}

export function rewriteEnums(tokens: Token[], edits: Edits): void {
  const declared = new Map<string, Map<string, string>>();
  tokens.forEach(({ kind, isType }, index) => {
    if (kind !== "enum" || isType || tokens[index + 2]?.kind !== "{") return;
    const declaration = new Declaration(tokens, index);
    const scoped = `${declaration.block} ${declaration.name}`;
    const earlier = declared.get(scoped);
    const keys = earlier ?? new Map<string, string>();
    declared.set(scoped, keys);
    declaration.rewrite(edits, keys, !earlier);
  });
}
