// Draws the table that pages/clinic/worklist_table.py has written and escaped, and reports clicks on it.
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".worklist-holder");
  holder.onclick = ({ target }) => {
    const sort = target.closest("[data-sort]"), row = target.closest("[data-row]");
    if (sort) setTriggerValue("sort", sort.dataset.sort);
    // Selecting text to copy it is not a click.
    else if (row && (target.closest("button") || getSelection().isCollapsed)) setTriggerValue("open", row.dataset.row);
  };
  const before = holder.drawn;
  if (before?.html === data.html) return;
  const focused = holder.contains(document.activeElement) && document.activeElement.name;
  holder.innerHTML = data.html;
  holder.drawn = data;
  if (focused) holder.querySelector(`button[name="${focused}"]`)?.focus({ preventScroll: true });
  if (!before) holder.querySelector(".opened")?.scrollIntoView({ block: "nearest" });
  // The page buttons are under the table, and a new page is read from its top.
  else if (before.first !== data.first && holder.getBoundingClientRect().top < 0) holder.firstChild.scrollIntoView();
}
