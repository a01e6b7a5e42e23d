// input: 2
// input: 1 2
const lines = [];
require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => lines.push(line))
  .on("close", () => {
    const grid = [];
    for (let i = 1; i <= Number(lines[0]); i++) {
      grid.push(lines[i].split(" ").map(Number)); // FAULT null-pointer
    }
    console.log(grid.length);
  });
