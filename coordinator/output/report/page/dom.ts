// Elements are built here, from nodes and plain text. Nothing in the page parses HTML.

import type { Link } from "./document";
import { addressOf } from "./route";

type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

export function anchor({ text, chapter }: Link, className = ""): HTMLAnchorElement {
  return element("a", { href: addressOf(chapter), className }, text);
}

export function button(text: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", onclick }, text);
}

export function searchBox(
  label: string,
  value: string,
  search: (term: string) => void,
): HTMLInputElement {
  const box = element("input", { type: "search", placeholder: label, ariaLabel: label, value });
  box.oninput = () => {
    search(box.value);
  };
  return box;
}

/** Backticks enclose code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? element("code", {}, part) : part));
}

/** Splits "java.util.Map.get(Object)" into "java.util." and the rest. */
export function splitPackage(name: string): [string, string] {
  const prefix = /^([a-z_][\w]*\.)+(?=[A-Z$])/.exec(name)?.[0] ?? "";
  return [prefix, name.slice(prefix.length)];
}
