// SPDX-License-Identifier: GPL-2.0
/*
 * What a task really runs. TCG shows no instructions, so for short stretches the model
 * single-steps user mode. The trap flag is set at the last moment and cleared at the
 * first, and the rest of the kernel never sees it.
 */
#include "model.h"

#include <asm/debugreg.h>
#include <asm/proto.h>
#include <asm/traps.h>
#include <linux/kdebug.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

/* After a counter is set up, so many instructions are counted exactly; later ones by time. */
#define EXACT_STEPS	4000
/* Before a sample, so many fill the branch records. The last ones are the interrupt's skid. */
#define SAMPLE_STEPS	80
#define SKID_STEPS	24
/* A tick lands at few places in a loop, so their number varies by this much. */
#define SAMPLE_SPREAD	17

#define SELECT_LOGS_IN_LBR	BIT_ULL(35)
#define SYSCALL_LENGTH		2
#define RDPMC_CODE		0x330f

static unsigned int *steps_left_to_task(void)
{
	static unsigned int by_pid[1024];

	return &by_pid[current->pid % ARRAY_SIZE(by_pid)];
}

/*
 * A preempted task gets only the steps that it had left. They take longer than its slice, so
 * beside a busy task it would else be stepped for ever.
 */
void model_start_counting_steps(struct core *core)
{
	if ((long)task_pt_regs(current)->orig_ax >= 0)
		*steps_left_to_task() = EXACT_STEPS;
	core->steps_to_count = *steps_left_to_task();
}

void model_step_to_overflow(struct core *core)
{
	if (core->steps_to_overflow)
		return;
	core->steps_to_overflow = SAMPLE_STEPS + core->nr_stepped_samples++ % SAMPLE_SPREAD;
	model_forget_calls(core);
}

static unsigned long base_register(struct pt_regs *regs, u8 modrm)
{
	const unsigned long values[8] = {
		regs->ax, regs->cx, regs->dx, regs->bx, 0, 0, regs->si, regs->di,
	};

	return modrm >> 6 ? 0 : values[modrm & 7];
}

/* In 32-bit code, the bytes of REX are INC and DEC. */
static bool is_prefix(u8 byte, struct pt_regs *regs)
{
	if (byte >> 4 == 4)
		return user_64bit_mode(regs);
	return byte == 0x3e || byte == 0xf2 || byte == 0xf3;
}

/* Knows every near branch, and the plainest moves to and from memory. Gives a Jcc's length. */
static int decode(struct instruction *instruction, struct pt_regs *regs)
{
	u8 code[8] = {}, *at = code, extension;

	*instruction = (struct instruction){ .from = regs->ip, .branch = NO_BRANCH };
	if (copy_from_user_nmi(code, (void __user *)regs->ip, sizeof(code)) == sizeof(code))
		return 0;
	while (at < code + 4 && is_prefix(*at, regs))
		at++;
	extension = at[1] >> 3 & 7;
	if (*at >> 4 == 7 || (*at == 0x0f && at[1] >> 4 == 8)) {
		instruction->branch = JCC;
		return at - code + (*at == 0x0f ? 6 : 2);
	}
	if (*at == 0xe8)
		instruction->branch = REL_CALL;
	else if (*at == 0xe9 || *at == 0xeb)
		instruction->branch = REL_JMP;
	else if (*at == 0xc2 || *at == 0xc3)
		instruction->branch = RETURN;
	else if (*at == 0xff && (extension == 2 || extension == 4))
		instruction->branch = extension == 2 ? IND_CALL : IND_JMP;
	else if ((*at == 0x89 || *at == 0x8b) && (at == code || !(at[-1] & 1)))
		instruction->address = base_register(regs, at[1]);
	instruction->stores = instruction->address && *at == 0x89;
	instruction->loads = instruction->address && *at == 0x8b;
	return 0;
}

struct instruction model_next_instruction(struct pt_regs *regs)
{
	struct instruction instruction = { .from = regs->ip, .branch = NO_BRANCH };

	if (user_mode(regs))
		decode(&instruction, regs);
	return instruction;
}

static bool wants_steps(struct core *core)
{
	if (core->steps_to_overflow && model_in_use(core))
		return true;
	for (int i = 0; core->steps_to_count && i < COUNTERS; i++)
		if (model_is_counted_by_steps(core, i))
			return true;
	core->steps_to_count = 0;
	core->steps_to_overflow = 0;
	return false;
}

