/** The Share dialog: a link and its QR code. */

import { ApiError, ask, send } from "../lib/api.js";
import { button, codeBlock } from "../lib/controls.js";
import { byId, fill, h } from "../lib/dom.js";
import { createOwned, ownerKey } from "../lib/owner.js";
import { warning } from "../lib/prose.js";

/** @import { Children } from "../lib/dom.js" */

/** @typedef {{id?: string, url: string, qr: string, reachable: boolean, class_code: string | null}} Link */

const UNREACHABLE =
  "This link works only on this computer: the server knows no other address for itself. Start it with --host 0.0.0.0 and open it by this computer’s network address, or set CONVSCOPE_PUBLIC_URL.";

/**
 * @param {Promise<Link>} coming
 * @param {(link: Link) => Children} describe
 */
async function showLink(coming, describe) {
  const body = byId("share-body");
  fill(body, h("progress", { "aria-label": "Making the link" }));
  if (!byId("share").open) byId("share").showModal();
  try {
    const link = await coming;
    fill(
      body,
      !link.reachable && warning(UNREACHABLE),
      h("img", { class: "qr", src: link.qr, alt: "The link as a QR code" }),
      codeBlock(link.url),
      link.class_code && h("p", {}, "Class code: ", h("b", {}, link.class_code)),
      describe(link),
    );
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    fill(body, warning(error.message));
  }
}

/** @param {Link} link */
function snapshotNote({ id }) {
  async function remove() {
    const outcome = await send({ path: `/shares/${id}`, method: "DELETE", token: ownerKey() }).then(
      () => "The link is deleted, and no longer opens anything.",
      (error) => error.message,
    );
    fill(byId("share-body"), h("p", { role: "status" }, outcome));
  }
  const meaning = "It opens what you see now, and never changes. Others can look and take a copy.";
  return h(
    "div",
    { class: "row spread" },
    h("p", { class: "note" }, meaning),
    button("Delete this link", remove),
  );
}

/** @param {string} id */
export const showShare = (id) => showLink(ask({ path: `/shares/${id}` }), snapshotNote);

/** @param {string} [page] A lesson's path. */
export const showInvitation = (page) =>
  showLink(ask({ path: `/invitation?${new URLSearchParams(page ? { page } : {})}` }), () =>
    h(
      "p",
      { class: "note" },
      `Everyone who opens this gets ${page ? "this lesson" : "a workspace"} to themselves.`,
    ),
  );

/** @param {() => object} snapshot The body for POST /shares. */
export function mountSharing(snapshot) {
  byId("share-button").addEventListener("click", () =>
    showLink(createOwned("/shares", snapshot()), snapshotNote),
  );
}
