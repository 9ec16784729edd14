import { type DefaultTreeAdapterMap, defaultTreeAdapter, parseFragment } from 'parse5';

export type Element = DefaultTreeAdapterMap['element'];
type Parent = DefaultTreeAdapterMap['parentNode'];

/** In document order, the contents of templates included. */
export function elementsOf(parent: Parent): Element[] {
  const children = ('content' in parent ? parent.content : parent).childNodes;
  return children.flatMap((child) => ('tagName' in child ? [child, ...elementsOf(child)] : []));
}

export function attribute(element: Element, name: string): string | undefined {
  return element.attrs.find((candidate) => candidate.name === name)?.value;
}

/** With undefined, removes it. */
export function setAttribute(element: Element, name: string, value: string | undefined): void {
  element.attrs = element.attrs.filter((candidate) => candidate.name !== name);
  if (value !== undefined) element.attrs.push({ name, value });
}

export function textOf(element: Element): string {
  return element.childNodes.map((child) => ('value' in child ? child.value : '')).join('');
}

export function setText(element: Element, text: string): void {
  element.childNodes = [];
  defaultTreeAdapter.insertText(element, text);
}

export function remove(element: Element): void {
  defaultTreeAdapter.detachNode(element);
}

/** Adds HTML at the end of `parent`, or ahead of one of its children. Returns the first new element. */
export function insert(parent: Parent, html: string, before?: Element): Element {
  const nodes = [...parseFragment(html).childNodes];
  for (const node of nodes) {
    if (before) defaultTreeAdapter.insertBefore(parent, node, before);
    else defaultTreeAdapter.appendChild(parent, node);
  }
  return nodes[0] as Element;
}
