/** The element of a capability's box, in the diagram or in the list. It is null if the box is not drawn. */
export function findBox(id: string) {
  return document.querySelector<HTMLElement | SVGElement>(`.box[data-id="${CSS.escape(id)}"]`);
}
