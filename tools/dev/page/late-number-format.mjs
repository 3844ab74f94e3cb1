// uPlot makes a number format as it loads, which takes a browser tens of milliseconds. This one waits until it is used.

class LateNumberFormat {
  /** @type {Intl.NumberFormat | undefined} */
  #real;

  /** @param {string} locale */
  constructor(locale) {
    this.locale = locale;
  }

  /** @param {number} value */
  format(value) {
    this.#real ??= new globalThis.Intl.NumberFormat(this.locale);
    return this.#real.format(value);
  }
}

export { LateNumberFormat as "Intl.NumberFormat" };
