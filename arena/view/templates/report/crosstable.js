// Names a cell's two bots when it is pointed at. Written into every cell, they would outweigh the page.

const table = document.querySelector("table.cross tbody");
const botOf = (row) => row.querySelector("span").textContent;

table.addEventListener("pointerover", ({ target: cell }) => {
  if (cell.matches("td[style]")) {
    const opponent = botOf(table.rows[cell.cellIndex - 1]);
    cell.title = `${botOf(cell.parentElement)} scores ${cell.textContent} % against ${opponent}`;
  }
});
