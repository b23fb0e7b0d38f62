// Building the page. Strings only ever become text nodes, so a label cannot become markup.

export function el(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export function table(heads, rows) {
  const head = el(
    "tr",
    {},
    heads.map((name) => el("th", {}, name)),
  );
  return el("table", {}, el("thead", {}, head), el("tbody", {}, rows));
}

export const count = (number) => number.toLocaleString("en-US");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);
export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
export const decode = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

// Turns `start(root, send)`, which returns `{update, stop}`, into a Streamlit component that
// keeps its state while Streamlit calls it again with new data.
export function component(start) {
  const running = new WeakMap();
  return ({ parentElement, data, setStateValue }) => {
    if (!running.has(parentElement)) {
      const root = parentElement.appendChild(el(".ncrt"));
      const instance = { root };
      // The stamp makes a repeated message count as a change.
      const send = (name, value) => instance.setStateValue(name, { value, stamp: Math.random() });
      running.set(parentElement, Object.assign(instance, { setStateValue, ...start(root, send) }));
    }
    const instance = running.get(parentElement);
    instance.setStateValue = setStateValue;
    instance.update(decode(data));
    return () => {
      running.delete(parentElement);
      instance.stop?.();
      instance.root.remove();
    };
  };
}
