//go:build !noasm

#include "textflag.h"

// SPREAD fills a register with the byte in AX.
#define SPREAD(x) \
	IMUL3L $0x01010101, AX, AX \
	MOVL   AX, x               \
	PSHUFL $0, x, x

// MARK shifts the marks of 16 bytes into CX and DX.
#define MARK(offset) \
	MOVOU    offset(SI), X4 \
	MOVO     X4, X5         \
	MOVO     X4, X6         \
	MOVO     X4, X7         \
	PCMPEQB  X0, X4         \
	PCMPEQB  X1, X5         \
	PCMPEQB  X2, X6         \
	PCMPEQB  X3, X7         \
	POR      X6, X5         \
	POR      X7, X5         \
	PMOVMSKB X4, AX         \
	PMOVMSKB X5, BX         \
	SHLQ     $16, CX        \
	SHLQ     $16, DX        \
	ORQ      AX, CX         \
	ORQ      BX, DX

// func markFields(block *[64]byte, separator, quote byte) (separators, others uint64)
TEXT ·markFields(SB), NOSPLIT, $0-32
	MOVQ    block+0(FP), SI
	MOVBLZX separator+8(FP), AX
	SPREAD(X0)
	MOVBLZX quote+9(FP), AX
	SPREAD(X1)
	MOVL    $'\n', AX
	SPREAD(X2)
	MOVL    $'\r', AX
	SPREAD(X3)
	XORL    CX, CX
	XORL    DX, DX
	MARK(48)
	MARK(32)
	MARK(16)
	MARK(0)
	MOVQ    CX, separators+16(FP)
	MOVQ    DX, others+24(FP)
	RET
