// uPlot makes two of Intl's formats as it loads, and each takes a browser tens of milliseconds.

/** Waits until it is used. */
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

/** uPlot asks it only for the time zone, which no plot of simulated time needs. */
class NoDateTimeFormat {
  resolvedOptions() {
    return {};
  }
}

export { LateNumberFormat as "Intl.NumberFormat", NoDateTimeFormat as "Intl.DateTimeFormat" };
