/** An API call, written out for a shell or for Python. */

import { API } from "./api.js";

/** @import { Call } from "./api.js" */

/** A snippet may be pasted anywhere, so it reads the class code from a variable. */
const needsCode = document.documentElement.hasAttribute("data-needs-code");

/** @param {Call} call */
export function asCurl({ path, body }) {
  const code = needsCode ? ` -H "X-Class-Code: \${CLASS_CODE:?set it to the class code}"` : "";
  const address = `'${(API + path).replaceAll("'", "%27")}'${code}`;
  if (!body) return `curl ${address}`;
  // The shell expands nothing in a quoted here-document, and one line of JSON cannot end it.
  const options = "-H 'Content-Type: application/json' --data-binary @-";
  return `curl ${address} \\\n  ${options} <<'JSON'\n${JSON.stringify(body)}\nJSON`;
}

/** @param {Call} call */
export function asPython({ path, body, streams }) {
  const fields = Object.entries(body ?? {}).map(
    ([key, value]) => `    "${key}": ${literal(value)},`,
  );
  return [
    "import json",
    ...(needsCode ? ["import os"] : []),
    `from urllib.request import ${needsCode ? "Request, " : ""}urlopen`,
    "",
    `url = ${JSON.stringify(API + path)}`,
    ...(needsCode
      ? ['url = Request(url, headers={"X-Class-Code": os.environ["CLASS_CODE"]})']
      : []),
    ...(body ? ["body = {", ...fields, "}"] : []),
    `with urlopen(url${body ? ", json.dumps(body).encode()" : ""}) as response:`,
    `    answer = ${streams ? "[json.loads(line) for line in response][-1]" : "json.load(response)"}`,
    "print(answer)",
  ].join("\n");
}

/**
 * @param {any} value
 * @returns {string}
 */
function literal(value) {
  if (value === null || value === undefined) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  const pairs = Object.entries(value).map(
    ([key, each]) => `${JSON.stringify(key)}: ${literal(each)}`,
  );
  return `{${pairs.join(", ")}}`;
}
