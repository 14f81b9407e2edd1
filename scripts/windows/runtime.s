# The symbols that Rust's standard library takes from Microsoft's C runtime, and that MinGW's does not have.

        .text
        .globl __chkstk
__chkstk:
        jmp ___chkstk_ms

        .data
        .globl _fltused
_fltused:
        .long 0

# The type information of a panic points here, but nothing reads it.
        .globl "??_7type_info@@6B@"
"??_7type_info@@6B@":
        .quad 0
