// The clock and the memory of bench.sv, as a library for designs.py.
#include <cstdint>

#include "Vbench.h"

// A store to the first address starts the count, and one to the second ends the run; see start.s.
constexpr uint32_t START = 0x70, STOP = 0x74;

// Resets the core and runs it. Gives the cycles from START to STOP, or -1 after `limit` cycles or
// an access outside the memory.
extern "C" __attribute__((visibility("default"))) int64_t run(uint32_t *memory, uint32_t words, int64_t limit) {
    static Vbench bench;
    auto tick = [] {
        bench.clock = 0;
        bench.eval();
        bench.clock = 1;
        bench.eval();
    };
    for (int level : {1, 0, 0}) {  // the reset acts on its falling edge
        bench.reset_n = level;
        tick();
    }
    bench.reset_n = 1;

    uint32_t instruction = 0, data = 0;
    for (int64_t cycle = 0, started = 0; cycle < limit; cycle++) {
        bench.clock = 0;
        bench.instruction = instruction;
        bench.data = data;
        bench.eval();
        if (bench.fetch) instruction = bench.fetch_address / 4 < words ? memory[bench.fetch_address / 4] : 0;
        if (bench.access) {
            if (bench.address / 4 >= words) return -1;
            if (bench.write && bench.address == START) started = cycle;
            if (bench.write && bench.address == STOP) return cycle - started;
            uint32_t &word = memory[bench.address / 4], mask = 0;
            for (int k = 0; k < 4; k++) mask |= (bench.write && bench.byte_enable >> k & 1) * 0xFFu << 8 * k;
            data = word = (word & ~mask) | (bench.written & mask);
        }
        bench.clock = 1;
        bench.eval();
    }
    return -1;
}
