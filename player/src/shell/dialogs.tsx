// The key sheet and the list of what is not simulated.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useConnection } from "./context.ts";
import { IconButton } from "./icons.tsx";
import { type KeyGroup, PAGE_KEYS } from "./keys.ts";

interface Closable {
  onClose(): void;
}

export function Dialog({ title, onClose, children }: Closable & { title: string; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement | null>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && close()}
      onKeyDown={(event) => event.key === "?" && close()}
    >
      <div class="panel-head">
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" shortcut="Esc" onClick={close} />
      </div>
      <div class="dialog-body">{children}</div>
    </dialog>
  );
}

export function KeyList({ groups }: { groups: KeyGroup[] }): VNode {
  return (
    <div class="key-sheet">
      {groups.map(({ title, keys }) => (
        <section key={title}>
          <h3>{title}</h3>
          <dl>
            {keys.map(([names, does]) => (
              <div key={does}>
                <dt>
                  {names.map((name) => (
                    <kbd key={name}>{name}</kbd>
                  ))}
                </dt>
                <dd>{does}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}

export function KeySheet({ onClose }: Closable): VNode {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <KeyList groups={PAGE_KEYS} />
      <p class="aside">
        Scripts reach this run as <code>archeSim</code> in the console.
      </p>
    </Dialog>
  );
}

export function NotSimulated({ onClose }: Closable): VNode {
  const { notSimulated } = useConnection().model;
  return (
    <Dialog title="Not simulated" onClose={onClose}>
      <p class="aside">The model has these, and the run leaves them out.</p>
      <ul class="not-simulated">
        {notSimulated.map((item) => (
          <li key={item}>
            {item.text}
            <code>{item.at}</code>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