static void record_far_branch(struct core *core, unsigned long from, unsigned long to)
{
	model_record_branch(core, &(struct instruction){ from, to, FAR_BRANCH });
}

void pmu_model_enter_kernel(struct pt_regs *regs)
{
	struct core *core = this_cpu_ptr(&pmu_model_cores);

	core->has_stepped = core->is_stepping;
	if (!core->ticking)
		return;
	model_advance(core, USER_MODE);
	if (core->is_stepping)
		regs->flags &= ~X86_EFLAGS_TF;
	core->is_stepping = false;
	core->is_in_syscall = (long)regs->orig_ax >= 0 && user_64bit_mode(regs);
	if (core->is_in_syscall)
		record_far_branch(core, regs->ip - SYSCALL_LENGTH, (unsigned long)entry_SYSCALL_64);
	if (core->is_in_syscall && core->overflows_at_call)
		model_overflow_at_call(core, regs);
}

void pmu_model_leave_kernel(struct pt_regs *regs)
{
	struct core *core = this_cpu_ptr(&pmu_model_cores);
	int length;

	if (!core->ticking)
		return;
	if (core->interrupt_is_late)
		model_interrupt_kernel(core, NULL);
	if (core->is_in_syscall)
		record_far_branch(core, (unsigned long)native_irq_return_iret, regs->ip);
	core->is_in_syscall = false;
	if (wants_steps(core) && !(regs->flags & X86_EFLAGS_TF)) {
		length = decode(&core->next, regs);
		core->next.to = regs->ip + length;
		core->is_stepping = true;
		regs->flags |= X86_EFLAGS_TF;
	}
	model_advance(core, KERNEL_MODE);
}

static void retire(struct core *core, struct pt_regs *regs)
{
	struct instruction *instruction = &core->next;
	bool is_taken = instruction->branch != NO_BRANCH && regs->ip != instruction->to;

	instruction->to = regs->ip;
	for (int i = 0; i < COUNTERS; i++) {
		struct counter *counter = &core->counters[i];

		if (!model_counts(core, i, USER_MODE) || !model_causes_event(core, i, instruction))
			continue;
		counter->value += model_is_counted_by_steps(core, i);
		counter->logged += counter->select & SELECT_LOGS_IN_LBR && counter->logged < 3;
	}
	if (is_taken)
		model_record_branch(core, instruction);
	core->steps_to_count -= !!core->steps_to_count;
	*steps_left_to_task() = core->steps_to_count;
	if (!core->steps_to_overflow || --core->steps_to_overflow > SKID_STEPS)
		return;
	/* An event that no instruction was seen to cause overflows at the end. */
	model_overflow(core, regs, core->steps_to_overflow ? instruction : NULL);
	if (!core->steps_to_overflow)
		model_interrupt(core, regs);
}

static int after_step(struct core *core, struct pt_regs *regs, unsigned long *dr6)
{
	if (!core->has_stepped || !(*dr6 & DR_STEP))
		return NOTIFY_DONE;
	*dr6 &= ~DR_STEP;
	current->thread.virtual_dr6 &= ~DR_STEP;
	retire(core, regs);
	return (*dr6 | current->thread.virtual_dr6) & DR_TRAP_BITS ? NOTIFY_DONE : NOTIFY_STOP;
}

/* TCG checks CR4.PCE, and then takes RDPMC for an invalid opcode. */
static int emulate_rdpmc(struct pt_regs *regs)
{
	u16 code = 0;
	u64 value;

	if (copy_from_user_nmi(&code, (void __user *)regs->ip, sizeof(code)) || code != RDPMC_CODE)
		return NOTIFY_DONE;
	value = pmu_model_rdpmc(regs->cx);
	regs->ax = lower_32_bits(value);
	regs->dx = upper_32_bits(value);
	regs->ip += sizeof(code);
	return NOTIFY_STOP;
}

static int on_exception(struct notifier_block *block, unsigned long kind, void *data)
{
	struct die_args *args = data;

	if (!args->regs || !user_mode(args->regs))
		return NOTIFY_DONE;
	if (kind == DIE_DEBUG)
		return after_step(this_cpu_ptr(&pmu_model_cores), args->regs, (void *)args->err);
	if (kind == DIE_TRAP && args->trapnr == X86_TRAP_UD)
		return emulate_rdpmc(args->regs);
	return NOTIFY_DONE;
}

static int __init watch_exceptions(void)
{
	static struct notifier_block block = { .notifier_call = on_exception };

	return pmu_model ? register_die_notifier(&block) : 0;
}
late_initcall(watch_exceptions);
