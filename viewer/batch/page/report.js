"use strict";
const list = document.getElementById("rows");
const search = document.getElementById("search");
const count = document.getElementById("count");
const rows = Array.from(list.children, (element) => ({
  element,
  file: element.querySelector("h2").textContent,
  text: Array.from(element.querySelectorAll("h2, p"), (part) => part.textContent).join("\n").toLowerCase(),
}));
const names = new Intl.Collator(undefined, { numeric: true });

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const status = document.querySelector("[name=status]:checked").value;
  let shown = 0;
  for (const { element, text } of rows) {
    const fits = (!status || element.dataset.status === status) && words.every((word) => text.includes(word));
    element.hidden = !fits;
    shown += fits;
  }
  count.value = shown === rows.length ? "" : count.dataset.text.replace("%1", shown.toLocaleString("en"));
}

// A first click puts first what one looks for: failures, the letter A, the largest number.
function sortBy(button) {
  const key = button.dataset.key;
  const was = button.parentElement.getAttribute("aria-sort");
  const ascending = was ? was === "descending" : key === "file" || key === "status";
  for (const header of document.querySelectorAll("[aria-sort]")) header.removeAttribute("aria-sort");
  button.parentElement.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  for (const row of rows) row.value = Number(row.element.dataset[key]);
  const order = (a, b) => (key === "file" ? names.compare(a.file, b.file) : a.value - b.value);
  rows.sort((a, b) => (ascending ? order(a, b) : order(b, a)));
  list.replaceChildren();
  for (const { element } of rows) list.append(element);
}

document.querySelector("nav").addEventListener("input", filter);
for (const button of document.querySelectorAll("[data-key]")) button.addEventListener("click", () => sortBy(button));
// A browser restores the controls after a reload.
addEventListener("pageshow", filter);
