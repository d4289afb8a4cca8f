// Elements are built here, from nodes and plain text. Nothing in the page parses HTML.

import { type Link, hasChapter } from "./document";
import { addressOf, currentChapter } from "./route";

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

/** Each name of another cell becomes a link to its page. */
export function withLinks(text: string): (Node | string)[] {
  return text.split(/((?:[^\s/(]+\/){3,4}[^\s/]*[^\s/.,:;)])/).map((part, i) => {
    const chapter = `cell/${part}`;
    const isCell = i % 2 === 1 && hasChapter(chapter) && chapter !== currentChapter();
    return isCell ? anchor({ text: part, chapter }) : part;
  });
}

/** Backticks enclose code. */
export function prose(text: string): Child[] {
  return text
    .split(/`([^`]*)`/)
    .flatMap((part, i) => (i % 2 ? element("code", {}, part) : withLinks(part)));
}

/** Splits "java.util.Map.get(Object)" into "java.util." and the rest. */
export function splitPackage(name: string): [string, string] {
  const prefix = /^([a-z_][\w]*\.)+(?=[A-Z$])/.exec(name)?.[0] ?? "";
  return [prefix, name.slice(prefix.length)];
}
