// SPDX-License-Identifier: GPL-2.0
/* Runs a command several times. Prints its median time, mean CPU time and largest process. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define RUNS	5

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static double time_once(char **command)
{
	double start = now();
	pid_t child = fork();
	int status;

	if (!child) {
		int null = open("/dev/null", O_WRONLY);

		dup2(null, STDOUT_FILENO);
		dup2(null, STDERR_FILENO);
		execvp(command[0], command);
		_exit(127);
	}
	if (child < 0 || wait(&status) < 0)
		err(2, "%s", command[0]);
	if (status)
		errx(1, "%s failed, so its time means nothing", command[0]);
	return now() - start;
}

static double seconds_of(struct timeval time)
{
	return time.tv_sec + time.tv_usec / 1e6;
}

static int by_length(const void *a, const void *b)
{
	const double *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

int main(int argc, char **argv)
{
	double seconds[RUNS];
	struct rusage usage;

	if (argc < 2)
		errx(2, "usage: measure COMMAND...");
	for (int i = 0; i < RUNS; i++)
		seconds[i] = time_once(argv + 1);
	qsort(seconds, RUNS, sizeof(*seconds), by_length);
	getrusage(RUSAGE_CHILDREN, &usage);
	printf("%6.2f s %6.2f s of CPU %6.1f MiB\n", seconds[RUNS / 2],
	       (seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)) / RUNS,
	       usage.ru_maxrss / 1024.0);
	return 0;
}
