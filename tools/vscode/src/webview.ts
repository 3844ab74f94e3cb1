// The diagram panel's document. Its policy lets in one script and one style sheet, and nothing that evaluates text.

import { randomBytes } from "node:crypto";
import { Uri, ViewColumn, type WebviewPanel, window } from "vscode";

export function createWebviewPanel(extension: Uri): WebviewPanel {
  const folder = Uri.joinPath(extension, "webview");
  const panel = window.createWebviewPanel("arche.diagram", "Diagram", ViewColumn.Beside, {
    enableScripts: true,
    localResourceRoots: [folder],
    // The zoom and the half-filled forms outlast a look at another tab.
    retainContextWhenHidden: true,
  });
  const { webview } = panel;
  const address = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(folder, name));
  const nonce = randomBytes(16).toString("hex");
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Diagram</title>
    <link rel="stylesheet" href="${address("panel.css")}" />
  </head>
  <body>
    <div id="panel"></div>
    <script nonce="${nonce}" src="${address("panel.js")}"></script>
  </body>
</html>`;
  return panel;
}
