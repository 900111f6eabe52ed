// Usage: node call-wasm.cjs WASM_EXEC_JS AMBIT_WASM, with a request on each line of stdin.
const fs = require("node:fs");

require(process.argv[2]);
const go = new Go();
WebAssembly.instantiate(fs.readFileSync(process.argv[3]), go.importObject).then(({ instance }) => {
  go.run(instance);
  const requests = fs.readFileSync(0, "utf8").split("\n");
  const replies = requests.map((request) => ambit(request));
  process.stdout.write(JSON.stringify(replies), () => process.exit(0));
});
