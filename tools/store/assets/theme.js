// Light or dark: the system's choice until the visitor makes one, which the Try it pages share.
{
  const key = "arche-sim-theme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = /** @type {HTMLButtonElement} */ (document.getElementById("theme"));
  const { dataset } = document.documentElement;
  let chosen = "";
  try {
    chosen = localStorage.getItem(key) ?? "";
  } catch {
    // A sandboxed frame has no storage.
  }
  const show = () => {
    const isDark = chosen === "dark" || (chosen !== "light" && system.matches);
    dataset.theme = isDark ? "dark" : "light";
    button.textContent = isDark ? "Light theme" : "Dark theme";
  };
  button.addEventListener("click", () => {
    chosen = dataset.theme === "dark" ? "light" : "dark";
    show();
    try {
      localStorage.setItem(key, chosen);
    } catch {
      // The choice then lasts for this page.
    }
  });
  system.addEventListener("change", show);
  button.hidden = false;
  show();
}
