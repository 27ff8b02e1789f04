//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// AX, BX  the pending bits, and in BL their count   CX        an entry, whose low bits are its width
// SI, DI  the input and the output                  R8, R9    the limits of those
// R10     the start of the result                   R11, R12  the tables of literals and distances

// REFILL makes all 64 pending bits valid, though it counts only whole bytes.
#define REFILL \
	MOVBLZX BX, CX;  \
	MOVQ    (SI), DX; \
	SHLQ    CX, DX;  \
	ORQ     DX, AX;  \
	SHRL    $3, CX;  \
	XORL    $7, CX;  \
	ADDQ    CX, SI;  \
	ORL     $56, BX

#define LOOKUP(table, index) \
	MOVL AX, CX;              \
	ANDL $((1<<index)-1), CX; \
	MOVL (table)(CX*4), CX

#define CONSUME \
	SHRQ CX, AX; \
	SUBL CX, BX

#define LITERAL \
	CONSUME;       \
	SHRL $16, CX;  \
	MOVB CX, (DI); \
	INCQ DI;       \
	LOOKUP(R11, const_literalIndex)

// FOLLOW replaces a link by the entry that it leads to.
#define FOLLOW(table, index) \
	MOVL CX, R13;         \
	SHRL $16, R13;        \
	SHRL $8, CX;          \
	ANDL $15, CX;         \
	MOVL $1, R14;         \
	SHLL CX, R14;         \
	DECL R14;             \
	MOVQ AX, CX;          \
	SHRQ $index, CX;      \
	ANDL R14, CX;         \
	ADDL R13, CX;         \
	MOVL (table)(CX*4), CX

// NUMBER consumes a length or a distance.
#define NUMBER(to) \
	MOVQ AX, R13; \
	MOVL CX, to;  \
	CONSUME;      \
	MOVQ AX, R14; \
	SHLQ CX, R14; \
	XORQ R14, R13; \
	SHRL $8, CX;  \
	ANDL $15, CX; \
	SHRL CX, R13; \
	SHRL $16, to; \
	ADDL R13, to

// func inflateSymbols(d *deflateDecoder, src []byte, literals, distances *huffman) (stop entry)
TEXT ·inflateSymbols(SB), NOSPLIT, $0-52
	MOVQ d+0(FP), DX
	MOVQ deflateDecoder_pending(DX), AX
	MOVQ deflateDecoder_count(DX), BX
	MOVQ deflateDecoder_dst(DX), R10
	MOVQ deflateDecoder_dst+8(DX), DI
	MOVQ deflateDecoder_dst+16(DX), R9
	ADDQ R10, DI
	LEAQ -const_Slack(R10)(R9*1), R9
	ADDQ deflateDecoder_start(DX), R10
	MOVQ src_base+8(FP), SI
	MOVQ src_len+16(FP), R8
	LEAQ -8(SI)(R8*1), R8
	MOVQ literals+32(FP), R11
	MOVQ distances+40(FP), R12
	REFILL
	LOOKUP(R11, const_literalIndex)
	JMP  symbol

	// CX is looked up already, from the bits that the last symbols left.
next:
	CMPQ SI, R8
	JGT  low
	CMPQ DI, R9
	JGT  low
	MOVL CX, R13
	REFILL
	MOVL R13, CX

symbol:
	TESTL $const_isLiteral, CX
	JZ    other
	LITERAL
	TESTL $const_isLiteral, CX
	JZ    next
	LITERAL
	TESTL $const_isLiteral, CX
	JZ    next
	LITERAL
	TESTL $const_isLiteral, CX
	JZ    next

last:
	LITERAL
	JMP next

other:
	TESTL $(const_isLink|const_isEnd|const_isInvalid), CX
	JNZ   rare

match:
	NUMBER(R15)
	LOOKUP(R12, const_distanceIndex)
	TESTL $(const_isLink|const_isInvalid), CX
	JNZ   rareDistance

distance:
	NUMBER(DX)
	LOOKUP(R11, const_literalIndex)
	MOVQ DI, R13
	SUBQ DX, R13
	CMPQ R13, R10
	JLT  invalid
	ADDQ DI, R15
	CMPL DX, $16
	JLT  near

words:
	MOVOU (R13), X0
	MOVOU X0, (DI)
	ADDQ  $16, R13
	ADDQ  $16, DI
	CMPQ  DI, R15
	JLT   words
	MOVQ  R15, DI
	JMP   next

	// The pattern fits a register, and each store overwrites what the last had too much.
near:
	MOVOU (R13), X0

pattern:
	MOVOU X0, (DI)
	ADDQ  DX, DI
	CMPQ  DI, R15
	JLT   pattern
	MOVQ  R15, DI
	JMP   next

rareDistance:
	TESTL $const_isLink, CX
	JZ    invalid
	FOLLOW(R12, const_distanceIndex)
	TESTL $const_isInvalid, CX
	JZ    distance

invalid:
	MOVL $const_isInvalid, CX
	JMP  done

rare:
	TESTL $const_isLink, CX
	JZ    stopped
	FOLLOW(R11, const_literalIndex)
	TESTL $const_isLiteral, CX
	JNZ   last
	TESTL $(const_isEnd|const_isInvalid), CX
	JZ    match

stopped:
	CONSUME
	JMP done

low:
	XORL CX, CX

done:
	MOVL    CX, stop+48(FP)
	MOVQ    d+0(FP), DX
	MOVQ    AX, deflateDecoder_pending(DX)
	MOVBLZX BX, BX
	MOVQ    BX, deflateDecoder_count(DX)
	SUBQ    src_base+8(FP), SI
	ADDQ    SI, deflateDecoder_at(DX)
	SUBQ    deflateDecoder_dst(DX), DI
	MOVQ    DI, deflateDecoder_dst+8(DX)
	RET
