// The heading of a section among the plots, which opens and closes it.

import type { VNode } from "preact";
import { Icon } from "../shell/icons.tsx";

interface DisclosureProps {
  name: string;
  open: boolean;
  onChange(open: boolean): void;
}

export function Disclosure({ name, open, onChange }: DisclosureProps): VNode {
  return (
    <button type="button" class="quiet disclosure" aria-expanded={open} onClick={() => onChange(!open)}>
      <Icon name="forward" />
      {name}
    </button>
  );
}
