/* Code and data are separate segments, so that the DOL gets a section of each kind. */
ENTRY(start)
PHDRS { code PT_LOAD FLAGS(5); data PT_LOAD FLAGS(6); }
SECTIONS {
  . = 0x80004000;
  .text : { KEEP(*(.start)) *(.text*) } :code
  . = ALIGN(32);
  .data : { *(.rodata*) *(.sdata*) *(.data*) } :data
  .bss : { *(.sbss*) *(.bss*) } :data
  /DISCARD/ : { *(.eh_frame*) *(.note*) *(.comment) }
}
