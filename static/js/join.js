/** Trade the class code, from the address's fragment or typed, for a cookie. */

import { ROOT } from "./lib/api.js";
import { byId, fill } from "./lib/dom.js";
import { warning } from "./lib/prose.js";
import "./lib/theme.js";

/** @param {string} code */
async function join(code) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ code }),
  };
  const response = await fetch(`${ROOT}join`, request);
  if (!response.ok) throw new Error((await response.json()).detail);
  if ((await fetch(`${ROOT}api/v1/invitation`)).status === 401) {
    throw new Error(
      "The code is right, but this browser keeps no cookie here. Allow cookies, or open the page in a tab of its own.",
    );
  }
  location.reload();
}

/** @param {Error} error */
const showProblem = (error) => fill(byId("join-status"), warning(error.message));

byId("join").addEventListener("submit", (/** @type {Event} */ event) => {
  event.preventDefault();
  join(byId("code").value).catch(showProblem);
});

const scanned = new URLSearchParams(location.hash.slice(1)).get("code");
if (scanned) {
  history.replaceState(null, "", location.pathname + location.search);
  join(scanned).catch(showProblem);
}
