// Shows the packages that have every word of the query. The query is kept in the address, for Back and for links.
{
  const form = /** @type {HTMLFormElement} */ (document.getElementById("search"));
  const input = /** @type {HTMLInputElement} */ (form.elements.namedItem("q"));
  const count = /** @type {HTMLElement} */ (document.getElementById("count"));
  const total = count.textContent;

  /** @param {string} text */
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const cards = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#packages > li"))].map(
    (card) => {
      const said = [...card.querySelectorAll("h2, p, .tags")].map(({ textContent }) => textContent);
      return { card, text: fold([...said, card.dataset.words].join(" ")) };
    },
  );

  const filter = () => {
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    for (const { card, text } of cards) card.hidden = !words.every((word) => text.includes(word));
    const shown = cards.filter(({ card }) => !card.hidden).length;
    if (words.length === 0) count.textContent = total;
    else count.textContent = shown === 0 ? `No package matches “${input.value.trim()}”.` : `${shown} of ${total}`;
  };

  input.addEventListener("input", () => {
    filter();
    history.replaceState(null, "", input.value ? `?${new URLSearchParams({ q: input.value })}` : location.pathname);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  form.hidden = false;
  filter();
}
