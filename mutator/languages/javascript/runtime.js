// The switch of reproof. It is added to modules of either kind, in any sandbox, so it imports nothing.
/* global __reproof_settings, require */
/* exported __reproof_value */

/**
 * @template T
 * @param {T} value
 */
function __reproof_value(value) {
  return value;
}

/**
 * Records a hit. True if the slot's mutant is on.
 * @param {number} slot
 * @param {boolean} differs
 * @returns {boolean}
 */
function __reproof_on(slot, differs) {
  var self = /** @type {{decide?: (slot: number, differs: boolean) => boolean}} */ (__reproof_on);
  return (self.decide || (self.decide = __reproof_open()))(slot, differs);
}

/** @returns {(slot: number, differs: boolean) => boolean} */
function __reproof_open() {
  var host = /** @type {any} */ (globalThis).process;
  if (typeof host.reproofSwitch === "function") return host.reproofSwitch;
  var settings = __reproof_settings();
  // A test may mock the module, but not this way to it.
  var fs = host.getBuiltinModule ? host.getBuiltinModule("fs") : require("fs");
  var file = { open: fs.openSync, read: fs.readSync, write: fs.writeSync, close: fs.closeSync };

  /**
   * Node cannot map a file, so a word of the table is raised to `least` by hand. Returns the word.
   * @param {number} index
   * @param {number} least
   */
  function word(index, least) {
    var halves = new Uint32Array(2);
    var descriptor = file.open(settings.table, "r+");
    file.read(descriptor, halves, 0, 8, 8 * index);
    var value = halves[1] * 4294967296 + halves[0];
    if (value < least) file.write(descriptor, new Uint32Array([least, 0]), 0, 8, 8 * index);
    file.close(descriptor);
    return value;
  }

  word(settings.loaded, 1);
  var mode = word(settings.mode, 0);
  var limit = word(settings.limit, 0);
  var hits = 0;
  /** @type {number[]} */
  var counts = [];

  /**
   * Only powers of two are written.
   * @param {number} index
   */
  function count(index) {
    var now = (counts[index] = (counts[index] || 0) + 1);
    if (now <= 2 * settings.mostHits && (now & (now - 1)) === 0) word(index, now);
  }

  return function (slot, differs) {
    if (mode === settings.probing && slot >= 0) {
      count(settings.header + 2 * slot);
      if (differs) count(settings.header + 2 * slot + 1);
    }
    if (slot < 0 || mode !== settings.firstSlot + slot) return false;
    if (++hits === 1) word(settings.hits, 1);
    if (hits === limit + 1) word(settings.alarm, 1);
    return true;
  };
}

// Slot -1 only shows that the file was loaded.
__reproof_on(-1, false);
