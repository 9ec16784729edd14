  .section .start, "ax"
  .globl start
start:
#ifdef HW_RVL
  /* Only the Wii's processor has register HID4. Dolphin tells the two consoles' programs apart by its use. */
  mfspr 3, 1011
  mtspr 1011, 3
#endif
  /* Turn the floating-point unit on, and put the stack high in memory. */
  mfmsr 3
  ori 3, 3, 0x2000
  mtmsr 3
  lis 1, 0x8160
  bl main
halt:
  b halt

  .section .note.GNU-stack, "", @progbits
