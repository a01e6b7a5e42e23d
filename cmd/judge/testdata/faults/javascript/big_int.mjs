// input: 5
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const n = BigInt(line);
  console.log(String(n * (n + 1n) / 2)); // FAULT wrong-type
}
