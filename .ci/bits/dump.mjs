// node dump.mjs MODULE ROWS OUT: dump.c for WebAssembly.
import { readFileSync, writeFileSync } from "node:fs";

const [module, rowsFile, outFile] = process.argv.slice(2);
const hw = (await WebAssembly.instantiate(readFileSync(module))).instance.exports;
hw._initialize();

const ROW = 96, bytes = readFileSync(rowsFile), written = [];
const rows = hw.malloc(bytes.length), result = hw.malloc(64);
const classifier = hw.malloc(hw.hw_classifier_size()), detector = hw.malloc(hw.hw_detector_size());
const memory = Buffer.from(hw.memory.buffer);
bytes.copy(memory, rows);
const write = (size) => written.push(Buffer.from(memory.subarray(result, result + size)));

for (const samples of [true, false]) {
  if (hw.hw_classifier_init(classifier, hw.hw_classifier_size(), 0, 0) < 0) process.exit(1);
  for (let row = rows; row < rows + bytes.length; row += ROW) {
    hw.hw_classifier_push_head(classifier, memory.readDoubleLE(row), row + 8, row + 40);
    hw.hw_classifier_push_eye(classifier, memory.readDoubleLE(row + 88), row + 64);
    hw.hw_classifier_read(classifier, result);
    if (samples) write(64);
    while (!samples && hw.hw_classifier_next_verdict(classifier, result) > 0) write(48);
    while (!samples && hw.hw_classifier_next_event(classifier, result) > 0) write(64);
  }
}

for (let method = 0; method < 5; method++) {
  if (hw.hw_detector_init(detector, hw.hw_detector_size(), method, 0, 0) < 0) process.exit(1);
  for (let row = rows; row < rows + bytes.length; row += ROW) {
    hw.hw_detector_push(detector, memory.readDoubleLE(row), row + 8);
    hw.hw_detector_read(detector, result);
    write(24);
    while (hw.hw_detector_next_movement(detector, result) > 0) write(56);
  }
}
writeFileSync(outFile, Buffer.concat(written));
