// SPDX-License-Identifier: GPL-2.0
/* Runs a command while every CPU is profiled, with another clock and layout than the suite's. */
#include <err.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FIELDS	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | \
		 PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)

static const struct perf_event_attr events[] = {
	{ .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES, .freq = 1,
	  .sample_freq = 99 },
	{ .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK, .freq = 1,
	  .sample_freq = 99 },
	{ .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS_MIN, .sample_period = 1 },
	{ .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY, .task = 1, .comm = 1,
	  .mmap = 1, .mmap_data = 1, .mmap2 = 1, .build_id = 1, .context_switch = 1,
	  .namespaces = 1, .cgroup = 1, .ksymbol = 1, .text_poke = 1 },
};

static void start_event(struct perf_event_attr attr, int cpu)
{
	int fd;

	attr.size = sizeof(attr);
	attr.sample_type = FIELDS;
	attr.sample_id_all = 1;
	attr.use_clockid = 1;
	attr.clockid = CLOCK_MONOTONIC;
	fd = syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	/* A ring that is read-only is overwritten, so it needs no reader. */
	if (fd < 0 || mmap(NULL, 5 * getpagesize(), PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED)
		err(2, "event %u:%llu on CPU %d", attr.type, attr.config, cpu);
}

int main(int argc, char **argv)
{
	pid_t child;
	int status;

	if (argc < 2)
		errx(2, "usage: profile_all COMMAND...");
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++)
		for (size_t i = 0; i < sizeof(events) / sizeof(*events); i++)
			start_event(events[i], cpu);
	child = fork();
	if (!child) {
		execvp(argv[1], argv + 1);
		err(2, "%s", argv[1]);
	}
	if (child < 0 || wait(&status) < 0)
		err(2, "%s", argv[1]);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 2;
}
