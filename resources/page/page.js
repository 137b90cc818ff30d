"use strict";

// The page is complete without this script, which adds sorting, zooming and tooltips. It writes text only, never markup.

const rowsAtFirst = 12;
const collator = new Intl.Collator("en", { numeric: true });

/** Rows without a number stay below those with one, and totals stay last, in either direction. */
function sortRows(table, header) {
    const isNumeric = header.classList.contains("number");
    const before = header.getAttribute("aria-sort");
    const descends = before ? before === "ascending" : isNumeric;
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descends ? "descending" : "ascending");

    const cellOf = (row) => row.cells[header.cellIndex];
    const numberOf = (row) => Number(cellOf(row).dataset.value);
    const rankOf = (row) => (row.classList.contains("total") ? 2 : Number(isNumeric && Number.isNaN(numberOf(row))));
    const compare = (one, other) =>
        numberOf(one) - numberOf(other) || collator.compare(cellOf(one).textContent, cellOf(other).textContent);
    const rows = [...table.tBodies[0].rows];
    rows.sort((one, other) => rankOf(one) - rankOf(other) || (descends ? -1 : 1) * compare(one, other));
    table.tBodies[0].append(...rows);
}

function setUpTable(table) {
    for (const header of table.tHead.rows[0].cells) header.addEventListener("click", () => sortRows(table, header));
    const count = table.tBodies[0].rows.length;
    if (count <= rowsAtFirst + 4) return;
    const button = document.createElement("button");
    const toggle = () => {
        const isShort = table.classList.toggle("short");
        button.textContent = isShort ? `Show all ${count} rows` : "Show fewer rows";
        button.dataset.printed = isShort ? `The first ${rowsAtFirst} of ${count} rows.` : "";
    };
    button.className = "more";
    button.addEventListener("click", toggle);
    table.parentElement.after(button);
    toggle();
}

/** The style sheet places every box from --from and --zoom. */
function setUpFlame(flame) {
    const status = flame.querySelector("output");
    const reset = flame.querySelector(".reset");
    const hint = status.textContent;
    let shown = null;
    flame.addEventListener("click", (event) => {
        const box = event.target.closest(".box");
        if (!box && event.target !== reset) return;
        shown = box === shown ? null : box;
        const start = shown ? Number(shown.style.getPropertyValue("--start")) : 0;
        const end = shown ? Number(shown.style.getPropertyValue("--end")) : 1;
        flame.style.setProperty("--from", start);
        flame.style.setProperty("--zoom", 1 / Math.max(end - start, 1e-7));
        status.textContent = shown ? [...shown.children].map((part) => part.textContent).join(": ") : hint;
        reset.disabled = !shown;
    });
}

/** A button with a factor zooms about the middle of what is on show, and the other fits the whole. */
function setUpGraph(graph) {
    const sheet = graph.querySelector(".sheet");
    const drawing = sheet.querySelector("svg");
    const widest = 3 * Number(drawing.getAttribute("width"));
    for (const button of graph.querySelectorAll(".tools button")) {
        button.addEventListener("click", () => {
            const { width, height } = drawing.getBoundingClientRect();
            const fitting = Math.min(sheet.clientWidth, (0.8 * innerHeight * width) / height);
            const next = Math.min(widest, Math.max(fitting, width * Number(button.dataset.factor ?? 0)));
            const middle = { x: sheet.scrollLeft + sheet.clientWidth / 2, y: sheet.scrollTop + sheet.clientHeight / 2 };
            drawing.style.width = `${next}px`;
            sheet.scrollTo((middle.x * next) / width - sheet.clientWidth / 2, (middle.y * next) / width - sheet.clientHeight / 2);
        });
    }
}

/** A browser's own tooltips are slow to come, and a finger cannot call them up. */
function setUpTooltips() {
    for (const element of document.querySelectorAll("[title]")) {
        element.dataset.tip = element.getAttribute("title");
        element.removeAttribute("title");
    }
    const tip = document.createElement("div");
    tip.id = "tip";
    tip.setAttribute("role", "tooltip");
    tip.hidden = true;
    document.body.append(tip);

    const show = (target, x, y) => {
        const owner = target.closest("[data-tip]");
        tip.hidden = !owner;
        if (!owner) return;
        const gap = 14;
        tip.textContent = owner.dataset.tip;
        const fitsBelow = y + gap + tip.offsetHeight < innerHeight;
        const left = Math.max(4, Math.min(x + gap, document.documentElement.clientWidth - tip.offsetWidth - 4));
        tip.style.transform = `translate(${left}px, ${Math.max(4, fitsBelow ? y + gap : y - gap - tip.offsetHeight)}px)`;
    };
    for (const type of ["pointermove", "pointerdown"])
        document.addEventListener(type, (event) => show(event.target, event.clientX, event.clientY));
    document.addEventListener("keyup", (event) => {
        const place = event.target.getBoundingClientRect();
        show(event.key === "Tab" ? event.target : document.body, place.left, place.bottom);
    });
    document.addEventListener("scroll", () => (tip.hidden = true), true);
}

/** Paper cannot be unfolded. */
function unfoldForPrinting() {
    let folded = [];
    addEventListener("beforeprint", () => {
        folded = [...document.querySelectorAll("details:not([open])")];
        for (const details of folded) details.open = true;
    });
    addEventListener("afterprint", () => {
        for (const details of folded) details.open = false;
    });
}

document.documentElement.classList.add("scripted");
document.querySelectorAll("table.sortable").forEach(setUpTable);
document.querySelectorAll(".flame").forEach(setUpFlame);
document.querySelectorAll(".graph").forEach(setUpGraph);
setUpTooltips();
unfoldForPrinting();
