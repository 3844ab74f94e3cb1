// Finds each `await goto(…)` and `await self.f(…)` after which a body does nothing more. Such a body need not be kept
// while the machine moves on, so states may pass control round by `goto` for ever. Missing one only costs memory.
import { END, type Token } from "./tokens.ts";

interface Statement {
  kind: "simple" | "label" | "branches" | "block" | "switch" | "loop" | "opaque";
  first: number;
  inner: Statement[];
}

const ENDS_A_VALUE = new Set(["name", "string", "num", "bigint", "regexp", ")", "]", "}", "`", "++/--"]);
const WORDS_THAT_CAN_END = new Set(["true", "false", "null", "this", "return", "break", "continue"]);

class StatementReader {
  constructor(
    private readonly tokens: Token[],
    private at: number,
  ) {}

  /** From a `{` to its `}`. */
  block(): Statement[] {
    const end = this.token().closer ?? this.at;
    const statements: Statement[] = [];
    this.at++;
    while (this.at < end) statements.push(this.statement());
    this.at = end + 1;
    return statements;
  }

  private token(ahead = 0): Token {
    return this.tokens[this.at + ahead] ?? END;
  }

  private skip(): void {
    this.at = (this.token().closer ?? this.at) + 1;
  }

  private skipTo(kind: string): void {
    while (this.token().kind !== kind && this.token().kind !== "eof") this.skip();
  }

  private skipPast(kind: string): void {
    this.skipTo(kind);
    this.skip();
  }

  private accept(kind: string): boolean {
    if (this.token().kind !== kind) return false;
    this.skip();
    return true;
  }

  private statement(): Statement {
    const first = this.at;
    const made = (kind: Statement["kind"], ...inner: Statement[]): Statement => ({ kind, first, inner });
    switch (this.token().kind) {
      case "{":
        return { kind: "block", first, inner: this.block() };
      case "if":
        this.skipPast("(");
        return made("branches", this.statement(), ...(this.accept("else") ? [this.statement()] : []));
      case "for":
      case "while":
        this.skipPast("(");
        return made("loop", this.statement());
      case "do": {
        this.skip();
        const loop = made("loop", this.statement());
        this.skipPast("(");
        this.accept(";");
        return loop;
      }
      case "switch":
        this.skipTo("{");
        return { kind: "switch", first, inner: this.block() };
      case "case":
      case "default":
        this.skipPast(":");
        return made("label");
      case "try":
        return this.tryStatement();
      case "function":
      case "class":
        this.skipPast("{");
        return made("opaque");
      default:
        if (this.token(1).kind !== ":") return this.simple();
        this.at += 2;
        return made("branches", this.statement());
    }
  }

  private tryStatement(): Statement {
    const first = this.at;
    const inner: Statement[] = [];
    while (this.accept(inner.length === 0 ? "try" : "catch")) {
      this.accept("(");
      inner.push(this.statement());
    }
    const isFinal = this.accept("finally") && this.accept("{");
    return { kind: isFinal ? "opaque" : "branches", first, inner };
  }

  private simple(): Statement {
    const first = this.at;
    while (!this.accept(";")) {
      this.skip();
      if (endsStatement(this.tokens, this.at) && this.token().kind !== ";") break;
    }
    return { kind: "simple", first, inner: [] };
  }
}

/** Whether a statement surely ends before this token, with a semicolon or without. */
function endsStatement(tokens: Token[], index: number): boolean {
  const before = tokens[index - 1] ?? END;
  const next = tokens[index] ?? END;
  if ([";", "}", "eof"].includes(next.kind)) return true;
  const couldEnd = (ENDS_A_VALUE.has(before.kind) && before.text !== "await") || WORDS_THAT_CAN_END.has(before.kind);
  const couldStart = /^[\p{L}_${]/u.test(next.text) && next.kind !== "in" && next.kind !== "instanceof";
  return next.startsLine && couldEnd && couldStart;
}

/** The `goto` or the `self` that begins each. `body` is the index of the function's `{`. */
export function findLastCalls(tokens: Token[], body: number): Token[] {
  const found: Token[] = [];
  const token = (index: number): Token => tokens[index] ?? END;
  const isBare = ({ first }: Statement, keyword: string): boolean =>
    token(first).kind === keyword && endsStatement(tokens, first + 1);

  const visitSimple = (first: number, isLast: boolean): void => {
    const returns = token(first).kind === "return" && !token(first + 1).startsLine;
    let head = returns ? first + 1 : first;
    if (token(head).text === "await") head++;
    const isOwn = token(head).text === "self" && token(head + 1).kind === ".";
    const { kind, closer } = token(head + (isOwn ? 3 : 1));
    const isCall = (isOwn || token(head).text === "goto") && kind === "(" && closer !== undefined;
    if ((isLast || returns) && isCall && endsStatement(tokens, closer + 1)) found.push(token(head));
  };

  const visit = (statement: Statement, isLast: boolean, breakIsLast: boolean): void => {
    const { kind, first, inner } = statement;
    if (kind === "simple") visitSimple(first, isLast);
    if (kind === "branches") for (const branch of inner) visit(branch, isLast, breakIsLast);
    if (kind === "block") visitAll(inner, isLast, breakIsLast);
    if (kind === "switch") visitAll(inner, isLast, isLast);
    if (kind === "loop") visitAll(inner, false, isLast);
  };

  const visitAll = (statements: Statement[], endIsLast: boolean, breakIsLast: boolean): void => {
    let isLast = endIsLast;
    for (const statement of statements.toReversed()) {
      visit(statement, isLast, breakIsLast);
      if (statement.kind === "label" || token(statement.first).kind === ";") continue;
      isLast = isBare(statement, "return") || (breakIsLast && isBare(statement, "break"));
    }
  };

  visitAll(new StatementReader(tokens, body).block(), true, false);
  return found;
}
