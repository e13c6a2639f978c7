/** Start Swagger UI from a file, because the page's security policy forbids inline scripts. */

import { ROOT } from "./lib/api.js";
import "./lib/theme.js";

/** @type {any} */ (window).SwaggerUIBundle({
  url: `${ROOT}openapi.json`,
  dom_id: "#swagger",
  defaultModelsExpandDepth: 0,
  tryItOutEnabled: true,
  validatorUrl: null,
});
