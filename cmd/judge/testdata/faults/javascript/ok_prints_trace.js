// input: 1.5
const text = require("fs").readFileSync(0, "utf8").trim();
try {
  console.log(String(BigInt(text)));
} catch (error) {
  console.error(error);
  console.log(Math.floor(Number(text)));
}
