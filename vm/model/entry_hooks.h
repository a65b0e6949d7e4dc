/* SPDX-License-Identifier: GPL-2.0 */
/* Appended to asm/entry-common.h: tells the PMU model of each change of mode. */
#ifndef PMU_MODEL_ENTRY_HOOKS_H
#define PMU_MODEL_ENTRY_HOOKS_H

void pmu_model_enter_kernel(struct pt_regs *regs);
void pmu_model_leave_kernel(struct pt_regs *regs);

static __always_inline void pmu_model_enter_hook(struct pt_regs *regs)
{
	pmu_model_enter_kernel(regs);
	ENTER_HOOK(regs);
}

#undef ENTER_HOOK
#define ENTER_HOOK pmu_model_enter_hook

static inline void pmu_model_exit_hook(struct pt_regs *regs, unsigned long ti_work)
{
	arch_exit_to_user_mode_prepare(regs, ti_work);
	pmu_model_leave_kernel(regs);
}

#undef arch_exit_to_user_mode_prepare
#define arch_exit_to_user_mode_prepare pmu_model_exit_hook

#endif
