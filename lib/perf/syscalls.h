/* SPDX-License-Identifier: GPL-2.0 */
/* The system calls on events. Each answers as libc does, and is noted for --trace. */
#ifndef PERF_PROBE_SYSCALLS_H
#define PERF_PROBE_SYSCALLS_H

#include <sys/types.h>

/* So many bytes of the attr can be read. */
int sys_perf_event_open(void *attr, size_t readable, pid_t pid, int cpu, int group_fd,
			unsigned long flags);
int sys_ioctl(int fd, unsigned long request, unsigned long argument);
void *sys_mmap(int fd, size_t length, int protection, int flags, off_t offset);
ssize_t sys_read(int fd, void *buffer, size_t size);
/* Gives revents, without waiting. */
int sys_poll(int fd, short events);
void sys_close(int fd);

#endif
