// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/perf/event.h"
#include "lib/pmu/pmu_format.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/kernel.h"
#include "lib/sys/other_users.h"
#include "lib/sys/textfile.h"

#define ANY_ERRNO	(-1)

/* Patterns for uname's machine. */
#define X86		"*86*"
#define ARM		"a[ar][rm]*"
#define ARM32		"arm*"
#define POWER		"ppc*"
#define RISCV		"riscv*"
#define S390		"s390*"
#define NOT_X86_OR_ARM	"[!axi]*"

static bool lacks_apic(void)
{
	return !cpu_has_flag("apic");
}

static bool lacks_arm_pmu_interrupt(void)
{
	return !file_mentions("/proc/interrupts", "arm-pmu");
}

/* With KVM, QEMU adds a node for the hypervisor to the device tree. */
static bool is_emulated_power(void)
{
	return file_mentions("/proc/cpuinfo", "emulated by qemu") &&
	       !access("/proc/device-tree/cpus", F_OK) &&
	       access("/proc/device-tree/hypervisor", F_OK);
}

static bool emulator_never_interrupted(void)
{
	return is_emulated_power() && !interrupts_of("PMI:");
}

/* Under KVM, the vendor is the host's. */
static bool is_emulated_riscv(void)
{
	return file_mentions("/proc/device-tree/compatible", "riscv-virtio") &&
	       file_mentions("/proc/cpuinfo", "mvendorid\t: 0x0\n");
}

static bool emulated_riscv_never_interrupted(void)
{
	return is_emulated_riscv() && !interrupts_of("riscv-pmu");
}

static bool is_qemu_virt_board(void)
{
	return file_mentions("/proc/device-tree/compatible", "linux,dummy-virt");
}

static bool has_oprofile(void)
{
	return !access("/sys/module/oprofile", F_OK);
}

static bool has_function_tracer(void)
{
	return !access("/proc/sys/kernel/ftrace_enabled", F_OK);
}

static bool is_unknown_x86_model(void)
{
	char name[64];

	return core_driver() == DRIVER_OTHER_X86 ||
	       (core_driver() == DRIVER_INTEL &&
		(read_text(name, sizeof(name), "%s/caps/pmu_name", next_core_pmu(NULL)->path) ||
		 !fnmatch("generic_arch*", name, 0) || !strcmp(name, "core")));
}

static bool siblings_corrupt_counters(void)
{
	char name[64] = "";

	read_text(name, sizeof(name), "%s/caps/pmu_name", next_core_pmu(NULL)->path);
	return !strcmp(name, "sandybridge") || !strcmp(name, "ivybridge") ||
	       !strcmp(name, "haswell");
}

static bool lists_no_l1d_event(void)
{
	for_each_core_pmu(pmu)
		if (!pmu_has_event(pmu, "l1d_cache"))
			return true;
	return false;
}

static bool has_brs(void)
{
	return pmu_has_event(next_core_pmu(NULL), "branch-brs");
}

/* MEM_INST_RETIRED.ALL_LOADS, which is precise even without baseline PEBS. */
static struct event precise_loads(void)
{
	struct event event = software_event(0x81d0);

	event.attr.type = PERF_TYPE_RAW;
	event.attr.sample_period = BIT_ULL(20);
	event.attr.precise_ip = 1;
	return event;
}

static bool has_guest_pebs(void)
{
	struct event event = precise_loads();

	return under_hypervisor() && !event_open_errno(&event);
}

static bool has_basic_pebs_only(void)
{
	struct event event = with_xmm0(precise_loads());

	return has_guest_pebs() && event_open_errno(&event);
}

/* Intel's have had call stacks since before they had 32 entries. */
static bool has_short_lbrs(void)
{
	long long depth = 0;

	read_number(&depth, "%s/caps/branches", next_core_pmu(NULL)->path);
	return depth < 32 || is_unknown_x86_model();
}

static bool lacks_intel_extra_formats(void)
{
	return core_driver() == DRIVER_INTEL &&
	       !pmu_has_file(next_core_pmu(NULL), "format", "offcore_rsp");
}

