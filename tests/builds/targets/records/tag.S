/* Data only, so that it assembles for any processor. */
#define LETTER_X 120

        .section .rodata
        .globl extended_tag
        .hidden extended_tag
extended_tag:
        .byte LETTER_X

        .section .note.GNU-stack, "", %progbits
