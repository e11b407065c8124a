// Builds elements. Strings become text nodes, so no name is ever read as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) element.append(child);
  return element;
}

function html(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Such as "a, b and 3 more". */
function some(items, most, separator = ", ") {
  const shown = items.slice(0, most).join(separator);
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}
