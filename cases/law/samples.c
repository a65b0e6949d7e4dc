// SPDX-License-Identifier: GPL-2.0
/* What holds for the samples and the wakeups of every event. */
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/laws/trial.h"
#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/sys/kernel.h"
#include "lib/sys/setting.h"
#include "lib/sys/work.h"

/* perf's default. */
#define FREQUENCY_HZ	4000
#define HITS_PER_PERIOD	3
/* A second of them; a guest that is stalled for long uses up only one. */
#define WAITS		100
#define WAIT_MS		10

struct ledger {
	struct trial trial;
	uint64_t id, period;
	uint64_t samples, lost, sum_of_periods;
	bool was_throttled, was_crowded;
	struct read_values earliest;	/* no later sample can have less */
	int epoll;
};

static void set_pace(struct ledger *ledger)
{
	struct perf_event_attr *attr = &ledger->trial.event.attr;
	uint8_t pace = ledger->trial.is[PACE];

	ledger->period = source.is_clock ? NS_PER_SECOND / FREQUENCY_HZ : attr->sample_period;
	if (pace != SHORTEST_PERIOD)
		ledger->period = source.is_discrete ? HITS_PER_PERIOD : ledger->period / 2 * 3;
	attr->sample_period = pace == PERIOD_BY_IOCTL ? ledger->period * 16 : ledger->period;
	if (pace == PERIOD_IN_SAMPLE || pace == FREQUENCY)
		attr->sample_type |= PERF_SAMPLE_PERIOD;
	if (pace == FREQUENCY) {
		attr->freq = 1;
		attr->sample_freq = FREQUENCY_HZ;
	}
}

static void set_fields(struct trial *trial)
{
	struct perf_event_attr *attr = &trial->event.attr;

	attr->sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_CPU | PERF_SAMPLE_ID;
	if (!attr->inherit)
		attr->sample_type |= PERF_SAMPLE_READ;
	/* Before b9c44b91476b, its samples have room for this in any case. */
	if (attr->type == PERF_TYPE_TRACEPOINT)
		attr->sample_type |= PERF_SAMPLE_RAW;
	attr->watermark = trial->is[WAKEUP] == WATERMARK;
	attr->wakeup_events = trial->is[WAKEUP] != HALF_FULL;
}

static void expect_between_reads(struct ledger *ledger, const struct read_values *values)
{
	const struct read_values *low = &ledger->earliest;
	struct read_values high = event_read(&ledger->trial.event);
	/* On another CPU, a read can overtake a sample that has taken its times. */
	bool is_local = ledger->trial.requests < 0 && !trial_is_wide(&ledger->trial);

	law("a sample's values lie between the reads around it");
	expect_equal("the number of values", high.nr, values->nr);
	for (uint64_t i = 0; i < high.nr; i++) {
		expect_equal("an id", high.member[i].id, values->member[i].id);
		expect_between("a count", is_local ? low->member[i].value : 0, high.member[i].value,
			       values->member[i].value);
	}
	/* While another CPU switches the event out, perf_event_read() leaves the old times. */
	if (!trial_has_good_times(&ledger->trial) || ledger->trial.is[TARGET] == TASK_ON_OTHER_CPU)
		return;
	expect_between("time_enabled", is_local ? low->enabled : 0, high.enabled, values->enabled);
	expect_between("time_running", is_local ? low->running : 0, high.running, values->running);
}

static void expect_own_sample(struct ledger *ledger, const struct sample *sample)
{
	const struct trial *trial = &ledger->trial;
	const struct perf_event_attr *attr = &trial->event.attr;

	law("a sample is of what its event watches");
	if (!trial_is_wide(trial) && trial->nr_tasks == 1)
		expect_equal("TID", trial->task, sample->tid);
	if (trial->is[HELPER] == THREAD)
		expect_equal("the pid of a thread", trial->task, sample->pid);
	if (trial->event.cpu < 0 && trial->is[INTERLUDE] != MOVE)
		expect_equal("CPU", trial->cpu, sample->cpu);
	/* Since 6.3, all who sample one fault or switch get the ID of whoever came first. */
	if (attr->type != PERF_TYPE_SOFTWARE || source.is_clock)
		expect_equal("ID", ledger->id, sample->id);

	law("a sample has the period that was asked for");
	if (!(attr->sample_type & PERF_SAMPLE_PERIOD))
		return;
	if (attr->freq && source.is_clock)
		expect_equal("PERIOD", NS_PER_SECOND / attr->sample_freq, sample->period);
	else if (attr->freq || source.is_discrete)
		expect_between("PERIOD", 1, attr->freq ? INT64_MAX : ledger->period,
			       sample->period);
	else
		expect_equal("PERIOD", ledger->period, sample->period);
}

