// Keeps the heights in reach, and teleports only when a tree stops them all.
const lines = require("fs").readFileSync(0, "utf8").trim().split("\n");
let reached = [1];
let teleports = 0;
for (const line of lines.slice(2)) {
  const holes = line.split(" ").slice(1).map(Number);
  const free = reached.flatMap((from) => [from - 1, from, from + 1, Math.min(2 * from, 20)]);
  reached = holes.filter((hole) => free.includes(hole));
  if (reached.length === 0) {
    reached = holes;
    teleports += 1;
  }
}
console.log(teleports <= Number(lines[1]) ? teleports : -1);
