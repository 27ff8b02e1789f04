//go:build !noasm

#include "textflag.h"

// An element yields at most 64 bytes, and a move may overrun by 16.
#define MARGIN 80

// func snappyElements(dst, src []byte, to, from int, tags *[256]snappyTag) (newTo, newFrom int)
//
// SI, DI  the next element, and where it goes     R8, R9  the limits of those
// R10     the start of dst                        R11     tags
// AX      the element's tag                       CX, DX  its length and offset
// BX      where its bytes come from               R12     the element after it
TEXT ·snappyElements(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), R10
	MOVQ dst_len+8(FP), R9
	LEAQ -MARGIN(R10)(R9*1), R9
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), R8
	LEAQ -MARGIN(SI)(R8*1), R8
	MOVQ to+48(FP), DI
	ADDQ R10, DI
	ADDQ from+56(FP), SI
	MOVQ tags+64(FP), R11
	MOVBLZX (SI), AX
	PCALIGN $32

element:
	CMPQ    SI, R8
	JGE     done
	CMPQ    DI, R9
	JGE     done
	MOVWLZX (R11)(AX*8), CX
	MOVWLZX 1(SI), DX
	ANDW    2(R11)(AX*8), DX
	ADDW    4(R11)(AX*8), DX
	MOVQ    DI, BX
	SUBQ    DX, BX
	CMPQ    BX, R10
	JLT     done

	// The next tag is loaded for a literal and for a copy, before it is known which this is.
	MOVL    AX, R13
	SHRL    $2, R13
	LEAQ    1(SI), R14
	ANDL    $3, AX
	CMOVQEQ R14, BX
	LEAQ    (R14)(AX*1), R12
	MOVBLZX 1(SI)(AX*1), AX
	LEAQ    2(SI)(R13*1), R14
	MOVBLZX 2(SI)(R13*1), R13
	CMOVQEQ R14, R12
	CMOVLEQ R13, AX

	CMPL  DX, CX
	JLT   overlap
	MOVOU (BX), X0
	MOVOU X0, (DI)
	CMPL  CX, $16
	JGT   long
	ADDQ  CX, DI
	MOVQ  R12, SI
	JMP   element

long:
	MOVOU 16(BX), X1
	MOVOU 32(BX), X2
	MOVOU 48(BX), X3
	MOVOU X1, 16(DI)
	MOVOU X2, 32(DI)
	MOVOU X3, 48(DI)
	ADDQ  CX, DI
	MOVQ  R12, SI
	JMP   element

overlap:
	TESTL DX, DX
	JZ    done
	ADDQ  DI, CX
	MOVQ  R12, SI
	CMPL  DX, $16
	JGT   words
	MOVOU (BX), X0

	// The pattern fits a register, and each store overwrites what the last had too much.
pattern:
	MOVOU X0, (DI)
	ADDQ  DX, DI
	CMPQ  DI, CX
	JLT   pattern
	MOVQ  CX, DI
	JMP   element

words:
	MOVOU (BX), X0
	MOVOU X0, (DI)
	ADDQ  $16, BX
	ADDQ  $16, DI
	CMPQ  DI, CX
	JLT   words
	MOVQ  CX, DI
	JMP   element

done:
	SUBQ R10, DI
	MOVQ DI, newTo+72(FP)
	SUBQ src_base+24(FP), SI
	MOVQ SI, newFrom+80(FP)
	RET

// func snappyPairs(dst, src []byte, to, from int, tags *[256]snappyTag) (newTo, newFrom int)
//
// The registers are as above, but that AX has eight bytes of src, and R13 is where the copy goes.
TEXT ·snappyPairs(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), R10
	MOVQ dst_len+8(FP), R9
	LEAQ -MARGIN(R10)(R9*1), R9
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), R8
	LEAQ -MARGIN(SI)(R8*1), R8
	MOVQ to+48(FP), DI
	ADDQ R10, DI
	ADDQ from+56(FP), SI
	MOVQ tags+64(FP), R11
	PCALIGN $32

pair:
	CMPQ  SI, R8
	JGE   done
	CMPQ  DI, R9
	JGE   done
	MOVQ  (SI), AX
	TESTB $0xf3, AX
	JNZ   done
	MOVL  1(SI), DX
	MOVL  DX, (DI)
	MOVL  AX, CX
	ANDL  $0x0c, CX
	MOVL  CX, R14
	ADDL  CX, CX
	SHRQ  $16, AX
	SHRQ  CX, AX
	SHRL  $2, R14
	LEAQ  1(DI)(R14*1), R13
	LEAQ  3(SI)(R14*1), R12

	MOVBLZX AX, R14
	MOVL    AX, DX
	ANDL    $3, AX
	JZ      done
	SHRL    $8, DX
	MOVWLZX (R11)(R14*8), CX
	ANDW    2(R11)(R14*8), DX
	ADDW    4(R11)(R14*8), DX
	MOVWLZX DX, DX
	MOVQ    R13, BX
	SUBQ    DX, BX
	CMPQ    BX, R10
	JLT     done
	CMPL    DX, CX
	JLT     done
	CMPL    CX, $16
	JGT     done
	MOVOU   (BX), X0
	MOVOU   X0, (R13)
	LEAQ    (R13)(CX*1), DI
	LEAQ    (R12)(AX*1), SI
	JMP     pair

done:
	SUBQ R10, DI
	MOVQ DI, newTo+72(FP)
	SUBQ src_base+24(FP), SI
	MOVQ SI, newFrom+80(FP)
	RET
