// Switches between the light theme and the dark one.

import type { VNode } from "preact";
import { IconButton } from "./icons.tsx";
import type { Theme } from "./theme.ts";

export function ThemeButton({ theme, ...rest }: { theme: Theme; shortcut?: string; onClick(): void }): VNode {
  const isDark = theme === "dark";
  return <IconButton icon={isDark ? "sun" : "moon"} label={`Use the ${isDark ? "light" : "dark"} theme`} {...rest} />;
}
