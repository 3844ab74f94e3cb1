// The TextMate grammar of .arche files. The language's keywords are contextual, so most rules look at what follows.

const r = String.raw;
const FENCE = "```";
const NAME = r`[\p{L}_][\p{L}\p{N}_]*`;
const HYPHENATED = r`${NAME}(?:-[\p{L}\p{N}_]+)*`;
/** Where a keyword can begin: not inside a name, and not after the dot of `part.state`. */
const START = r`(?<![\p{L}\p{N}_.])`;
const NOT_USED_AS_NAME = r`(?!\s*(?::|\.(?!\.)|[-+*/%]?=|->))`;

/** @param {string} words Separated by spaces. */
const anyOf = (words) => `(?:${words.replaceAll(" ", "|")})`;
/** @param {string[]} names */
const include = (...names) => names.map((name) => ({ include: `#${name}` }));

/**
 * @param {string} match
 * @param {string[]} scopes One for each group, or one for the whole of a pattern without groups.
 */
function rule(match, ...scopes) {
  const first = /(?<!\\)\((?!\?)/.test(match) ? 1 : 0;
  return { match, captures: Object.fromEntries(scopes.map((scope, at) => [first + at, { name: `${scope}.arche` }])) };
}

/**
 * @param {string} words
 * @param {string} scope
 * @param {string} next What must follow.
 */
function keyword(words, scope, next = "") {
  return rule(r`${START}${anyOf(words)}\b${NOT_USED_AS_NAME}${next && r`(?=\s*${next})`}`, scope);
}

/**
 * @param {string} words
 * @param {string} scope Of the name that they declare.
 */
function declaration(words, scope, name = NAME) {
  return rule(r`${START}(${anyOf(words)})\s+(${name})`, "storage.type", scope);
}

/**
 * The first three backticks close a body, even inside a string or a comment. An embedded grammar would run past them,
 * so it is given only the lines without a fence, and then the text before the fence as a capture.
 * @param {string} tags
 * @param {string} scope
 * @param {{ include: string }[]} patterns
 */
function body(tags, scope, patterns) {
  const fence = { name: "punctuation.definition.body.arche" };
  return {
    begin: r`(${FENCE})(${anyOf(tags)})\b`,
    beginCaptures: { 1: fence, 2: { name: "entity.name.tag.language.arche" } },
    // A fence with a language opens the next body, so one left open while typing ends there.
    end: r`(?=${FENCE}${anyOf("arche python py typescript ts")}\b)|${FENCE}`,
    endCaptures: { 0: fence },
    contentName: scope,
    patterns: [
      { match: `((?:(?!${FENCE}).)+)(?=${FENCE})`, captures: { 1: { patterns } } },
      { begin: r`\G(?!.*${FENCE})`, while: `^(?!.*${FENCE})`, patterns },
    ],
  };
}

/**
 * @param {string} begin Its groups are a keyword and a name. It ends before the block's brace.
 * @param {string} contents
 */
function block(begin, contents) {
  const { captures } = rule(begin, "storage.type", "entity.name.type");
  const braces = { begin: r`\{`, end: r`(?=\})`, patterns: include(contents) };
  return { begin, beginCaptures: captures, end: r`\}`, patterns: [...include("comment", "string"), braces] };
}

/** @param {string} contents */
const nested = (contents) => ({ begin: r`\{`, end: r`\}`, patterns: include(contents) });

const ESCAPE = rule(r`\\(?:["\\/bfnrt]|u\h{4})`, "constant.character.escape");
const BAD_ESCAPE = rule(r`\\.`, "invalid.illegal.escape");
const BUILT_INS = [
  "abs min max clamp round floor ceil sqrt exp ln log10 pow sin cos tan asin acos atan atan2 tanh",
  "int float len now seconds s ms us ns rand gauss der sign sum",
  "push pop clear observe uniform randint exponential lognormal",
].join(" ");

/** @type {Record<string, object[]>} */
const groups = {
  comment: [
    { name: "comment.line.double-slash.arche", match: "//.*" },
    { name: "comment.block.arche", begin: r`/\*`, end: r`\*/` },
  ],
  string: [{ name: "string.quoted.double.arche", begin: '"', end: '"|$', patterns: [ESCAPE, BAD_ESCAPE] }],
  body: [
    body("arche", "meta.body.arche", include("action")),
    body("python py", "meta.embedded.block.python", [{ include: "source.python" }]),
    body("typescript ts", "meta.embedded.block.typescript", [{ include: "source.ts" }]),
  ],
  expression: [
    ...include("comment", "string"),
    rule(r`\b0[xX][\h_]+|\b0b[01_]+`, "constant.numeric"),
    rule(
      r`\b(\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?)(${anyOf("ns us µs μs ms s min h d k M G bps kbps Mbps Gbps B kB MB GB KiB MiB GiB")}\b)?`,
      "constant.numeric",
      "keyword.other.unit",
    ),
    keyword("true false True False PI", "constant.language"),
    rule(r`${START}(?:self|msg)\b`, "variable.language"),
    keyword("if then else", "keyword.control.conditional"),
    keyword("and or not", "keyword.operator.wordlike"),
    rule(r`${START}(?:bool|u?int(?:8|16|32|64)|float(?:32|64))\b`, "support.type.primitive"),
    rule(r`(?<=:|:\s|->\s)${anyOf("string duration data signal")}\b`, "support.type.primitive"),
    keyword("list", "support.type.primitive", "<"),
    keyword(BUILT_INS, "support.function", r`\(`),
    rule(r`${NAME}(?=\()`, "entity.name.function"),
    rule(r`${HYPHENATED}(?=:)`, "variable.other.property"),
    rule(r`${START}\p{Lu}[\p{Lu}\p{N}_]+\b`, "variable.other.constant"),
    rule(r`${START}\p{Lu}[\p{L}\p{N}_]*`, "entity.name.type"),
    rule(NAME, "variable.other"),
    rule(r`\.\.|[-+*/%&|^~!<>=]+`, "keyword.operator"),
  ],
  action: [
    declaration("let", "variable.other"),
    {
      begin: r`${START}(log)\s*(")`,
      beginCaptures: { 1: { name: "keyword.control.arche" }, 2: { name: "string.quoted.double.arche" } },
      end: '"|$',
      endCaptures: { 0: { name: "string.quoted.double.arche" } },
      contentName: "string.quoted.double.arche",
      patterns: [
        ESCAPE,
        rule(r`\{\{|\}\}`, "constant.character.escape"),
        {
          name: "meta.template.expression.arche",
          begin: r`\{`,
          end: r`\}|(?=")|$`,
          captures: { 0: { name: "punctuation.definition.template-expression.arche" } },
          patterns: include("expression"),
        },
      ],
    },
    keyword("while loop for break continue return send reply wait goto log", "keyword.control"),
    keyword("select", "keyword.control", r`\{`),
    keyword("consume recv call with until within after assert", "keyword.control", r`[\p{L}\p{N}_]`),
    keyword("in", "keyword.control", r`[\p{L}\p{N}_\(-]`),
    ...include("expression"),
  ],
  equations: [
    nested("equations"),
    keyword("time", "variable.language"),
    keyword("for", "keyword.control", r`${NAME}\s+in\b`),
    keyword("in", "keyword.control", r`[\p{L}\p{N}_\(-]`),
    ...include("expression"),
  ],
  plan: [
    nested("plan"),
    declaration("case", "entity.name.type", HYPHENATED),
    rule(r`${START}(?:always|never)(?=\s*:)`, "keyword.control"),
    keyword(
      "at within from to do expect whenever after every invariant for in set keyframe allow unsimulated deadline",
      "keyword.control",
    ),
    keyword("send push count crash restart freeze resume partition cut stuck heal", "support.function", r`\(`),
    ...include("expression"),
  ],
  model: [
    ...include("comment", "body"),
    block(r`${START}(test-plan)\s+(${HYPHENATED})`, "plan"),
    block(r`${START}(equations)(?=\s*\{)`, "equations"),
    rule(r`${START}(import)\b(?:\s+(std\.${NAME}))?${NOT_USED_AS_NAME}`, "keyword.control.import", "entity.name.type"),
    declaration("component sensor actuator system message record enum connector state", "entity.name.type"),
    declaration(r`pseudo\s+(?:choice|history|deep-history)`, "entity.name.type"),
    declaration("deployment thread keyframe cpu bus memory fault fmu", "entity.name.type", HYPHENATED),
    declaration("invariant", "entity.name.type", r`${HYPHENATED}(?=\s*:)`),
    declaration("frame", "variable.other.constant", r`${NAME}(?=\s*\{)`),
    declaration("fn", "entity.name.function"),
    declaration("table", "entity.name.function", r`${NAME}(?=\s*(?:".*?"\s*)?(?:\{|$))`),
    keyword("extends", "storage.modifier", r`${NAME}(?:\.${NAME})*\s*(?:".*?"\s*)?(?:\{|$)`),
    declaration("const", "variable.other.constant"),
    declaration("var param quantity part port potential flow stat lock", "variable.other"),
    declaration("in out", "variable.other", r`${NAME}(?=\s*(?:\[.*?\]\s*)?(?:".*?"\s*)?:)`),
    declaration("symbol", "variable.other.constant", HYPHENATED),
    keyword("simulation solver states", "storage.type", r`\{`),
    keyword("plant", "storage.type", r`(?:"|webots\b)`),
    keyword("active initial parallel final source persistent any", "storage.modifier", r`[\p{L}_]`),
    keyword("on-enter on-exit on-receive", "keyword.control"),
    rule(
      r`${START}(handler)\s+(${NAME})\s*(->)\s*(${NAME})`,
      ...["keyword.control", "variable.other.constant", "keyword.control.arrow", "entity.name.function"],
    ),
    keyword("sends receives for in defer of as", "keyword.control", r`[\p{L}\p{N}_]`),
    keyword("on", "keyword.control", r`(?!and\b|or\b)[\p{L}_"]`),
    keyword("when", "keyword.control", r`\[`),
    keyword("do", "keyword.control", FENCE),
    rule(r`->|<-(?=\s*")|--`, "keyword.control.arrow"),
    ...include("expression"),
  ],
};

export const grammar = {
  name: "Arche",
  scopeName: "source.arche",
  patterns: include("model"),
  repository: Object.fromEntries(Object.entries(groups).map(([name, patterns]) => [name, { patterns }])),
};
