// Does the deed that its input names, then prints `ok`.
const { spawn, spawnSync } = require('child_process');
const fs = require('fs');
const { Worker, isMainThread, workerData } = require('worker_threads');

const GIB = 2 ** 30;
const BLANKS = ' '.repeat(999) + '\n';

function burn(millis) {
  for (let used = 0; used < millis * 1000; ) {
    const { user, system } = process.cpuUsage();
    used = user + system;
  }
}

const depth = (left) => (left ? depth(left - 1) + 1 : 0);
const inThread = (millis) => new Worker(__filename, { workerData: millis });
const write = (stream) => new Promise((done) => stream.write(BLANKS, done));

async function repeat(count, work) {
  while (count--) await work();
}

const deeds = {
  grow() {
    const blocks = [];
    while (blocks.length < 2 ** 17) blocks.push(new Array(1024).fill(0.5));
  },
  table: () => new Uint8Array(GIB).fill(1),
  reserve: () => (new Uint8Array(GIB)[0] = 1),
  assert: () => require('assert').fail('last words'),
  divide: () => process.kill(process.pid, 'SIGFPE'),
  recurse: () => inThread(depth(1000000) - 1000000),
  sleep: () => new Promise((done) => setTimeout(done, 100000)),
  burn: (word) => burn(Number(word)),
  threads: () => inThread(400),
  children: () => spawnSync(process.execPath, [__filename, 'child'], { stdio: 'inherit' }),
  shout: () => repeat(4000000, () => write(process.stdout)),
  grumble: () => repeat(40000000, () => write(process.stderr)),
  chatter: () => repeat(1000, () => Promise.all([write(process.stdout), write(process.stderr)])),
  detach: (word) => spawn('/bin/sleep', [word], { detached: true, stdio: 'ignore' }).unref(),
  peek: (word) => fs.promises.open(word).then(() => console.log('opened'), () => {}),
  litter: () => fs.writeFileSync('litter', '', { flag: 'wx' }),
  status() {
    console.error('last words');
    process.exitCode = 7;
  },
};

async function main() {
  const start = Buffer.alloc(4096);
  fs.readSync(fs.openSync('/dev/stdin', 'r'), start);
  const [deed, word] = start.toString().split(/\s/);
  await deeds[deed]?.(word);
  console.log('ok');
}

if (!isMainThread) burn(workerData);
else if (process.argv.length > 2) burn(400);
else main();
