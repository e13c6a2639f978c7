/** Start the workspace. */

import { keepInAddress, restoreFromAddress } from "./address.js";
import { mountInputPanel } from "./input/panel.js";
import { mountInspector } from "./inspector/inspector.js";
import { mountModelMenu } from "./model-menu.js";
import { mountDiagram } from "./network/diagram.js";
import { mountToolbar } from "./network/toolbar.js";
import { startTracing } from "./tracing.js";

await restoreFromAddress();
startTracing();
mountModelMenu();
mountInputPanel();
mountToolbar();
mountDiagram();
mountInspector();
keepInAddress();
