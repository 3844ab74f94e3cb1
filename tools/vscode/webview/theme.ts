// Follows the editor's colour theme, which VS Code writes on the body.

import { useLayoutEffect, useState } from "preact/hooks";

function applyTheme(): string {
  const { vscodeThemeKind = "", vscodeThemeId = "" } = document.body.dataset;
  document.documentElement.dataset.theme = vscodeThemeKind.endsWith("light") ? "light" : "dark";
  return `${vscodeThemeKind} ${vscodeThemeId}`;
}

/** A name that changes when the colours do. */
export function useEditorTheme(): string {
  const [theme, setTheme] = useState(applyTheme);
  useLayoutEffect(() => {
    const observer = new MutationObserver(() => setTheme(applyTheme()));
    observer.observe(document.body, { attributes: true });
    return () => observer.disconnect();
  }, []);
  return theme;
}
