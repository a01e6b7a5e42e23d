// input: 2
const n = Number(require("fs").readFileSync(0, "utf8"));
function fill(x) {
  if (x < 0 || x >= n) return;
  for (const step of [-1, 1]) {
    fill(x + step); // FAULT stack-overflow
  }
}
fill(0);
console.log(n);