static const struct quirk {
	enum question question;
	const char *arch;
	int error;
	bool (*holds)(void);	/* what else must be seen; may be NULL */
	const char *reason;
} quirks[] = {
	/* arch/x86/events/core.c: reserve_pmc_hardware() */
	{ ASK_COUNT_CYCLES, X86, EBUSY, has_oprofile, "oprofile has reserved the counters" },
	/* arch/powerpc/kernel/pmc.c: reserve_pmc_hardware() */
	{ ASK_COUNT_CYCLES, POWER, EBUSY, has_oprofile, "oprofile has reserved the counters" },

	/* arch/x86/events/core.c: pmu_check_apic() */
	{ ASK_SAMPLE_CYCLES, X86, EOPNOTSUPP, lacks_apic, "the PMU cannot sample without an APIC" },
	/* drivers/perf/arm_pmu_platform.c: pmu_parse_irqs() */
	{ ASK_SAMPLE_CYCLES, ARM, EOPNOTSUPP, lacks_arm_pmu_interrupt, "the PMU has no interrupt" },
	/* arch/s390/kernel/perf_cpum_cf.c: cpumf_pmu_event_init() */
	{ ASK_SAMPLE_CYCLES, S390, ENOENT, NULL, "only cpum_sf samples, where it is authorised" },
	/* PERF_PMU_CAP_NO_INTERRUPT, as in drivers/perf/riscv_pmu_sbi.c: pmu_sbi_device_probe() */
	{ ASK_SAMPLE_CYCLES, NOT_X86_OR_ARM, EOPNOTSUPP, NULL, "the PMU has no interrupt" },

	/* QEMU's target/ppc/power8-pmu.c: in 7.2, an overflow raises only an event-based branch */
	{ ASK_SILENT_OVERFLOW, POWER, 0, emulator_never_interrupted,
	  "the emulated PMU raises no interrupt" },
	/* the same file: pmu_update_summaries() */
	{ ASK_IDLE_BRANCHES, POWER, 0, is_emulated_power,
	  "the emulated PMU counts only cycles and instructions" },
	{ ASK_IDLE_CACHE_EVENT, POWER, 0, is_emulated_power,
	  "the emulated PMU counts only cycles and instructions" },

	/* QEMU's target/ppc sets no bit of SIER, where perf_get_misc_flags() looks for the mode */
	{ ASK_SAMPLE_MODE, POWER, 0, is_emulated_power,
	  "the emulated PMU does not say in which mode it overflowed" },
	/* QEMU's target/riscv/csr.c: in 10.0, all_ints lacks LCOFIP, so it cannot be enabled */
	{ ASK_SILENT_OVERFLOW, RISCV, 0, emulated_riscv_never_interrupted,
	  "the emulated PMU raises no interrupt" },
	/* QEMU's target/riscv/pmu.c: riscv_pmu_update_event_map() */
	{ ASK_IDLE_COPY, RISCV, 0, is_emulated_riscv,
	  "the emulated PMU maps an event to one programmable counter at a time" },

	/* arch/x86/events/core.c: x86_schedule_events(), where intel_ht_bug() has been called */
	{ ASK_IDLE_GROUP, X86, 0, siblings_corrupt_counters,
	  "some events leave a CPU only half of its counters" },

	/* arch/x86/events/intel/core.c: intel_pmu_init() has cache events by model */
	{ ASK_CACHE_EVENT, X86, ENOENT, is_unknown_x86_model,
	  "the driver knows no cache event of this CPU" },
	/* drivers/perf/arm_pmuv3.c: __armv8_pmuv3_map_event() */
	{ ASK_CACHE_EVENT, ARM, ANY_ERRNO, lists_no_l1d_event, "the PMU lists no cache event" },
	/* as in arch/s390/kernel/perf_cpum_cf.c: cpumf_pmu_event_init() */
	{ ASK_CACHE_EVENT, NOT_X86_OR_ARM, ANY_ERRNO, NULL, "the driver need have no cache event" },
	/* drivers/perf/arm_pmuv3.c: armv8_a57_perf_cache_map, which no register confirms */
	{ ASK_IDLE_CACHE_EVENT, ARM, 0, lists_no_l1d_event, "the PMU lists no cache event" },
	/* arch/x86/kvm/pmu.c: check_pmu_event_filter(); arch/arm64/kvm/pmu-emul.c: pmu_filter */
	{ ASK_FILTERED_EVENT, "*", 0, under_hypervisor,
	  "it does not count, and a hypervisor may filter any event that is not architectural" },

	/* arch/x86/events/intel/ds.c: intel_pebs_constraints(), where KVM hides baseline PEBS */
	{ ASK_PRECISE_CYCLES, X86, EINVAL, has_guest_pebs,
	  "the PMU has PEBS, but not for cycles or instructions" },
	/* arch/x86/kvm/vmx/vmx.c: vmx_set_cpu_caps() offers DS whether or not there is a format */
	{ ASK_PRECISE_2, X86, EOPNOTSUPP, has_guest_pebs,
	  "the hypervisor advertises PEBS and does not provide it" },
	/* arch/x86/kvm/vmx/pmu_intel.c: intel_pmu_refresh(); the level takes fixed counter 0 */
	{ ASK_SILENT_PRECISE_3, X86, 0, has_basic_pebs_only,
	  "the hypervisor has no PEBS on the fixed counter that level 3 takes" },

	/* arch/x86/events/intel/ds.c: setup_pebs_adaptive_sample_data(), with no registers */
	{ ASK_EXACT_AT_LEVEL_1, X86, 0, has_basic_pebs_only,
	  "a record that is not adaptive has only the exact address" },
	{ ASK_NO_REGISTERS, X86, 0, has_basic_pebs_only,
	  "a record that is not adaptive has no registers" },

	/* arch/x86/events/core.c: x86_add_exclusive() */
	{ ASK_BRANCH_STACK, X86, EBUSY, programs_may_hold_events,
	  "another program's tracer keeps the LBRs from being used" },
	/* arch/powerpc/perf/power8-pmu.c: power8_bhrb_filter_map() */
	{ ASK_BRANCH_HW_INDEX, POWER, EOPNOTSUPP, NULL, "the BHRB has no index" },
	/* arch/x86/events/amd/brs.c: amd_brs_setup_filter() */
	{ ASK_BRANCH_HW_INDEX, X86, EINVAL, has_brs, "BRS has no index" },
	{ ASK_BRANCH_FILTER, X86, EINVAL, has_brs, "BRS cannot filter by type" },
	/* arch/x86/events/intel/lbr.c: intel_pmu_arch_lbr_init(), by what CPUID offers */
	{ ASK_BRANCH_FILTER, X86, EOPNOTSUPP, under_hypervisor, "the hypervisor's LBRs lack it" },
	/* arch/x86/events/amd/lbr.c: lbr_select_map; intel/lbr.c: intel_pmu_setup_lbr_filter() */
	{ ASK_RARE_BRANCH_FILTER, X86, EOPNOTSUPP, has_short_lbrs, "these LBRs lack it" },

	/* arch/x86/events/intel/core.c: exra_is_visible() hides the formats before perfmon 2 */
	{ ASK_EXTRA_FORMAT, X86, ENOENT, lacks_intel_extra_formats,
	  "perfmon version 1 lists events for RTM and SMT, and no format for them" },

	/* arch/x86/events/intel/core.c: intel_perfmon_event_map[] has one, for ref-cycles */
	{ ASK_FIXED_EVENT, X86, EINVAL, lacks_intel_extra_formats,
	  "perfmon version 1 has no fixed counters" },

	/* kernel/events/core.c: perf_init_event(); only Intel's and Arm's have the capability */
	{ ASK_OWN_EXTENDED_TYPE, NOT_X86_OR_ARM, ENOENT, NULL,
	  "this driver does not take the extended type" },

	/* drivers/perf/riscv_pmu_sbi.c in 6.1: pmu_sbi_event_map() */
	{ ASK_UNKNOWN_TYPE, RISCV, EINVAL, NULL, "the driver answers for events that are not its" },
	/* as in arch/powerpc/perf/core-book3s.c: power_pmu_event_init() */
	{ ASK_UNKNOWN_EVENT, NOT_X86_OR_ARM, ANY_ERRNO, NULL,
	  "this driver has its own answers to unknown events" },

	/* kernel/events/hw_breakpoint.c: __reserve_bp_slot() */
	{ ASK_BREAKPOINT, "*", ENOSPC, programs_may_hold_events,
	  "other programs hold the debug registers" },
	/* arch/powerpc/kernel/hw_breakpoint.c: hw_breakpoint_arch_parse() */
	{ ASK_BREAKPOINT, POWER, ENODEV, NULL, "the CPU's watchpoint register is disabled" },
	/* arch/arm/kernel/hw_breakpoint.c: hw_breakpoint_arch_parse(), and hw_breakpoint_slots() */
	{ ASK_BREAKPOINT, ARM32, ENODEV, NULL, "the CPU is not in monitor debug mode" },
	{ ASK_BREAKPOINT, ARM32, ENOSPC, NULL, "the CPU has no watchpoint that Linux can use" },
	/* arch/arm/kernel/hw_breakpoint.c: enable_single_step(); QEMU's hw_breakpoint_update() */
	{ ASK_ENDLESS_BREAKPOINT, ARM32, 0, is_qemu_virt_board,
	  "QEMU lacks the mismatch breakpoints with which the kernel steps over a hit" },
	/* arch/powerpc/include/asm/hw_breakpoint.h: hw_breakpoint_slots() has none for them */
	{ ASK_EXECUTE_BREAKPOINT, POWER, EOPNOTSUPP, NULL, "the CPU has no execute breakpoint" },
	{ ASK_EXECUTE_BREAKPOINT, POWER, ENOSPC, NULL, "the CPU has no execute breakpoint" },

	/* kernel/kprobes.c: check_ftrace_location(), without CONFIG_KPROBES_ON_FTRACE */
	{ ASK_KPROBE, RISCV, EINVAL, has_function_tracer,
	  "the function's first instruction is ftrace's" },
};

const char *quirk_for(enum question question, int error)
{
	struct utsname system;

	uname(&system);
	for (const struct quirk *row = quirks; row < quirks + ARRAY_SIZE(quirks); row++) {
		if (row->question != question || fnmatch(row->arch, system.machine, 0))
			continue;
		if ((row->error == error || row->error == ANY_ERRNO) &&
		    (!row->holds || row->holds()))
			return row->reason;
	}
	return NULL;
}

void skip_if_quirk(enum question question, int error)
{
	const char *reason = quirk_for(question, error);

	if (reason)
		skip_for_cause("%s", reason);
}