/* Gives the number of new samples. */
static uint64_t drain(struct ledger *ledger)
{
	struct trial *trial = &ledger->trial;
	struct read_values before = event_read(&trial->event), last = {};
	uint64_t samples = 0, end = ring_head(trial->ring);
	struct record record;

	ledger->was_crowded |= ring_is_crowded(trial->ring);
	/* Not until it is empty: a whole CPU may write faster than this reads. */
	while (trial->ring->position != end) {
		law("every record is sane");
		expect(next_record(trial->ring, &record), "data_head went back");
		ledger->was_crowded |= ring_is_crowded(trial->ring);
		ledger->was_throttled |= record.header.type == PERF_RECORD_THROTTLE;
		if (record.header.type == PERF_RECORD_LOST)
			ledger->lost += ((const struct lost_body *)record.body)->lost;
		if (record.header.type != PERF_RECORD_SAMPLE)
			continue;
		expect_own_sample(ledger, &record.sample);
		ledger->sum_of_periods += record.sample.period;
		law("nothing goes back");
		expect_between("a sample's count", last.member[0].value, UINT64_MAX,
			       record.sample.read.member[0].value);
		last = record.sample.read;
		if (!samples++ && last.nr)
			expect_between_reads(ledger, &last);
	}
	if (samples > 1 && last.nr)
		expect_between_reads(ledger, &last);
	ledger->earliest = before;
	ledger->samples += samples;
	return samples;
}

static bool takes_sigio(int milliseconds)
{
	struct timespec limit = { .tv_nsec = milliseconds * 1000000L };
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGIO);
	return sigtimedwait(&set, NULL, &limit) == SIGIO;
}

/* epoll hears only through the event's wait queue, which a plain poll() does without. */
static bool becomes_readable(const struct ledger *ledger, int milliseconds)
{
	struct epoll_event ready;

	return epoll_wait(ledger->epoll, &ready, 1, milliseconds) == 1 && ready.events & EPOLLIN;
}

static void listen_to_event(struct ledger *ledger)
{
	struct epoll_event wanted = { .events = EPOLLIN };
	int fd = ledger->trial.event.fd;

	ledger->epoll = epoll_create1(0);
	need_call(ledger->epoll >= 0 && !epoll_ctl(ledger->epoll, EPOLL_CTL_ADD, fd, &wanted),
		  "epoll");
	need_call(!fcntl(fd, F_SETOWN, getpid()) && !fcntl(fd, F_SETFL, O_ASYNC), "fcntl");
}

static void expect_wakeups(const struct ledger *ledger)
{
	bool ring_wakes = ledger->trial.is[WAKEUP] != HALF_FULL;

	law("every wakeup that is due comes");
	for (int waits = 0; ring_wakes && !becomes_readable(ledger, WAIT_MS); waits++)
		expect(waits < WAITS, "a sample did not wake epoll_wait()");
	for (int waits = 0; !takes_sigio(WAIT_MS); waits++)
		expect(waits < WAITS, "a sample sent no SIGIO");
}

/* A paused ring loses THROTTLE records too. */
static bool may_be_throttled(const struct ledger *ledger)
{
	return ledger->was_throttled || ledger->was_crowded || ledger->trial.is[INTERLUDE] == PAUSE;
}

static void expect_work_samples(struct ledger *ledger, bool by_helper)
{
	struct trial *trial = &ledger->trial;
	unsigned int effort = 0;

	takes_sigio(0);
	becomes_readable(ledger, 0);
	drain(ledger);
	do {
		law("work that is watched gives samples");
		if (effort > MAX_EFFORT) {
			skip_if_others_compete(trial);
			fail("a second of work gave none");
		}
		/* The tick of older kernels lets only a group's leader go on after a throttle. */
		if (trial->event.leader && may_be_throttled(ledger)) {
			trial_stop(trial);
			trial_start(trial);
		}
		trial_work(trial, by_helper, effort++);
	} while (!drain(ledger));
	expect_wakeups(ledger);
}

