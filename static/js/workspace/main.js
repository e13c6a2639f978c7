/** Start the workspace. */

import { keepInAddress, restoreFromAddress } from "./address.js";
import { mountClassroom } from "./classroom.js";
import { mountDesigner } from "./design/designer.js";
import { mountMyWork } from "./design/my-work.js";
import { mountOwnData } from "./design/own-data.js";
import { mountInputPanel } from "./input/panel.js";
import { mountInspector } from "./inspector/inspector.js";
import { mountModelMenu } from "./model-menu.js";
import { mountDiagram } from "./network/diagram.js";
import { mountToolbar } from "./network/toolbar.js";
import { report } from "./notices.js";
import { mountShortcuts } from "./shortcuts.js";
import { store } from "./state.js";
import { startTracing } from "./tracing.js";
import { mountTraining } from "./training/panel.js";

await restoreFromAddress().catch((error) => {
  report(error);
  store.watch(["connection"], ({ connection }) => connection && location.reload());
  return new Promise(() => {});
});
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
mountClassroom();
mountShortcuts();
keepInAddress();
document.body.inert = false;
