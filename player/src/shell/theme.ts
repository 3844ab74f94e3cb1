// Light or dark: the system's choice until the visitor makes one.

import { useLayoutEffect, useState } from "preact/hooks";

export type Theme = "light" | "dark";

const STORAGE_KEY = "arche-sim-theme";

function storedTheme(): Theme | null {
  try {
    const stored = localStorage.getItem(STORAGE_KEY);
    return stored === "light" || stored === "dark" ? stored : null;
  } catch {
    return null;
  }
}

function storeTheme(theme: Theme): void {
  try {
    localStorage.setItem(STORAGE_KEY, theme);
  } catch {
    // A sandboxed frame has no storage, so the choice lasts for this visit.
  }
}

export type Theming = [theme: Theme, toggle: () => void];

export function useTheme(): Theming {
  const [query] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [systemDark, setSystemDark] = useState(query.matches);
  const [chosen, setChosen] = useState(storedTheme);
  useLayoutEffect(() => {
    const follow = (): void => setSystemDark(query.matches);
    query.addEventListener("change", follow);
    return () => query.removeEventListener("change", follow);
  }, [query]);
  const theme = chosen ?? (systemDark ? "dark" : "light");
  // Set before the children's effects run, because the plots read their colours in theirs.
  if (document.documentElement.dataset.theme !== theme) document.documentElement.dataset.theme = theme;
  const toggle = (): void => {
    const other = theme === "dark" ? "light" : "dark";
    storeTheme(other);
    setChosen(other);
  };
  return [theme, toggle];
}
