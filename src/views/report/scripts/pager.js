// Shows a long list a page at a time, so that only what is in view is ever drawn.

class Pager {
  #items = [];
  #start = 0;

  /** `draw` takes the items of a page. A `quiet` pager hides while there is only one page. */
  constructor(bar, { size, noun, draw, quiet = false }) {
    Object.assign(this, { bar, size, noun, draw, quiet });
    this.label = element("span", { role: "status" });
    this.previous = button("", () => this.#turn(-1), "← Previous");
    this.next = button("", () => this.#turn(1), "Next →");
    fill(bar, this.label, this.previous, this.next);
  }

  /** Goes to the page that holds the item at `place`. */
  show(items, place = 0) {
    const start = place - (place % this.size);
    const end = Math.min(start + this.size, items.length);
    const isOnePage = items.length <= this.size;
    [this.#items, this.#start] = [items, start];
    const range = end - start > 1 ? `${grouped(start + 1)}–${grouped(end)}` : grouped(end);
    this.label.textContent = `${isOnePage ? "" : `${range} of `}${counted(items.length, this.noun)}`;
    this.bar.hidden = this.quiet && isOnePage;
    this.previous.hidden = this.next.hidden = isOnePage;
    // A button that is truly disabled would drop the keyboard's focus.
    this.previous.ariaDisabled = start === 0;
    this.next.ariaDisabled = end === items.length;
    this.draw(items.slice(start, end));
  }

  #turn(pages) {
    const place = this.#start + pages * this.size;
    if (place < 0 || place >= this.#items.length) return;
    this.show(this.#items, place);
    this.bar.parentElement.scrollIntoView();
  }
}
