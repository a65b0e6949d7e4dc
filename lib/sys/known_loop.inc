/* SPDX-License-Identifier: GPL-2.0 */
/* The nops keep any two instructions from being fused, and any branch from being a target. */
.pushsection .text
.globl take_branches
take_branches:
	lea .Lleaf(%rip), %r8
	lea .Lafter_ind_jump(%rip), %r9
	jmp .Lround
.Ldone:
	ret
.Lround:
	nop
.Lcall:
	call .Lleaf
.Lafter_call:
	nop
.Lind_call:
	call *%r8
.Lafter_ind_call:
	nop
.Lind_jump:
	jmp *%r9
	ud2
.Lafter_ind_jump:
	nop
.Ljump:
	jmp .Lstore
.Lleaf:
	/* It takes time, or hardly any interrupt would land inside the indirect call. */
	lfence
.Lreturn:
	ret
.Lstore:
	mov %rdi, (%rsi)
	dec %rdi
	nop
.Lcond:
	jnz .Lround
.Lend:
	jmp .Ldone
.popsection
.pushsection .rodata
known_branches:
.irp label, end, store, call, leaf, leaf, return, after_call, after_ind_call
	.byte .L\label - .Lround
.endr
.irp label, ind_call, leaf, leaf, ind_jump, after_ind_jump, after_ind_jump
	.byte .L\label - .Lround
.endr
.irp label, jump, store, store, cond, round, round
	.byte .L\label - .Lround
.endr
.popsection
.set known_loop, .Lround