static void expect_sums(struct ledger *ledger)
{
	const struct trial *trial = &ledger->trial;
	uint64_t count = event_count(&trial->event), period = ledger->period;
	uint64_t overflows = ledger->samples + ledger->lost, least;

	law("samples and losses add up to the count");
	if (trial->is[INTERLUDE] != PAUSE && !ledger->was_crowded)
		expect_equal("the losses of a ring that had room", 0, ledger->lost);
	/* The ring's losses include THROTTLE records. */
	if (trial->is[PACE] == FREQUENCY || (ledger->lost && !source.is_discrete))
		return;
	/* A timer runs by another clock than its count. */
	if (source.is_clock)
		count = trial_longest_time(trial);
	/* A late interrupt stands for several overflows; law_period_* holds those to account. */
	if (!source.is_discrete)
		return expect_between("the samples", 1, count / period + trial->nr_tasks,
				      overflows);
	if (trial->is[PACE] == PERIOD_IN_SAMPLE && ledger->sum_of_periods == ledger->samples)
		period = 1;
	/* Each copy may end within a period. Another task's last hit may race with the end. */
	least = count - MIN(count, trial->nr_tasks * (period - 1) + (trial->requests >= 0));
	least = ledger->was_throttled || ledger->was_crowded ? 0 : (least + period - 1) / period;
	/* IOC_PERIOD makes a software event overflow at its next hit. */
	count += trial->is[PACE] == PERIOD_BY_IOCTL ? trial->nr_tasks * period : 0;
	if (overflows > count / period && trial->event.attr.type == PERF_TYPE_TRACEPOINT)
		symptom_of("fix_tracepoint_first_period", "%" PRIu64 " samples are too many",
			   overflows);
	expect_between("the samples and losses", least, count / period, overflows);
}

/* The kernel tells of losses only before the next record. */
static void lose_samples(struct ledger *ledger)
{
	ring_pause(ledger->trial.ring, true);
	trial_work(&ledger->trial, false, 0);
	ring_pause(ledger->trial.ring, false);
	expect_work_samples(ledger, false);
}

static void check_samples(const struct combination *combination)
{
	struct ledger ledger = {};
	struct trial *trial = &ledger.trial;

	trial_describe(trial, combination);
	set_fields(trial);
	set_pace(&ledger);
	trial_open(trial);
	if (trial->is[PACE] == PERIOD_BY_IOCTL)
		expect_ioctl(&trial->event, PERIOD, &ledger.period, 0);
	ledger.id = event_id(&trial->event);
	listen_to_event(&ledger);
	trial_start(trial);
	expect_work_samples(&ledger, false);

	trial_interlude(trial);
	if (trial->is[INTERLUDE] == PAUSE)
		lose_samples(&ledger);
	if (trial_watches(trial, true))
		expect_work_samples(&ledger, true);
	else
		trial_work(trial, true, 0);

	trial_stop(trial);
	drain(&ledger);
	expect_sums(&ledger);
	trial_work(trial, false, 0);
	law("a disabled event stands still");
	expect(ring_is_empty(trial->ring), "its ring took a record");
	close(ledger.epoll);
	trial_close(trial);
}

static const struct cross samples = {
	.axes = {
		[PLACE] = &trial_axes[PLACE],
		[INTERLUDE] = &trial_axes[INTERLUDE],
		[TARGET] = &trial_axes[TARGET],
		[HELPER] = &trial_axes[HELPER],
		[CALLER] = &trial_axes[CALLER],
		[PACE] = &trial_axes[PACE],
		[RING] = &trial_axes[RING],
		[WAKEUP] = &trial_axes[WAKEUP],
	},
	.is_possible = trial_is_possible,
	.check = check_samples,
};

static void block_sigio(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGIO);
	sigprocmask(SIG_BLOCK, &set, NULL);
}

/* An event's samples are of the work that it watches, add up to its count, and wake its reader. */
EFFECT_RULE(samples_follow_work)
{
	enum coverage coverage = prepare_source(variant, sampler_of(variant, 0));

	/* The pairs take most of a run's interrupts, and slow ones lower the machine's rate. */
	if (variant->pmu && access(SAMPLE_RATE, W_OK) && !wants_whole_product()) {
		caveat("no pairs were tried, since the caller cannot restore the sample rate");
		coverage = EACH_VALUE;
	}
	block_sigio();
	expect_in_combinations(&samples, coverage);
	effect_observed();
}

static const struct cross wakeups = {
	.axes = { [HELPER] = &trial_axes[HELPER], [WAKEUP] = &trial_axes[WAKEUP] },
	.is_possible = trial_is_possible,
	.check = check_samples,
};

/* Only where the task has no hit of its own is a wakeup known to be the helper's. */
RULE(helper_wakes_reader)
{
	block_sigio();
	prepare_source(variant, sampler_of(variant, 0));
	expect_in_combinations(&wakeups, EACH_PAIR);
}

TOPIC(NULL)
{
	add_crossed_cases("law_samples", &samples_follow_work, &samples, "law_samples");
	add_kind_cases("law_samples", &helper_wakes_reader, IS_EXACT, "law_wakeups");
}
