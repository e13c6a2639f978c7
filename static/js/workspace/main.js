/** Start the workspace. */

import { keepInAddress, restoreFromAddress } from "./address.js";
import { mountDesigner } from "./design/designer.js";
import { mountMyWork } from "./design/my-work.js";
import { mountOwnData } from "./design/own-data.js";
import { mountInputPanel } from "./input/panel.js";
import { mountInspector } from "./inspector/inspector.js";
import { mountModelMenu } from "./model-menu.js";
import { mountDiagram } from "./network/diagram.js";
import { mountToolbar } from "./network/toolbar.js";
import { startTracing } from "./tracing.js";
import { mountTraining } from "./training/panel.js";

await restoreFromAddress();
startTracing();
mountModelMenu();
mountInputPanel();
mountToolbar();
mountDiagram();
mountInspector();
mountTraining();
mountDesigner();
mountOwnData();
mountMyWork();
keepInAddress();
