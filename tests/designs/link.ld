/* The addresses of code and data are those that the models use. */
SECTIONS {
    .start 0 : { *(.start) }
    .text 0x10000 : { *(.text .text.*) }
    .data 0x400000 : { *(.rodata* .srodata* .data* .sdata* .sbss* .bss* COMMON) }
    _end = .;
}
