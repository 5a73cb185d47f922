// Shows a long list a page at a time, so that only what is in view is ever drawn.

class Pager {
  #items = [];
  #start = 0;

  /**
   * It fills each element with the `data-pager` of `name`. `draw` takes the items of a page. `turn` takes the
   * number of a page, to put it in the address. A `quiet` pager hides while there is only one page.
   */
  constructor(name, { size, noun, draw, turn, quiet = false }) {
    turn ??= (page) => this.showPage(this.#items, page);
    Object.assign(this, { size, noun, draw, turn, quiet });
    this.bars = [...document.querySelectorAll(`[data-pager="${name}"]`)];
    for (const bar of this.bars) {
      const label = element("span", { role: bar === this.bars[0] ? "status" : null });
      fill(bar, label, button("", () => this.#press(bar, -1), "← Previous"), button("", () => this.#press(bar, 1), "Next →"));
    }
  }

  pageOf(place) {
    return Math.floor(Math.max(place, 0) / this.size) + 1;
  }

  /** Pages count from 1. Of one that is not there, it shows the nearest. */
  showPage(items, page) {
    const start = (Math.min(Math.max(parseInt(page) || 1, 1), this.pageOf(items.length - 1)) - 1) * this.size;
    const end = Math.min(start + this.size, items.length);
    const isOnePage = items.length <= this.size;
    [this.#items, this.#start] = [items, start];
    const range = end - start > 1 ? `${grouped(start + 1)}–${grouped(end)}` : grouped(end);
    for (const bar of this.bars) {
      const [label, previous, next] = bar.children;
      label.textContent = `${isOnePage ? "" : `${range} of `}${counted(items.length, this.noun)}`;
      bar.hidden = this.quiet && isOnePage;
      previous.hidden = next.hidden = isOnePage;
      // A button that is truly disabled would drop the keyboard's focus.
      [previous.ariaDisabled, next.ariaDisabled] = [start === 0, end === items.length];
    }
    this.draw?.(items.slice(start, end));
  }

  /** Whether there was such a page. */
  step(pages) {
    const place = this.#start + pages * this.size;
    if (place < 0 || place >= this.#items.length) return false;
    this.turn(this.pageOf(place));
    return true;
  }

  /** A new page is read from its top, so the focus moves there from a bar below. */
  #press(bar, pages) {
    const [top] = this.bars;
    if (!this.step(pages) || !this.draw) return;
    if (bar !== top) top.children[pages < 0 ? 1 : 2].focus();
    top.closest("details, .card, .split > *, [data-view]").scrollIntoView();
  }
}
